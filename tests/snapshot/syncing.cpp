// What a save asks of the system, seen by standing in for its functions. With AS_APPLE the library
// takes the path that it has for Apple's systems.
#include "support/temporary_folder.hpp"

#include <catch2/catch_test_macros.hpp>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory_resource>
#include <vector>

#if defined(AS_APPLE)
#define __APPLE__ 1 // NOLINT(bugprone-reserved-identifier)
#endif
#include <tessera/snapshot/detail/disk_files.hpp>

// These follow the library, as a user's may.
#include <sys/stat.h>
#include <unistd.h>

namespace {

using calls = std::vector<std::string>;
calls made;
std::filesystem::path watched;
std::vector<int> answers; ///< the errno of each call in turn; zero, or none, is success

int note(const std::string& function, int descriptor) {
    struct stat about = {};
    fstat(descriptor, &about);
    made.push_back(function + (S_ISDIR(about.st_mode) ? " directory, " : " file, ") +
                   test::text_in(watched));
    errno = made.size() <= answers.size() ? answers[made.size() - 1] : 0;
    return errno == 0 ? 0 : -1;
}

struct sync_fixture : test::temporary_folder {
    tessera::file_result replace(std::vector<int> errors = {}) {
        made.clear();
        answers = std::move(errors);
        watched = folder / "slot";
        std::ofstream{watched} << "old";
        return tessera::detail::replace_file(watched, std::as_bytes(std::span{"new", 3}));
    }
};

} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int fsync(int descriptor) { return note("fsync", descriptor); }

#if defined(AS_APPLE)
extern "C" int fcntl(int descriptor, int command, ...) {
    return note(command == 51 ? "F_FULLFSYNC" : "another command", descriptor);
}

TEST_CASE_METHOD(sync_fixture, "Apple's systems get F_FULLFSYNC, or fsync where that is lacking") {
    CHECK(replace());
    CHECK(made == calls{"F_FULLFSYNC file, old", "F_FULLFSYNC directory, new"});
    CHECK(replace({ENOTSUP}));
    CHECK(made == calls{"F_FULLFSYNC file, old", "fsync file, old", "F_FULLFSYNC directory, new"});
    CHECK_FALSE(replace({EIO}));
}
#else
TEST_CASE_METHOD(sync_fixture, "the file is synced before the rename, and its directory after") {
    CHECK(replace());
    CHECK(made == calls{"fsync file, old", "fsync directory, new"});
    CHECK(replace({EINTR}));
    CHECK(made == calls{"fsync file, old", "fsync file, old", "fsync directory, new"});
}

TEST_CASE_METHOD(sync_fixture, "a sync that fails is an error, unless the file system has none") {
    CHECK(replace({EIO}).error == tessera::file_error::io);
    CHECK(test::text_in(watched) == "old");
    CHECK(replace({0, EIO}).message.starts_with("could not sync the directory"));
    CHECK(replace({EINVAL, EINVAL}));
    CHECK(file_count() == 1);
}
#endif
