#include "snapshot/worlds.hpp"
#include "support/temporary_folder.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <filesystem>
#include <fstream>
#include <functional>

namespace test::snapshots::save_files {

using Catch::Matchers::ContainsSubstring;
using ts::file_error;
using bytes = std::vector<std::byte>;

TEST_CASE_METHOD(world_fixture, "a loaded world continues exactly as the original") {
    const unsigned seed = GENERATE(1U, 2U);
    create_numbered(seed == 1 ? several_chunks : 0);
    play(world, seed, 600);
    const bytes file = ts::save(world, full_schema());

    ts::world loaded = reversed_world(&memory);
    play(loaded, 9, 100);
    REQUIRE(ts::load(loaded, full_schema(), file));
    CHECK(contents(loaded) == contents(world));
    play(world, 3, 600);
    play(loaded, 3, 600);
    CHECK(contents(loaded) == contents(world));
}

TEST_CASE_METHOD(world_fixture,
                 "what cannot be copied can be saved, and a load keeps what is excluded") {
    ts::schema types;
    types.add<move_only>(
        "box", 1, [](const move_only& box, ts::byte_writer& out) { out.write(*box.value); },
        [](ts::byte_reader& in) { return move_only{in.read<int>()}; });
    types.exclude<counted>();
    const ts::entity e = world.create(move_only{1}, counted{2});
    world.set_resource(move_only{3});
    const bytes file = ts::save(world, types);
    world.set_resource(move_only{4});
    world.set_resource(counted{5});

    REQUIRE(ts::load(world, types, file));
    CHECK(*world.get<move_only>(e).value == 1);
    CHECK_FALSE(world.has<counted>(e));
    CHECK(*world.resource<move_only>().value == 3);
    CHECK(world.resource<counted>().value == 5);
}

TEST_CASE_METHOD(world_fixture, "a type may have moved between table and sparse storage") {
    const ts::entity a = world.create(health{1}, burning{2});
    const ts::entity b = world.create(health{3});
    world.enable<health>(b, false);
    const bytes file = ts::save(world, ts::schema{}.add<health>("x").add<burning>("y"));

    REQUIRE(ts::load(world, ts::schema{}.add<burning>("x").add<health>("y"), file));
    CHECK(world.get<burning>(a).value == 1);
    CHECK(world.get<health>(a).value == 2);
    CHECK(world.get<burning>(b).value == 3);
    CHECK_FALSE(world.enabled<burning>(b));
    CHECK_FALSE(world.has<health>(b));
}

TEST_CASE_METHOD(world_fixture, "an old version needs its migration, and a newer one is refused") {
    const ts::entity e = world.create(health{7});
    const bytes file = ts::save(world, ts::schema{}.add<health>("life", 2));
    const auto outcome = [&](const ts::schema& types) {
        const ts::file_result result = ts::load(world, types, file);
        CHECK_THAT(result.message, ContainsSubstring("\"life\""));
        CHECK(world.get<health>(e).value == 7);
        return result.error;
    };
    const auto migrating = [](position (*load)(ts::byte_reader&)) {
        return ts::schema{}.add<position>("life", 3).migrate<position>(2, load);
    };
    CHECK(outcome(ts::schema{}.add<health>("life", 1)) == file_error::newer_component);
    CHECK(outcome(ts::schema{}.add<health>("life", 3)) == file_error::missing_migration);
    CHECK(outcome(ts::schema{}.add<position>("life", 2)) == file_error::bad_value);
    CHECK(outcome(migrating([](ts::byte_reader& in) { return in.read<position>(); })) ==
          file_error::bad_value);
    CHECK(outcome(migrating([](ts::byte_reader&) { return position{}; })) == file_error::bad_value);

    REQUIRE(ts::load(
        world, migrating([](ts::byte_reader& in) { return position{in.read<health>().value, 1}; }),
        file));
    CHECK(world.get<position>(e) == position{7, 1});
}

TEST_CASE_METHOD(world_fixture, "an unknown type is reported, and skipped only on request") {
    world.destroy(world.create(position{}));
    const entities made{world.create(health{1}, counted{1}), world.create(health{2}, burning{2})};
    world.set_resource(score{});
    const bytes file = ts::save(world, full_schema());
    const ts::schema fewer = ts::schema{}.add<health>("health");
    const std::vector<std::string> unknown{"burning", "counted", "score"};

    ts::world loaded;
    const ts::file_result refused = ts::load(loaded, fewer, file);
    CHECK(refused.error == file_error::unknown_component);
    CHECK_THAT(refused.message, ContainsSubstring("\"counted\""));
    CHECK(refused.unknown == unknown);
    CHECK(loaded.size() == 0);

    const ts::file_result skipped = ts::load(loaded, fewer, file, {.skip_unknown = true});
    REQUIRE(skipped);
    CHECK(skipped.unknown == unknown);
    CHECK(in_order(loaded) == made);
    CHECK(loaded.get<health>(made[1]).value == 2);
}

TEST_CASE_METHOD(world_fixture,
                 "a truncated, damaged or newer file is named, and changes nothing") {
    const ts::schema types = full_schema();
    play(world, 1, 40);
    const bytes file = ts::save(world, types);
    play(world, 2, 20);
    const auto before = contents(world);

    for (std::size_t at = 0; at < file.size(); ++at) {
        REQUIRE(ts::load(world, types, std::span{file}.first(at)).error == file_error::truncated);
        bytes edited = file;
        edited[at] ^= std::byte{0x40};
        const file_error error = ts::load(world, types, edited).error;
        const bool in_length = at >= 12 && at < 20 && error == file_error::truncated;
        REQUIRE((in_length || error == (at < 8    ? file_error::not_a_save
                                        : at < 12 ? file_error::newer_format
                                                  : file_error::damaged)));
    }
    bytes longer = file;
    longer.emplace_back();
    CHECK_THAT(ts::load(world, types, longer).message, ContainsSubstring("after its end"));
    CHECK(contents(world) == before);
}

/// Refuses to hold more than a small file could need.
class frugal_resource final : public std::pmr::memory_resource {
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        if (held_ + size > 300'000) { throw std::bad_alloc{}; }
        held_ += size;
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        held_ -= size;
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::size_t held_ = 0;
};

TEST_CASE_METHOD(world_fixture, "no count in a file with a right checksum can exhaust memory") {
    const ts::schema types = full_schema();
    world.enable<burning>(world.create(health{1}, burning{2}, counted{3}), false);
    world.destroy(world.create(frozen{}));
    world.set_resource(fragile{4});
    const bytes file = ts::save(world, types);

    frugal_resource frugal;
    std::size_t damaged = 0;
    for (std::size_t at = 20; at < file.size() - 8; ++at) {
        for (const std::byte junk : {std::byte{0x00}, std::byte{0x7F}}) {
            bytes edited = file;
            edited[at] = junk;
            reseal(edited);
            ts::world loaded{&frugal};
            const ts::file_result result = ts::load(loaded, types, edited);
            damaged += result.error == file_error::damaged ? 1U : 0U;
            REQUIRE(loaded.size() == (result ? 1U : 0U));
            REQUIRE(fault_in(loaded) == "");
        }
    }
    CHECK(damaged > 100);
}

TEST_CASE_METHOD(world_fixture, "a file that needs more chunks than are left is too large") {
    namespace detail = ts::detail;
    const ts::schema types = full_schema();
    world.create(health{});
    world.create(position{});
    world.create(frozen{});
    const bytes file = ts::save(world, types);
    ts::world small;
    detail::state_of(small).chunks.limit = 2;
    CHECK(ts::load(small, types, file).error == file_error::too_large);

    detail::state_of(small).chunks.limit = 3;
    small.create(position{}, frozen{});
    CHECK(ts::load(small, types, file).error == file_error::too_large);
    CHECK(small.size() == 1);

    small.clear();
    small.shrink_to_fit();
    CHECK(ts::load(small, types, file).error == file_error::none);
    CHECK(ts::load(small, types, file).error == file_error::none); // into the chunks that it has
}

TEST_CASE_METHOD(world_fixture, "a load that throws changes nothing") {
    fuse& failure = GENERATE(true, false) ? memory.failure : constructor_failure;
    const ts::schema types = full_schema();
    world.enable<counted>(world.create(counted{1}, fragile{2}, sparse_counted{3}), false);
    world.set_resource(fragile{4});
    const auto then = contents(world);
    const bytes file = ts::save(world, types);
    world.clear();
    play(world, 1, 10);
    check_every_failure(failure, world, [&] { static_cast<void>(ts::load(world, types, file)); });
    CHECK(contents(world) == then);
}

TEST_CASE("a reader fails rather than leave its bytes") {
    ts::byte_writer out;
    out.write_count(3);
    out.write_string("ab");
    out.write(std::uint8_t{2});

    ts::byte_reader in{out.bytes()};
    CHECK(in.read_count(2) == 3);
    CHECK(in.read_string() == "ab");
    CHECK_FALSE(in.failed());
    CHECK_FALSE(in.read<bool>());
    CHECK(in.failed());

    ts::byte_reader greedy{out.bytes()};
    CHECK(greedy.read_count(3) == 0);
    CHECK(greedy.failed());
    CHECK(greedy.read<int>() == 0);
}

TEST_CASE("a schema refuses names and versions that would be ambiguous") {
    ts::schema types;
    types.add<health>("health", 2);
    const auto load = [](ts::byte_reader&) { return health{}; };
    CHECK_REFUSED(types.add<health>("other"), "health", "twice");
    CHECK_REFUSED(types.exclude<health>(), "health", "twice");
    CHECK_REFUSED(types.add<score>("health"), "\"health\" for both");
    CHECK_REFUSED(types.add<score>(""), "not empty");
    CHECK_REFUSED(types.add<score>("tessera.score"), "tessera.score");
    CHECK_REFUSED(types.migrate<health>(2, load), "version 2");
    CHECK_REFUSED(ts::schema{}.migrate<health>(1, load), "Add the type first");
    CHECK_REFUSED((types.add({.name = "odd", .size = 3, .alignment = 2})), "odd", "multiple");
    const std::function<void(ts::byte_reader&, void*)> no_load;
    CHECK_REFUSED((types.add(
                      {.name = "deaf", .size = 4, .alignment = 4}, 1,
                      [](const void*, ts::byte_writer&) {}, no_load)),
                  "deaf");
    CHECK_REFUSED((types.add({.name = "mute", .size = 4, .alignment = 4}, 1, {}, {})), "mute",
                  "empty function");
}

struct folder_fixture : world_fixture, temporary_folder {
    std::filesystem::path path = folder / "world.save";
    ts::schema types = full_schema();
};

TEST_CASE_METHOD(folder_fixture, "a save to a path replaces the file whole, or not at all") {
    REQUIRE(ts::save_file(world, types, path));
    std::ofstream{folder / "world.save.0.partial"} << "left by a crash";
    create_numbered(1000);
    REQUIRE(ts::save_file(world, types, path));
    const auto then = contents(world);

    world.create(position{});
    ts::schema throwing;
    throwing.add<health>("health").add<position>(
        "position", 1, [](const position&, ts::byte_writer&) { throw constructor_error{}; },
        [](ts::byte_reader&) { return position{}; });
    CHECK_THROWS_AS(ts::save_file(world, throwing, path), constructor_error);

    REQUIRE(ts::load_file(world, types, path));
    CHECK(contents(world) == then);
    CHECK(file_count() == 2);
}

TEST_CASE_METHOD(folder_fixture, "a path that cannot be used is an error that names it") {
    std::filesystem::create_directories(path / "occupied");
    for (const ts::file_result& result :
         {ts::save_file(world, types, path), ts::save_file(world, types, path / "no" / "such"),
          ts::load_file(world, types, path), ts::load_file(world, types, path / "absent")}) {
        CHECK(result.error == file_error::io);
        CHECK_THAT(result.message, ContainsSubstring("world.save"));
    }
    CHECK(file_count() == 1);
}

} // namespace test::snapshots::save_files
