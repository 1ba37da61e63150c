#include "support/world_fixture.hpp"

#include <tessera/tessera.hpp>

namespace mut_tests {

namespace ts = tessera;
using namespace test;

/// Reads every value, and writes the one that is 7.
void bump(ts::mut<exact> each) {
    if (each->value == 7) { ++each.write().value; }
}

struct fixture : world_fixture {
    fixture() {
        for (int i = 0; i < 200; ++i) { made.push_back(world.create(exact{i})); }
        written.mark_seen();
    }

    entities news() const {
        entities found;
        written.each([&](ts::entity each) { found.push_back(each); });
        return found;
    }

    entities made;
    ts::query<ts::changed<exact>> written{world};
    ts::query<ts::mut<exact>> all{world};
};

TEST_CASE_METHOD(fixture, "a mut stamps the row that it writes and no other, in every loop") {
    ts::schedule frame{world};
    SECTION("each") { all.each(bump); }
    SECTION("each, by reference") {
        all.each([](ts::entity, auto& each) -> decltype(bump(each)) { bump(each); });
    }
    SECTION("range-for") {
        for (auto [handle, each] : all) { bump(each); }
    }
    SECTION("maybe") {
        world.create(health{});
        ts::query<ts::maybe<ts::mut<exact>>>{world}.each([](ts::mut<exact> each) {
            if (each) { bump(each); }
        });
    }
    SECTION("a system") { frame.add("bump", bump); }
    SECTION("a job") {
        frame.add("both", ts::multiplex([](const ts::mut<exact>& /*unused*/) {}, bump));
    }
    SECTION("a view") {
        frame.add("bump", [&](ts::world_view<ts::mut<exact>> view) {
            view.query<ts::mut<exact>>().each([](ts::mut<exact> /*unused*/) {});
            bump(view.try_get<ts::mut<exact>>(made[6]));
            bump(view.get<ts::mut<exact>>(made[7]));
        });
    }
    SECTION("lookups in the world") {
        for (const ts::entity each : made) { bump(world.get<ts::mut<exact>>(each)); }
        CHECK(!world.try_get<ts::mut<exact>>(world.create()));
    }
    SECTION("lookups in a query") {
        bump(all.try_get<ts::mut<exact>>(made[6]));
        bump(all.get<ts::mut<exact>>(made[7]));
        CHECK(!all.try_get<ts::mut<exact>>(world.create()));
    }
    SECTION("a group") { ts::component_group<ts::mut<exact>>{world}.each(bump); }
    SECTION("a tree") {
        ts::set_parent(world, made[7], made[8]);
        ts::tree_query<ts::mut<exact>>{world}.each(
            [](const exact* /*parent*/, ts::mut<exact> each) { bump(each); });
    }
    frame.run();

    CHECK(world.get<const exact>(made[7]).value == 8);
    CHECK(news() == entities{made[7]});

    all.each(bump);
    CHECK(news().empty());
}

TEST_CASE_METHOD(fixture, "a mut reaches a sparse component, and a value that is in no world") {
    world.add(made[3], burning{1});
    ts::query<ts::changed<burning>> lit{world};
    lit.mark_seen();
    const auto [handle, fire] = ts::query<ts::mut<burning>>{world}.single();
    CHECK(lit.empty());
    fire.write().value = 2;
    CHECK(lit.count() == 1);
    CHECK(world.get<const burning>(handle).value == 2);

    exact alone{7};
    bump(ts::mut{alone});
    CHECK(alone.value == 8);
}

TEST_CASE_METHOD(fixture, "a loop does not hear of its own writes through a mut, but others do") {
    int visits = 0;
    const auto touch = [&](ts::mut<exact> each) {
        ++visits;
        ++each.write().value;
    };
    ts::schedule frame{world};
    frame.add("touch", [&](ts::mut<exact> each, ts::changed<exact> /*filter*/) { touch(each); });
    const ts::query<ts::mut<exact>, ts::changed<exact>> fresh{world};
    ts::tree_query<ts::mut<exact>> tree{world};
    const auto twice = [&](auto loop) {
        visits = 0;
        loop();
        loop();
        CHECK(visits == 200);
        CHECK(news() == made);
    };

    twice([&] { frame.run(); });
    twice([&] { fresh.each(touch); });
    twice([&] { tree.each_changed([&](const exact*, ts::mut<exact> each) { touch(each); }); });
}

TEST_CASE_METHOD(fixture, "a consumer that looks in the middle of a pass misses no later write") {
    const ts::query<ts::mut<exact>, ts::changed<exact>> fresh{world};
    fresh.each([&](ts::mut<exact> each) {
        if (each->value == 5) { written.mark_seen(); }
        bump(each);
    });
    CHECK(news() == entities{made[7]});
}

TEST_CASE("a mut is a writer to the schedule even if it never writes") {
    STATIC_CHECK(ts::access_set<ts::query<ts::mut<health>>>::writes<health>());
    STATIC_CHECK(conflicts(ts::access_set<ts::mut<health>>{}, ts::access_set<const health>{}));

    ts::world world;
    ts::schedule frame{world};
    frame.add("idle", [](ts::mut<health> /*unused*/) {});
    frame.add("read", [](const health& /*unused*/) {});
    CHECK(frame.conflict_between("idle", "read").find("idle writes") != std::string::npos);
}

} // namespace mut_tests
