#include "snapshot/worlds.hpp"

#include <tessera/world/detail/image/page_copier.hpp>

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <array>

namespace test::snapshots::whole {

using ts::detail::state_of;

struct texture {
    std::unique_ptr<int> handle;
};
struct voice {
    std::unique_ptr<int> handle;
};

} // namespace test::snapshots::whole

template <>
struct tessera::component_traits<test::snapshots::whole::voice> : test::stored_sparse {};

namespace test::snapshots::whole {

TEST_CASE_METHOD(world_fixture, "a restored world replays as the original did") {
    const unsigned seed = GENERATE(1U, 2U, 3U);
    create_numbered(seed == 1 ? several_chunks : 10);
    play(world, seed, 400);
    const auto then = contents(world);
    const ts::snapshot saved = ts::capture(world);
    play(world, seed + 10, 400);
    const auto later = contents(world);
    REQUIRE(later != then);

    if (seed == 2) { world.clear(); }
    if (seed == 3) { world.shrink_to_fit(); }
    ts::restore(world, saved);
    CHECK(contents(world) == then);
    play(world, seed + 10, 400);
    CHECK(contents(world) == later);
}

TEST_CASE_METHOD(world_fixture, "a snapshot outlives its world, and restores into any other") {
    play(world, 4, 500);
    const auto then = contents(world);
    const ts::snapshot saved = ts::capture(world);
    ts::world copy = ts::copy_world(world);
    play(world, 5, 300);
    const auto later = contents(world);

    world = reversed_world(&memory);
    play(world, 6, 100);
    ts::restore(world, ts::snapshot{saved});
    for (ts::world* each : {&world, &copy}) {
        CHECK(contents(*each) == then);
        play(*each, 5, 300);
        CHECK(contents(*each) == later);
    }
}

struct bulky {
    std::array<char, 4099> letters;
};

TEST_CASE_METHOD(world_fixture, "a world too large for the cache comes back to the byte") {
    const ts::schema types = full_schema().add<bulky>("bulky");
    bulky value{};
    std::ranges::generate(value.letters,
                          [n = 0]() mutable { return static_cast<char>(++n % 127); });
    world.create_many(ts::detail::page_copier::streamed_bytes / sizeof value + 7, value, health{1});
    const std::uint64_t checksum = ts::checksum(world, types);
    CHECK(ts::checksum(ts::copy_world(world), types) == checksum);
}

TEST_CASE_METHOD(world_fixture, "an archetype that was empty has no place in the order") {
    world.destroy(world.create(frozen{}));
    const ts::entity second = world.create(health{});
    const ts::snapshot saved = ts::capture(world);
    world.shrink_to_fit();

    ts::restore(world, saved);
    const ts::entity first = world.create(frozen{});
    CHECK(in_order(world) == entities{second, first});
}

TEST_CASE_METHOD(world_fixture,
                 "an exhausted slot stays retired, and a nearly exhausted one free") {
    constexpr std::uint32_t last = 0xFFFFFFFFU;
    world.destroy_many(create_numbered(2));
    for (auto& record : state_of(world).entities.records) { record.generation = last - 1; }
    const ts::entity survivor = world.create();
    world.destroy(world.create());
    world.destroy(world.create());
    world.destroy(survivor);

    ts::world loaded;
    REQUIRE(ts::load(loaded, full_schema(), ts::save(world, full_schema())));
    ts::world copy = ts::copy_world(world);
    for (ts::world* each : {&world, &copy, &loaded}) {
        CHECK(each->create() == ts::entity{survivor.index(), last});
        CHECK(each->create() == ts::entity{2, 1});
        CHECK(fault_in(*each) == "");
    }
}

TEST_CASE_METHOD(world_fixture, "a restore stamps, publishes once, and calls no observer") {
    const ts::entity e = world.create(health{1}, burning{1});
    const int* const address = &world.set_resource(score{1}).value;
    const ts::snapshot saved = ts::capture(world);
    world.destroy(e);
    world.create(frozen{});
    world.resource<score>().value = 2;

    const ts::watch watches[] = {ts::watch{world}, ts::watch{world, world.id_of<health>()},
                                 ts::watch{world, world.id_of<burning>()}};
    const ts::stamp before = watches[0].now();
    std::string heard;
    const ts::subscription subscriptions[] = {
        world.on_create([&](ts::entity) { heard += "create "; }),
        world.on_destroy([&](ts::entity) { heard += "destroy "; }),
        state_of(world).restored.subscribe(
            [&] { heard += world.alive(e) ? "restored " : "early "; }),
        state_of(world).settled.subscribe([&] { heard += "settled"; })};
    ts::restore(world, saved);

    CHECK(heard == "restored settled");
    for (const ts::watch& each : watches) { CHECK(each.changed_since(before)); }
    CHECK(address == &world.resource<const score>().value);
    CHECK(*address == 1);
}

TEST_CASE_METHOD(world_fixture, "what cannot be copied is named") {
    const ts::entity e = world.create(move_only{1});
    CHECK_REFUSED(ts::capture(world), "cannot copy", "move_only", "exclude");
    CHECK_REFUSED(ts::capture(world, ts::exclude<move_only>{}), "move_only", "default constructor");
    world.destroy(e);
    CHECK(ts::capture(world));

    world.set_resource(move_only{2});
    CHECK_REFUSED(ts::copy_world(world), "cannot copy", "move_only");
    const ts::snapshot saved = ts::capture(world, ts::exclude<move_only>{});
    *world.resource<move_only>().value = 3;
    ts::restore(world, saved);
    CHECK(*world.resource<move_only>().value == 3);
}

TEST_CASE_METHOD(world_fixture, "excluded values stay with their entities, and rows keep order") {
    const auto number = [](int value) { return std::make_unique<int>(value); };
    const ts::entity lost = world.create(health{1}, texture{number(1)}, voice{number(1)});
    const ts::entity kept = world.create(health{2}, texture{number(2)});
    const ts::snapshot saved = ts::capture(world, ts::exclude<texture, voice>{});
    world.destroy(lost);
    world.add(kept, frozen{}, texture{number(20)}, voice{number(21)});
    world.enable<voice>(kept, false);
    world.create(voice{number(3)});

    ts::restore(world, saved);
    CHECK(in_order(world) == entities{lost, kept});
    CHECK(world.get<texture>(lost).handle == nullptr);
    CHECK_FALSE(world.has<voice>(lost));
    CHECK(*world.get<texture>(kept).handle == 20);
    CHECK(*world.get<voice>(kept).handle == 21);
    CHECK_FALSE(world.enabled<voice>(kept));
    CHECK_FALSE(world.has<frozen>(kept));
}

TEST_CASE_METHOD(world_fixture, "a capture or a restore that throws changes nothing") {
    fuse& failure = GENERATE(true, false) ? memory.failure : constructor_failure;
    play(world, 7, 80);
    const auto then = contents(world);
    ts::snapshot saved;
    check_every_failure(failure, world, [&] { saved = ts::capture(world); });

    world = reversed_world(&memory);
    play(world, 8, 30);
    const ts::watch stamped{world, world.id_of<counted>()};
    check_every_failure(failure, world, [&] { ts::restore(world, saved); });
    CHECK(contents(world) == then);
}

TEST_CASE_METHOD(world_fixture, "a component defined at run time goes with its snapshot") {
    const ts::component_definition mana{.name = "mana", .size = 4, .alignment = 4};
    int value = 7;
    const ts::entity e = world.create_by_id({{{ts::define_component(world, mana), &value}}});
    const ts::snapshot saved = ts::capture(world);
    ts::schema types;
    types.add(mana);
    const std::vector<std::byte> file = ts::save(world, types);
    world = ts::world{&memory};

    if (GENERATE(true, false)) {
        ts::restore(world, saved);
    } else {
        REQUIRE(ts::load(world, types, file));
    }
    CHECK(*static_cast<const int*>(world.read_by_id(e, ts::find_component(world, "mana"))) == 7);
}

TEST_CASE_METHOD(world_fixture,
                 "a run-time component that cannot be copied is told what it lacks") {
    const ts::component_definition lease{
        .name = "lease",
        .size = 4,
        .alignment = 4,
        .move = [](void*, void* to, void* from) noexcept { std::memcpy(to, from, 4); }};
    int value = 7;
    world.create_by_id({{{ts::define_component(world, lease), &value}}});
    CHECK_REFUSED(ts::capture(world), "cannot copy lease", "a copy function");
}

TEST_CASE_METHOD(world_fixture, "a run-time component that cannot be copied can be left out") {
    int fallback = -1;
    ts::component_definition lease{
        .name = "lease",
        .size = 4,
        .alignment = 4,
        .storage = GENERATE(ts::storage::table, ts::storage::sparse),
        .context = &fallback,
        .move = [](void*, void* to, void* from) noexcept { std::memcpy(to, from, 4); }};
    const ts::component_id id = ts::define_component(world, lease);
    int value = 7;
    const ts::entity kept = world.create_by_id({{{id, &value}}});
    const ts::entity lost = world.create_by_id({{{id, &value}}});
    const bool is_table = lease.storage == ts::storage::table;
    if (is_table) {
        CHECK_REFUSED(ts::capture(world, ts::exclude<>{lease}), "lease", "a construct function");
        lease.construct = [](void* context, void* to) { std::memcpy(to, context, 4); };
    }
    const ts::snapshot saved = ts::capture(world, ts::exclude<texture>{std::vector{lease}});
    ts::snapshot_ring ring{world, 2, ts::exclude<>{std::vector{lease}}};
    ring.capture(0);

    *static_cast<int*>(world.write_by_id(kept, id)) = 8;
    world.destroy(lost);
    if (GENERATE(true, false)) {
        ts::restore(world, saved);
    } else {
        CHECK(ring.restore(0));
    }

    CHECK(*static_cast<const int*>(world.read_by_id(kept, id)) == 8);
    REQUIRE(world.has_by_id(lost, id) == is_table);
    if (is_table) { CHECK(*static_cast<const int*>(world.read_by_id(lost, id)) == -1); }
}

TEST_CASE_METHOD(world_fixture, "a restore needs a snapshot, and an observer can keep no world") {
    CHECK_REFUSED(ts::restore(world, ts::snapshot{}), "empty snapshot");
    const ts::snapshot saved = ts::capture(world);
    const ts::subscription observer = world.on_create([&](ts::entity) {
        CHECK_REFUSED(ts::restore(world, saved), "restored", "observer");
        CHECK_REFUSED(ts::capture(world), "captured", "observer");
        CHECK_REFUSED(ts::save(world, ts::schema{}), "saved", "observer");
    });
    CHECK(world.alive(world.create()));
}

} // namespace test::snapshots::whole
