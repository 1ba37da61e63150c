// An open file, and what differs between systems in opening and syncing one.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <span>
#include <system_error>

namespace tessera::detail {

#if defined(__unix__) || defined(__APPLE__)
// <unistd.h> and <fcntl.h> would put `link`, `open`, `pause` and hundreds more in every user's
// global namespace. These have names of our own and are tied to the system's only when linking, so
// no system header can contradict them.
#define TESSERA_DETAIL_QUOTE(text) #text
#define TESSERA_DETAIL_TEXT_OF(macro) TESSERA_DETAIL_QUOTE(macro)
TESSERA_DETAIL_PER_PROCESS int
system_fsync(int descriptor) __asm__(TESSERA_DETAIL_TEXT_OF(__USER_LABEL_PREFIX__) "fsync");
#if defined(__APPLE__)
TESSERA_DETAIL_PER_PROCESS int
system_fcntl(int descriptor, int command,
             ...) __asm__(TESSERA_DETAIL_TEXT_OF(__USER_LABEL_PREFIX__) "fcntl");
#endif
#undef TESSERA_DETAIL_TEXT_OF
#undef TESSERA_DETAIL_QUOTE
#endif

[[nodiscard]] inline std::error_code last_file_error() noexcept {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

class open_file : pinned {
public:
    enum class mode : std::uint8_t {
        read,
        append,
        create, ///< fails with EEXIST if the file is someone else's
    };

    /// If it fails, it is false and `errno` says why.
    open_file(const std::filesystem::path& path, mode how) noexcept {
#if defined(_WIN32)
        // The old C runtime has no "x". So a new file is opened for this writer alone, without
        // truncating it, and must turn out to be empty. With "c", a flush reaches the disk.
        constexpr int deny_others = 0x10; // _SH_DENYRW
        file_ = how == mode::create ? _wfsopen(path.c_str(), L"abc", deny_others)
                                    : _wfopen(path.c_str(), how == mode::read ? L"rb" : L"ab");
        if (how != mode::create) { return; }
        if (file_ != nullptr && size() != 0) { std::fclose(std::exchange(file_, nullptr)); }
        const int cause = errno;
        std::error_code ignored;
        if (file_ == nullptr) { errno = std::filesystem::exists(path, ignored) ? EEXIST : cause; }
#else
        file_ = std::fopen(path.c_str(), how == mode::read     ? "rb"
                                         : how == mode::append ? "ab"
                                                               : "wbx");
#endif
    }
    ~open_file() {
        if (file_ != nullptr) { std::fclose(file_); }
    }

    explicit operator bool() const noexcept { return file_ != nullptr; }

    /// Zero if the system cannot tell. The next read starts from the beginning.
    [[nodiscard]] std::uint64_t size() noexcept {
#if defined(_WIN32)
        const auto end = _fseeki64(file_, 0, SEEK_END) == 0 ? _ftelli64(file_) : 0;
#elif defined(__unix__) || defined(__APPLE__)
        const auto end = fseeko(file_, 0, SEEK_END) == 0 ? ftello(file_) : 0;
#else
        const auto end = std::fseek(file_, 0, SEEK_END) == 0 ? std::ftell(file_) : 0;
#endif
        return std::fseek(file_, 0, SEEK_SET) == 0 && end > 0 ? static_cast<std::uint64_t>(end) : 0;
    }

    /// Returns how many bytes there were, or sets `error`.
    std::size_t read(std::span<std::byte> into, std::error_code& error) noexcept {
        const std::size_t count = into.empty() ? 0 : std::fread(into.data(), 1, into.size(), file_);
        if (std::ferror(file_) != 0) { error = last_file_error(); }
        return count;
    }

    /// Succeeds once the bytes are on the disk.
    [[nodiscard]] std::error_code write_and_close(std::span<const std::byte> bytes) noexcept {
        const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size() &&
                             std::fflush(file_) == 0;
        const std::error_code error = written ? sync() : last_file_error();
        const bool closed = std::fclose(std::exchange(file_, nullptr)) == 0;
        return error || closed ? error : last_file_error();
    }

    /// Waits until the disk has what the system has. It is no error if the file system cannot.
    [[nodiscard]] std::error_code sync() noexcept {
#if defined(__APPLE__)
        // Their fsync stops at the drive's cache. It remains for file systems that lack this.
        constexpr int full_sync = 51; // F_FULLFSYNC
        if (system_fcntl(fileno(file_), full_sync) != -1) { return {}; }
        if (errno == EIO || errno == ENOSPC) { return last_file_error(); }
#endif
#if defined(__unix__) || defined(__APPLE__)
        while (system_fsync(fileno(file_)) != 0) {
            if (errno == EINVAL || errno == ENOTSUP || errno == EBADF) { break; }
            if (errno != EINTR) { return last_file_error(); }
        }
#endif
        return {};
    }

private:
    std::FILE* file_ = nullptr;
};

} // namespace tessera::detail
