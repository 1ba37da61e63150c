// Which paths can be read and replaced, and the steps that make a replacement safe.
#pragma once

#include <tessera/snapshot/detail/disk_files.hpp>
#include <tessera/snapshot/detail/hash.hpp>
#include <tessera/snapshot/detail/open_file.hpp>

#include <atomic>
#include <chrono>
#if defined(_WIN32)
#include <thread>
#endif

namespace tessera::detail {

inline file_result io_failure(const char* action, const std::filesystem::path& path,
                              const std::string& cause) {
    std::string message = std::string{"could not "} + action + " \"";
    for (const auto letter : path.u8string()) {
        message += letter == 0 ? std::string{"\\0"} : std::string{static_cast<char>(letter)};
    }
    return {file_error::io, message + "\": " + cause};
}

/// Why the path leads to no regular file; empty if it does, or if it may be absent and is.
inline std::string path_problem(const std::filesystem::path& path, bool may_be_absent) {
    if (path.native().find(std::filesystem::path::value_type{}) != std::string::npos) {
        return "the path has a zero byte in it";
    }
    if (!path.has_filename()) { return "the path has no file name"; }
    std::error_code error;
    const std::filesystem::file_type type = std::filesystem::status(path, error).type();
    if (type == std::filesystem::file_type::regular ||
        (type == std::filesystem::file_type::not_found && may_be_absent)) {
        return {};
    }
    return error ? error.message() : "it is not a regular file";
}

/// A rename asks only for the right to change the directory, so the file's own is checked here.
inline bool is_write_protected(const std::filesystem::path& path) {
    using std::filesystem::perms;
    std::error_code absent;
    const perms rights = std::filesystem::status(path, absent).permissions();
    if (absent) { return false; }
    if ((rights & (perms::owner_write | perms::group_write | perms::others_write)) == perms::none) {
        return true;
    }
#if defined(_WIN32)
    return false; // opening it would make another saver's rename fail
#else
    return !open_file{path, open_file::mode::append} && (errno == EACCES || errno == EPERM);
#endif
}

/// Digits that another thread or process is unlikely to have.
inline std::string unusual_digits() {
    static std::atomic<std::uint64_t> calls{0};
    const std::uint64_t here = 0;
    const std::uint64_t sources[] = {
        ++calls, reinterpret_cast<std::uintptr_t>(&here),
        static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count())};
    return std::to_string(hash_bytes(std::as_bytes(std::span{sources})) % 1'000'000'000U);
}

/// `<name>.<digits>.partial` beside the path, with a long name cut short. Where even that passes a
/// limit of the system, `tight` asks for a name that is no longer than the path's own.
inline std::filesystem::path partial_path(const std::filesystem::path& path, bool tight) {
    auto name = path.filename().native();
    if (tight) {
        return path.parent_path() /
               ("~" + unusual_digits()).substr(name.size() == 1 ? 1 : 0, name.size());
    }

    constexpr std::size_t most_kept = 64;
    if (name.size() > most_kept) {
        // Some file systems refuse half a character, so the cut comes before an ASCII one.
        std::size_t kept = most_kept;
        while (kept != 0 && (name[kept] & ~0x7F) != 0) { --kept; }
        name.resize(kept);
    }
    return (path.parent_path() / name) += "." + unusual_digits() + ".partial";
}

inline std::error_code rename_over(const std::filesystem::path& from,
                                   const std::filesystem::path& to) {
    std::error_code error;
    std::filesystem::rename(from, to, error);
#if defined(_WIN32)
    // It fails while another saver, a reader or a virus scanner has either file open.
    for (int retries = 50; error && retries != 0; --retries) {
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
        std::filesystem::rename(from, to, error);
    }
#endif
    return error;
}

/// Makes a rename in the path's directory last. One that cannot be opened cannot be synced.
inline std::error_code sync_directory_of([[maybe_unused]] const std::filesystem::path& path) {
#if defined(__unix__) || defined(__APPLE__)
    open_file directory{path.has_parent_path() ? path.parent_path() : ".", open_file::mode::read};
    if (directory) { return directory.sync(); }
    if (errno != EACCES && errno != EPERM && errno != EISDIR) { return last_file_error(); }
#endif
    return {};
}

TESSERA_DETAIL_COLD_BODY file_result replace_file(const std::filesystem::path& path,
                                                  std::span<const std::byte> bytes) {
    if (const std::string problem = path_problem(path, true); !problem.empty()) {
        return io_failure("write", path, problem);
    }
    if (is_write_protected(path)) { return io_failure("write", path, "it is read-only"); }

    constexpr int most_attempts = 100;
    std::error_code error;
    bool tight = false;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        const std::filesystem::path partial = partial_path(path, tight);
        if (partial.filename() == path.filename()) { continue; }
        open_file file{partial, open_file::mode::create};
        if (!file) {
            error = last_file_error();
            if (error == std::errc::file_exists) { continue; } // another saver's, or a crash's
            // Systems differ in how they say that a path is too long.
            if (std::exchange(tight, true)) { break; }
            continue;
        }

        error = file.write_and_close(bytes);
        if (!error) { error = rename_over(partial, path); }
        if (error) {
            std::error_code ignored;
            std::filesystem::remove(partial, ignored);
            break;
        }
        error = sync_directory_of(path);
        return error ? io_failure("sync the directory of", path, error.message()) : file_result{};
    }
    return io_failure("write", path, error.message());
}

TESSERA_DETAIL_COLD_BODY file_result read_file(const std::filesystem::path& path,
                                               header_check accepts, buffer<std::byte>& bytes) {
    if (const std::string problem = path_problem(path, false); !problem.empty()) {
        return io_failure("read", path, problem);
    }
    open_file file{path, open_file::mode::read};
    if (!file) { return io_failure("read", path, last_file_error().message()); }

    // The size is that of what was opened, since a saver may replace the path meanwhile.
    const std::uint64_t reported = file.size();
    std::error_code error;
    std::byte header[save_format::header_size];
    const std::size_t started = file.read(header, error);
    if (error) { return io_failure("read", path, error.message()); }
    const std::uint64_t size = started < sizeof header || reported < started ? started : reported;
    if (file_result verdict = accepts({header, started}, size); !verdict) { return verdict; }
    if (size > static_cast<std::uint64_t>(PTRDIFF_MAX)) {
        return {file_error::too_large, "the file is larger than this program's address space"};
    }

    const std::size_t rest = static_cast<std::size_t>(size) - started;
    std::byte* const all = bytes.extend(started + rest);
    std::memcpy(all, header, started);
    bytes.set_size(started + file.read({all + started, rest}, error));
    return error ? io_failure("read", path, error.message()) : file_result{};
}

} // namespace tessera::detail
