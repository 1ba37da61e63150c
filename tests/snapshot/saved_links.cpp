// The library's own components in a save file.
#include "snapshot/worlds.hpp"

#include <tessera/scene.hpp>

#include <algorithm>

namespace test::snapshots::saved_links {

struct knows {};
struct follows {};
struct admires {};
struct serves {
    int wage = 0;
};
struct hires {
    int wage = 0;
};

} // namespace test::snapshots::saved_links

template <>
struct tessera::relation_traits<test::snapshots::saved_links::follows> {
    static constexpr bool exclusive = true;
};
template <>
struct tessera::relation_traits<test::snapshots::saved_links::serves> {
    static constexpr bool exclusive = true;
    static constexpr bool acyclic = true;
};

namespace test::snapshots::saved_links {

ts::schema with_relations() {
    ts::schema types = full_schema();
    types.add_relation<knows>("knows").add_relation<follows>("follows");
    types.add<serves>("serves").add_relation<serves>("serves");
    return types;
}

TEST_CASE_METHOD(world_fixture, "a loaded world goes on alike whatever its relations are called") {
    const entities made = create_numbered(20);
    for (std::size_t i = 1; i < made.size(); ++i) {
        ts::relate<knows>(world, made[i], made[0]);
        ts::relate<admires>(world, made[made.size() - i], made[0]);
    }
    const ts::schema types = full_schema().add_relation<knows>("x").add_relation<admires>("y");
    const ts::schema renamed = full_schema().add_relation<admires>("x").add_relation<knows>("y");
    ts::world other{&memory};
    REQUIRE(ts::load(other, renamed, ts::save(world, types)));

    world.destroy(made[0]);
    other.destroy(made[0]);
    CHECK(ts::checksum(other, renamed) == ts::checksum(world, types));
    CHECK(other.create() == world.create());
}

TEST_CASE_METHOD(world_fixture, "whatever links a program makes, their file loads and goes on") {
    const ts::schema types = with_relations();
    const auto play_links = [](ts::world& in, unsigned seed) {
        std::mt19937 random{seed};
        for (int step = 0; step < 30; ++step) {
            entities known{in.create(health{step})};
            for (const ts::entity e : in_order(in)) {
                if (in.has<health>(e)) { known.push_back(e); }
            }
            const ts::entity a = known[random() % known.size()];
            const ts::entity b = known[random() % known.size()];
            switch (random() % 8) {
            case 0: ts::relate<knows>(in, a, b); break;
            case 1: ts::relate<follows>(in, a, b); break;
            case 2:
                if (a.index() < b.index()) { ts::relate(in, a, b, serves{step}); }
                break;
            case 3:
                if (!ts::hierarchy{in}.is_within(b, a)) { ts::set_parent(in, a, b); }
                break;
            case 4: ts::clone(in, a); break;
            case 5: ts::unrelate<knows>(in, a); break;
            default: in.destroy_many(entities{a, b, known[random() % known.size()]});
            }
        }
    };
    ts::world loaded{&memory};
    for (unsigned seed = 0; seed < 20; ++seed) {
        REQUIRE(ts::load(loaded, types, ts::save(world, types)).message == "");
        play_links(world, seed);
        play_links(loaded, seed);
        REQUIRE(ts::diff(world, loaded, types).message == "");
    }
}

TEST_CASE_METHOD(world_fixture, "a file with any handle of a link replaced is damaged") {
    const ts::schema types = with_relations();
    const entities made = create_numbered(4);
    for (const std::size_t i : {1U, 2U, 3U}) {
        ts::set_parent(world, made[i], made[i / 3]);
        ts::relate<knows>(world, made[0], made[i]);
    }
    ts::relate<knows>(world, made[1], made[3]);
    const std::vector<std::byte> file = ts::save(world, types);
    const entities all = in_order(world);

    std::size_t named = 0;
    for (std::size_t at = 20; at + 16 <= file.size(); ++at) {
        const auto held = ts::byte_reader{std::span{file}.subspan(at)}.read<ts::entity>();
        if (!world.alive(held)) { continue; }
        for (const ts::entity other : {made[0], made[3], all.back(), ts::entity{99, 1}}) {
            if (other == held) { continue; }
            std::vector<std::byte> edited = file;
            std::memcpy(edited.data() + at, &other, sizeof other);
            reseal(edited);
            ts::world loaded;
            const ts::file_result result = ts::load(loaded, types, edited);
            named += result.message.find("the links of") != std::string::npos ? 1U : 0U;
            if (!result) { continue; }
            // The bytes only looked like a handle, or were part of nothing that is used.
            for (const ts::entity e : made) {
                REQUIRE(ts::hierarchy{loaded}.parent(e) == ts::hierarchy{world}.parent(e));
                REQUIRE(std::ranges::equal(ts::relation<knows>{loaded}.targets(e),
                                           ts::relation<knows>{world}.targets(e)));
            }
            loaded.destroy(made[0]);
            REQUIRE(loaded.size() == 0);
        }
    }
    CHECK(named > 100);
}

TEST_CASE_METHOD(world_fixture, "links that the relation's traits forbid are not loaded") {
    const entities made = create_numbered(3);
    ts::relate(world, made[0], made[1], hires{1});
    const auto load_as_serves = [&] {
        ts::world loaded;
        return ts::load(loaded, with_relations(),
                        ts::save(world,
                                 full_schema().add<hires>("serves").add_relation<hires>("serves")))
            .error;
    };
    CHECK(load_as_serves() == ts::file_error::none);
    SECTION("a second target") { ts::relate(world, made[0], made[2], hires{2}); }
    SECTION("a loop") { ts::relate(world, made[1], made[0], hires{2}); }
    CHECK(load_as_serves() == ts::file_error::damaged);
}

TEST_CASE_METHOD(world_fixture, "a relation that the schema lacks is named") {
    ts::relate<knows>(world, world.create(), world.create());
    CHECK_REFUSED(ts::save(world, ts::schema{}), "knows", "add_relation");
}

TEST_CASE_METHOD(world_fixture, "the longest name is saved, and an invalid one is not loaded") {
    const std::string longest(ts::name::capacity, 'x');
    const ts::entity e = world.create(ts::name{longest});
    std::vector<std::byte> file = ts::save(world, {});
    REQUIRE(ts::load(world, {}, file));
    CHECK(world.get<ts::name>(e).text() == longest);

    *std::ranges::find(file, std::byte{'x'}) = std::byte{'/'};
    reseal(file);
    CHECK(ts::load(world, {}, file).error == ts::file_error::bad_value);
}

} // namespace test::snapshots::saved_links
