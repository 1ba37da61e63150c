#include "scene/fixture.hpp"

#include <tessera/schedule.hpp>

#include <algorithm>

namespace test::tree_query_tests {

/// The sum of `exact` from the root down.
struct total {
    int value = 0;
};

} // namespace test::tree_query_tests

template <>
struct tessera::component_traits<test::tree_query_tests::total> {
    static constexpr bool exact_changes = true;
};

namespace test::tree_query_tests {

struct sums_fixture : family_fixture {
    sums_fixture() {
        for (const ts::entity each : {leaf, c, b, a, root}) { // children are stored first
            world.add(each, total{}, exact{world.get<health>(each).value});
        }
    }

    /// Returns those it visited, in ascending order.
    entities update() {
        entities visited;
        sums.each_changed([&](ts::entity e, const total* parent, total& own, const exact& step,
                              const burning* extra) {
            own.value = (parent != nullptr ? parent->value : 0) + step.value +
                        (extra != nullptr ? extra->value : 0);
            visited.push_back(e);
        });
        std::ranges::sort(visited);
        return visited;
    }
    int total_of(ts::entity e) { return world.get<const total>(e).value; }

    ts::tree_query<total, const exact, ts::maybe<const burning>, ts::without<frozen>> sums{world};
};

TEST_CASE_METHOD(sums_fixture, "only the subtrees in which something changed are visited") {
    CHECK(update() == entities{root, a, b, c, leaf});
    CHECK(total_of(leaf) == 111);
    CHECK(update().empty());

    const auto changes = [&](const entities& visited, int leaf_total) {
        CHECK(update() == visited);
        CHECK(total_of(leaf) == leaf_total);
        CHECK(update().empty());
    };
    SECTION("a value") {
        world.get<exact>(a).value = 50;
        changes({a, leaf}, 151);
    }
    SECTION("a result, by other code") {
        world.get<total>(leaf).value = 0;
        changes({leaf}, 111);
    }
    SECTION("a new parent") {
        ts::set_parent(world, a, c);
        changes({a, leaf}, 141);
    }
    SECTION("no parent") {
        ts::detach(world, a);
        changes({a, leaf}, 110);
    }
    SECTION("an optional term that comes and goes") {
        world.add(a, burning{1000});
        changes({a, leaf}, 1111);
        world.remove<burning>(a);
        changes({a, leaf}, 111);
    }
    SECTION("a parent that stops matching, and starts again") {
        world.add(a, frozen{});
        changes({leaf}, 101);
        ts::detach(world, a);
        changes({leaf}, 100);
        world.remove<frozen>(a);
        changes({a, leaf}, 110);
    }
    SECTION("a parent that is switched off") {
        world.enable(root, false);
        changes({a, b, c, leaf}, 110);
    }
    SECTION("rows that only move") {
        world.destroy(c);
        world.add(a, position{});
        world.reserve<ts::name, health, total, exact>(500);
        changes({}, 111);
        world.shrink_to_fit();
        world.get<exact>(leaf).value = 0;
        changes({leaf}, 11);
    }
}

TEST_CASE_METHOD(scene_fixture, "writing a child in the root's block visits only that child") {
    const entities all = create_numbered(200);
    for (std::size_t at = 1; at < all.size(); ++at) { ts::set_parent(world, all[at], all[0]); }
    int visits = 0;
    const auto count_visits = [&visits](ts::tree_query<const health>& nodes) {
        visits = 0;
        nodes.each_changed([&](const health*, const health&) { ++visits; });
    };
    const auto check = [&](const auto& update) {
        update();
        CHECK(visits == 200);
        world.get<health>(all[1]).value = 5;
        update();
        CHECK(visits == 1);
        static_cast<void>(world.get<health>(all[0])); // a write that leaves the bytes as they were
        update();
        CHECK(visits == 200);
    };

    SECTION("called directly") {
        ts::tree_query<const health> nodes{world};
        check([&] { count_visits(nodes); });
    }
    SECTION("in a system") {
        ts::schedule frame{world};
        frame.add("count", count_visits);
        check([&] { frame.run(); });
    }
}

TEST_CASE_METHOD(sums_fixture, "a pass stamps the rows that it visits") {
    const ts::query<ts::changed<total>> written{world};
    const auto consume = [&] {
        std::size_t count = 0;
        written.each([&] { ++count; });
        return count;
    };
    update();
    CHECK(consume() == 5);
    world.get<exact>(a).value = 0;
    update();
    CHECK(consume() == 2);
    sums.each([](const total*, total&, const exact&, const burning*) {});
    CHECK(consume() == 5);
}

TEST_CASE_METHOD(sums_fixture, "a pass that is refused leaves the world free and its changes due") {
    const auto inside = [&](const auto& action) {
        sums.each_changed([&](const total*, total&, const exact&, const burning*) { action(); });
    };
    CHECK_REFUSED(inside([&] { ts::set_parent(world, b, c); }), "iterating");
    CHECK_REFUSED(inside([&] { update(); }), "its own pass");
    CHECK(update().size() == 5);
}

TEST_CASE_METHOD(sums_fixture, "a cycle made by assigning a link is refused, and does not hang") {
    using parent_link = ts::link<ts::child_of>;
    const parent_link proper =
        std::exchange(world.get<parent_link>(a), world.get<parent_link>(leaf));
    CHECK_REFUSED(update(), "child_of", "assign a tessera::link");
    world.get<parent_link>(a) = proper;
    CHECK(update().size() == 5);
}

TEST_CASE_METHOD(scene_fixture, "wide values are inherited in any order of storage") {
    struct wide {
        std::size_t depth[8];
    };
    entities all(several_chunks);
    world.create_many(all, wide{}, selected{});
    const auto at = [&](std::size_t i) { return all[i * 37 % all.size()]; };
    for (std::size_t i = 1; i < all.size(); ++i) { ts::set_parent(world, at(i), at((i - 1) / 2)); }
    ts::tree_query<wide, const selected, ts::maybe<const health>>{world}.each(
        [](const wide* parent, wide& own, const selected&, const health*) {
            own.depth[7] = parent != nullptr ? parent->depth[7] + 1 : 1;
        });

    std::size_t wrong = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        wrong += (i + 1) >> (world.get<const wide>(at(i)).depth[7] - 1) != 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE_METHOD(scene_fixture, "parents come first across chunks, archetypes and sparse pools") {
    const entities all = create_numbered(several_chunks);
    const auto at = [&](std::size_t i) { return all[i * 37 % all.size()]; };
    for (std::size_t i = 0; i < all.size(); ++i) {
        world.add(at(i), burning{-1});
        if (i % 3 == 0) { world.add(at(i), position{}); }
        if (i != 0) { ts::set_parent(world, at(i), at((i - 1) / 2)); }
    }
    ts::tree_query<burning> depths{world};
    const ts::tree_query<burning> moved{std::move(depths)};
    moved.each([](const burning* parent, burning& own) {
        own.value = parent != nullptr ? parent->value + 1 : 1;
    });

    std::size_t wrong = 0;
    for (std::size_t i = 0; i < all.size(); ++i) {
        wrong += world.get<const burning>(at(i)).value != static_cast<int>(std::bit_width(i + 1));
    }
    CHECK(wrong == 0);
}

using placing = ts::access_set<ts::tree_query<total, const exact>>;
static_assert(placing::writes<total>() && placing::reads<exact>() && !placing::writes<exact>());
static_assert(ts::conflicts(ts::access_set<ts::hierarchy>{}, ts::access_set<ts::name>{}));
static_assert(ts::conflicts(ts::access_set<ts::relation<likes>>{}, ts::access_set<likes>{}));
static_assert(!ts::conflicts(placing{}, ts::access_set<ts::hierarchy, ts::relation<likes>>{}));

} // namespace test::tree_query_tests
