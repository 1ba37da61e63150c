// Saving to a path and loading from one.
#pragma once

#include <tessera/snapshot/load.hpp>
#include <tessera/snapshot/save.hpp>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

namespace tessera {
namespace detail {

#if defined(__unix__) || defined(__APPLE__)
// <unistd.h> would put `link`, `pause`, `read` and hundreds more in every user's global namespace.
extern "C" int fsync(int descriptor); // NOLINT(readability-inconsistent-declaration-parameter-name)
#endif

class open_file : pinned {
public:
    enum class mode : std::uint8_t { read, create };

    /// `create` fails if the file exists.
    open_file(const std::filesystem::path& path, mode how) noexcept {
#if defined(_WIN32)
        // The old C runtime has no "x". With "c", a flush reaches the disk.
        std::error_code ignored;
        if (how == mode::create && std::filesystem::exists(path, ignored)) {
            errno = EEXIST;
            return;
        }
        file_ = _wfopen(path.c_str(), how == mode::read ? L"rb" : L"wbc");
#else
        file_ = std::fopen(path.c_str(), how == mode::read ? "rb" : "wbx");
#endif
    }
    ~open_file() {
        if (file_ != nullptr) { std::fclose(file_); }
    }

    explicit operator bool() const noexcept { return file_ != nullptr; }

    /// Returns how many bytes there were, or sets `error`.
    std::size_t read(std::span<std::byte> into, std::error_code& error) noexcept {
        const std::size_t count = into.empty() ? 0 : std::fread(into.data(), 1, into.size(), file_);
        if (std::ferror(file_) != 0) { error = last_error(); }
        return count;
    }

    /// Succeeds once the bytes are on the disk.
    [[nodiscard]] std::error_code write_and_close(std::span<const std::byte> bytes) noexcept {
        bool written = std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size() &&
                       std::fflush(file_) == 0;
#if defined(__unix__) || defined(__APPLE__)
        written = written && (fsync(fileno(file_)) == 0 || errno == EINVAL);
#endif
        const std::error_code error = written ? std::error_code{} : last_error();
        const bool closed = std::fclose(std::exchange(file_, nullptr)) == 0;
        return written && !closed ? last_error() : error;
    }

    [[nodiscard]] static std::error_code last_error() noexcept {
        return {errno != 0 ? errno : EIO, std::generic_category()};
    }

private:
    std::FILE* file_ = nullptr;
};

inline file_result io_failure(const char* action, const std::filesystem::path& path,
                              const std::error_code& error) {
    std::string message = std::string{"could not "} + action + " \"";
    for (const auto letter : path.u8string()) { message += static_cast<char>(letter); }
    return {file_error::io, message + "\": " + error.message()};
}

/// Writes a file beside `path`, and only then gives it that name.
inline file_result replace_file(const std::filesystem::path& path,
                                std::span<const std::byte> bytes) {
    for (unsigned attempt = 0;; ++attempt) {
        std::filesystem::path partial = path;
        partial += "." + std::to_string(attempt) + ".partial";
        open_file file{partial, open_file::mode::create};
        if (!file && errno == EEXIST) { continue; } // another saver's, or left by a crash
        if (!file) { return io_failure("write", path, open_file::last_error()); }

        std::error_code error = file.write_and_close(bytes);
        if (!error) { std::filesystem::rename(partial, path, error); }
        if (!error) { return {}; }
        std::error_code ignored;
        std::filesystem::remove(partial, ignored);
        return io_failure("write", path, error);
    }
}

} // namespace detail

/// As `save`, to a file. Whatever goes wrong, the path holds either its old file or all of the new.
inline file_result save_file(const world& source, const schema& types,
                             const std::filesystem::path& path) {
    const detail::schema_pass pass{source, types, "saved the world"};
    return detail::replace_file(path, detail::world_saver{pass}.bytes());
}

/// As `load`, from a file.
inline file_result load_file(world& target, const schema& types, const std::filesystem::path& path,
                             load_options options = {}) {
    detail::buffer<std::byte> bytes{detail::state_of(target).memory};
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
        return detail::io_failure(
            "read", path, error ? error : std::make_error_code(std::errc::invalid_argument));
    }
    {
        detail::open_file file{path, detail::open_file::mode::read};
        if (!file) { return detail::io_failure("read", path, detail::open_file::last_error()); }
        // It reads to the end of what it opened, since a saver may replace the path meanwhile.
        for (std::size_t step = 4096; !error; step = bytes.size()) {
            const std::size_t count = file.read({bytes.extend(step), step}, error);
            bytes.set_size(bytes.size() - step + count);
            if (count < step) { break; }
        }
    }
    return error ? detail::io_failure("read", path, error)
                 : load(target, types, bytes.view(), options);
}

} // namespace tessera
