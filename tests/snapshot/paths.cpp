// Which paths can be saved to and loaded from.
#include "support/temporary_folder.hpp"

#include <tessera/snapshot.hpp>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <atomic>
#include <filesystem>
#include <thread>

#if !defined(_WIN32)
#include <sys/stat.h>
#endif

namespace test::snapshots::paths {

namespace ts = tessera;
namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using ts::file_error;

/// Remembers the largest request.
struct measuring_memory : std::pmr::memory_resource {
    std::size_t largest = 0;

    void* do_allocate(std::size_t size, std::size_t alignment) override {
        largest = size > largest ? size : largest;
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

struct path_fixture : temporary_folder {
    path_fixture() { world.create(); }

    [[nodiscard]] ts::file_result save(const fs::path& to) const {
        return ts::save_file(world, types, to);
    }
    [[nodiscard]] bool holds_the_world(const fs::path& from) const {
        ts::world loaded;
        return ts::load_file(loaded, types, from) && loaded.size() == 1;
    }

    ts::world world;
    ts::schema types;
    fs::path path = folder / "slot";
};

TEST_CASE_METHOD(path_fixture, "a large file with a wrong header is refused without being read") {
    REQUIRE(save(path));
    std::string start = text_in(path);
    const file_error expected = GENERATE(file_error::not_a_save, file_error::newer_format,
                                         file_error::truncated, file_error::damaged);
    if (expected == file_error::not_a_save) { start[1] = 'P'; }
    if (expected == file_error::newer_format) { start[8] = 3; }
    if (expected == file_error::truncated) { start[17] = 1; } // a length of a terabyte
    std::ofstream{path, std::ios::binary} << start;
    fs::resize_file(path, 20'000'000);

    measuring_memory memory;
    ts::world loaded{&memory};
    CHECK(ts::load_file(loaded, types, path).error == expected);
    CHECK(memory.largest < 1'000'000);
}

TEST_CASE_METHOD(path_fixture, "a file that is cut anywhere is truncated") {
    REQUIRE(save(path));
    for (std::uintmax_t size = fs::file_size(path); size-- != 0;) {
        fs::resize_file(path, size);
        CHECK(ts::load_file(world, types, path).error == file_error::truncated);
    }
}

TEST_CASE_METHOD(path_fixture, "a path with a zero byte does not stand for its first part") {
    REQUIRE(save(path));
    const fs::path padded = folder / std::string{"slot\0\0", 6};
    world.create();
    CHECK_THAT(save(padded).message, ContainsSubstring("slot\\0\\0\": the path has a zero byte"));
    CHECK(ts::load_file(world, types, padded).error == file_error::io);
    CHECK(holds_the_world(path));
    CHECK(file_count() == 1);
}

TEST_CASE_METHOD(path_fixture, "a directory, or a path with no file name, is not saved to") {
    fs::create_directory(path);
    for (const fs::path& each : {path, path / "", folder / "new" / "", path / "..", fs::path{}}) {
        CHECK(save(each).error == file_error::io);
    }
    CHECK(fs::is_empty(path));
    CHECK(file_count() == 1);
}

TEST_CASE_METHOD(path_fixture, "a read-only file is kept") {
    std::ofstream{path} << "precious";
    fs::permissions(path, fs::perms::owner_read);
    CHECK_THAT(save(path).message, ContainsSubstring("read-only"));
    CHECK(text_in(path) == "precious");

    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    CHECK(save(path));
    CHECK(holds_the_world(path));
}

TEST_CASE_METHOD(path_fixture, "threads that save to one path leave one whole file") {
    std::atomic<int> saved{0};
    const auto keep_saving = [&](int entities) {
        ts::world own;
        for (int i = 0; i < entities; ++i) { own.create(); }
        const ts::schema own_types;
        for (int i = 0; i < 10; ++i) { saved += ts::save_file(own, own_types, path) ? 1 : 0; }
    };
    std::thread other{keep_saving, 5000};
    keep_saving(1);
    other.join();

    CHECK(saved == 20);
    CHECK(ts::load_file(world, types, path));
    CHECK(file_count() == 1);
}

#if !defined(_WIN32)
TEST_CASE_METHOD(path_fixture, "the longest names are saved, and a longer one is an error") {
    std::string wide;
    while (wide.size() < 255) { wide += "\xE2\x82\xAC"; }
    for (const std::string& name : {std::string(255, 'a'), wide}) {
        CHECK(save(folder / name));
        CHECK(save(folder / name));
        CHECK(holds_the_world(folder / name));
    }
    CHECK(save(folder / std::string(256, 'a')).error == file_error::io);
    CHECK(file_count() == 2);
}

TEST_CASE_METHOD(path_fixture, "a pipe is neither replaced nor waited for, even behind a link") {
    REQUIRE(mkfifo(path.c_str(), 0600) == 0);
    fs::create_symlink(path, folder / "link");
    for (const fs::path& each : {path, folder / "link"}) {
        CHECK_THAT(save(each).message, ContainsSubstring("not a regular file"));
        CHECK_THAT(ts::load_file(world, types, each).message,
                   ContainsSubstring("not a regular file"));
        CHECK(fs::is_fifo(each));
    }
}

TEST_CASE_METHOD(path_fixture, "a link to a file is replaced, and that file is kept") {
    std::ofstream{folder / "older"} << "precious";
    fs::create_symlink("older", path);
    CHECK(save(path));
    CHECK(holds_the_world(path));
    CHECK(text_in(folder / "older") == "precious");
}
#endif

#if defined(__linux__)
TEST_CASE_METHOD(path_fixture, "the longest path is saved, however short its file name") {
    const std::string name = GENERATE("1", "ab", "quick.save");
    const std::size_t length = 4095 - 1 - name.size();
    fs::path deep = folder;
    while (length - deep.native().size() > 200) {
        fs::create_directory(deep /= std::string(100, 'd'));
    }
    fs::create_directory(deep /= std::string(length - deep.native().size() - 1, 'd'));
    CHECK(save(deep / name).message == "");
    CHECK(holds_the_world(deep / name));
}
#endif

TEST_CASE_METHOD(path_fixture, "a path can be given as any kind of string") {
    const fs::path file = folder / "spelled.save";
    REQUIRE(ts::save_file(world, types, file.string()));
    CHECK(ts::load_file(world, types, file.string().c_str()));
    CHECK(ts::load_file(world, types, std::string_view{file.string()}));
    CHECK(ts::load_file(world, types, file.wstring()));
    CHECK(ts::load_file(world, types, file.u8string()));
    CHECK(ts::load_file(world, types, file.u16string()));
    CHECK(ts::load_file(world, types, file.u32string()));
    CHECK(ts::load_file(world, types, fs::directory_entry{file}));
    CHECK(ts::load_file(world, types, {file}));
    CHECK(ts::load_file(world, types, "no such file").error == file_error::io);
    CHECK(ts::load_file(world, types, {}).error == file_error::io);
}

} // namespace test::snapshots::paths
