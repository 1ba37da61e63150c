#include "support/world_fixture.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace entity_tests {

namespace ts = tessera;
using namespace test;

TEST_CASE_METHOD(world_fixture, "an entity is alive from create to destroy") {
    const ts::entity e = world.create();
    CHECK(e);
    CHECK(world.alive(e));
    CHECK(world.size() == 1);

    CHECK(world.destroy(e));
    CHECK_FALSE(world.alive(e));
    CHECK_FALSE(world.destroy(e));
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(world_fixture, "a handle that was never given out names nothing") {
    world.destroy(world.create(health{1}));
    world.create(health{2});
    world.destroy(world.create(health{3}));

    // Null, the next occupant of a vacant slot, past the table, and pending.
    for (const ts::entity e : entities{{}, {1, 2}, {2, 1}, {0xFFFFFFFFU, 1}}) {
        CHECK_FALSE(world.alive(e));
        CHECK_FALSE(world.has<health>(e));
        CHECK_FALSE(world.enabled(e));
        CHECK_FALSE(world.destroy(e));
        CHECK(world.try_get<health>(e) == nullptr);
    }
}

TEST_CASE_METHOD(world_fixture, "a stale handle never names a new entity") {
    const entities old = create_numbered(10);
    SECTION("after destroy_many") { CHECK(world.destroy_many(old) == 10); }
    SECTION("after clear") { world.clear(); }
    SECTION("after clear and shrink_to_fit") {
        world.clear();
        world.shrink_to_fit();
    }
    const entities fresh = create_numbered(10);

    CHECK(std::ranges::none_of(old, [&](ts::entity e) { return world.alive(e); }));
    CHECK(std::ranges::all_of(fresh, [](ts::entity e) { return e.index() < 10; }));
}

TEST_CASE_METHOD(world_fixture, "a slot whose generation runs out is retired") {
    world.destroy(world.create());
    ts::detail::state_of(world).entities.records[0].generation = 0xFFFFFFFEU;
    world.destroy(world.create());
    const ts::entity last = world.create();
    REQUIRE(last == ts::entity{0, 0xFFFFFFFFU});

    SECTION("by destroy") { world.destroy(last); }
    SECTION("by clear") { world.clear(); }

    CHECK(create_numbered(2) == entities{{1, 1}, {2, 1}});
    CHECK_FALSE(world.alive(last));
    CHECK_FALSE(world.alive({0, 0}));
}

TEST_CASE_METHOD(world_fixture, "bulk creation fills handles and values across chunk ends") {
    world.destroy_many(create_numbered(7));
    world.create(position{}, health{});
    entities made(several_chunks);
    std::vector<position> positions(made.size(), position{4, 5});
    const std::vector<health> healths(made.size(), health{6});
    const auto number = [&] {
        for (std::size_t i = 0; i < made.size(); ++i) { positions[i].x = static_cast<int>(i); }
    };

    SECTION("from values") { world.create_many(std::span{made}, position{4, 5}, health{6}); }
    SECTION("from spans") {
        number();
        world.create_from(made, std::span{positions}, healths);
    }
    SECTION("from a generator") {
        number();
        world.create_with(made,
                          [&](std::size_t i) { return std::tuple{positions[i], healths[i]}; });
    }

    std::size_t right = 0;
    for (std::size_t i = 0; i < made.size(); ++i) {
        right +=
            world.get<position>(made[i]) == positions[i] && world.get<health>(made[i]).value == 6;
    }
    CHECK(right == made.size());
    CHECK(std::set(made.begin(), made.end()).size() == made.size());
    CHECK(world.size() == made.size() + 1);
}

TEST_CASE_METHOD(world_fixture, "bulk creation needs no handles, components or entities") {
    world.create_many(3);
    world.create_many(4, counted{1}, burning{2});
    world.create_from({}, std::array{counted{1}, counted{2}});
    world.create_with(5, [](std::size_t) { return frozen{}; });
    world.create_many(0, health{});

    CHECK(world.size() == 14);
    CHECK(living_values == 6);
}

TEST_CASE_METHOD(world_fixture, "destroy_many ignores the dead and the repeated") {
    const entities all = create_numbered(3);
    world.destroy(all[0]);

    CHECK(world.destroy_many(entities{all[0], all[1], {}, all[1]}) == 1);
    CHECK(world.get<health>(all[2]).value == 2);
}

TEST_CASE_METHOD(world_fixture, "the row that fills a gap brings all it has from another chunk") {
    const entities all = create_numbered(several_chunks);
    const ts::entity last = all.back();
    world.add(last, burning{7}, selected{});
    world.enable<health>(last, false);
    world.enable<selected>(last, false);
    world.enable(last, false);

    SECTION("after destroy") { world.destroy(all[3]); }
    SECTION("after add") { world.add(all[3], frozen{}); }
    SECTION("after remove") { world.remove<health>(all[3]); }
    const ts::entity newcomer = world.create(health{-1});

    CHECK(world.get<health>(last).value == static_cast<int>(several_chunks) - 1);
    CHECK(world.get<burning>(last).value == 7);
    CHECK(world.enabled<burning>(last));
    CHECK_FALSE((world.enabled<health>(last) || world.enabled<selected>(last)));
    CHECK_FALSE(world.enabled(last));
    CHECK((world.enabled(newcomer) && world.enabled<health>(newcomer)));
    CHECK_FALSE(world.has<burning>(newcomer));
}

TEST_CASE_METHOD(world_fixture, "moving a world takes its contents along") {
    const ts::entity e = world.create(counted{1});
    ts::world other{std::move(world)};
    CHECK(other.get<counted>(e).value == 1);
    CHECK_REFUSED(world.size(), "moved from"); // NOLINT(bugprone-use-after-move)

    world = ts::world{&memory};
    world.create(counted{2});
    world = std::move(other);
    CHECK(world.get<counted>(e).value == 1);
    CHECK(living_values == 1);
}

} // namespace entity_tests
