#include "support/world_fixture.hpp"

#include <tessera/core.hpp>

#include <array>

namespace command_tests {

struct follows {
    tessera::entity leader;
};

} // namespace command_tests

template <>
struct tessera::component_traits<command_tests::follows> {
    static void references(command_tests::follows& value, reference_visitor visit) {
        visit(value.leader);
    }
};

namespace command_tests {

namespace ts = tessera;
using namespace test;

struct fixture : world_fixture {
    ts::commands later{world};
};

TEST_CASE_METHOD(fixture, "commands recorded during a pass change nothing until they apply") {
    const entities all = create_numbered(3);
    ts::query<const health>{world}.each([&](ts::entity e, const health& h) {
        if (h.value == 0) { later.destroy(e); }
        if (h.value == 1) { later.remove<health>(e); }
        if (h.value == 2) { later.enable<health>(e, false); }
        later.create(position{h.value, 0});
    });
    CHECK(later.size() == 6);
    CHECK(ts::query<health>{world}.count() == 3);

    CHECK(later.apply() == 0);
    CHECK(later.empty());
    CHECK_FALSE(world.alive(all[0]));
    CHECK_FALSE(world.has<health>(all[1]));
    CHECK_FALSE(world.enabled<health>(all[2]));
    CHECK(ts::query<position>{world}.count() == 3);
}

TEST_CASE_METHOD(fixture, "commands hold any component type") {
    const ts::entity e = world.create();
    const ts::entity other = later.create(move_only{1}, over_aligned{2}, fragile{3});
    for (int i = 0; i < 100; ++i) { later.add(e, counted{i}, over_aligned{i}); }
    later.add(other, huge{4});
    later.apply();

    const ts::entity made = later.resolve(other);
    CHECK(*world.get<move_only>(made).value == 1);
    CHECK(world.get<over_aligned>(made).value == 2);
    CHECK(world.get<fragile>(made).value == 3);
    CHECK(world.get<huge>(made).value == 4);
    CHECK(world.get<counted>(e).value == 99);
    CHECK(living_values == 2);
}

TEST_CASE_METHOD(fixture, "values that are never applied are destroyed") {
    later.create(counted{1});
    later.add({}, sparse_counted{2});

    SECTION("by clear") { later.clear(); }
    SECTION("with the commands") { later = ts::commands{world}; }
    CHECK(living_values == 0);
    CHECK(later.apply() == 0);
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(fixture, "a pending entity is the target of later commands") {
    const ts::entity first = later.create(health{1});
    const ts::entity second = later.create();
    later.add(first, frozen{});
    later.destroy(second);
    later.enable(first, false);
    CHECK_FALSE(world.alive(first));
    later.apply();

    CHECK(world.has<health, frozen>(later.resolve(first)));
    CHECK_FALSE(world.enabled(later.resolve(first)));
    CHECK_FALSE(world.alive(later.resolve(second)));
}

TEST_CASE_METHOD(fixture, "a pending entity inside a value becomes the real one") {
    const ts::entity leader = later.create();
    later.add(leader, follows{leader});
    const ts::entity follower = later.create(follows{leader});
    later.add(follower, frozen{});
    later.apply();

    CHECK(world.get<follows>(later.resolve(leader)).leader == later.resolve(leader));
    CHECK(world.get<follows>(later.resolve(follower)).leader == later.resolve(leader));
}

TEST_CASE_METHOD(fixture, "a pending entity is refused where it means nothing") {
    ts::commands other{world};
    other.create();
    const ts::entity pending = later.create(health{});

    CHECK_REFUSED(world.add(pending, frozen{}), "a pending entity", "resolve");
    CHECK_REFUSED(other.add(pending, frozen{}), "from other commands");
    CHECK_REFUSED(other.destroy(pending), "from other commands");
    CHECK_REFUSED(later.resolve(pending), "did not create");
    later.apply();
    later.create();
    CHECK_REFUSED(later.destroy(pending), "before the last apply");
    later.apply();
    CHECK_REFUSED(later.resolve(pending), "did not create");
    CHECK(other.size() == 1);
}

TEST_CASE_METHOD(fixture, "a command whose target has died is skipped, and counted") {
    const ts::entity e = world.create(health{});
    later.add(e, counted{1});
    later.enable(e, false);
    later.remove<health>(e);
    later.add(e, frozen{});
    later.destroy(e);
    later.call([](ts::world&, ts::entity) { FAIL("it was called"); }, e);
    world.destroy(e);
    const ts::entity heir = world.create(health{});

    CHECK(later.apply() == 6);
    CHECK((world.enabled(heir) && world.has<health>(heir)));
    CHECK(living_values == 0);
}

TEST_CASE_METHOD(fixture, "successive changes to one entity cost one move") {
    const ts::entity e = world.create(traveller{}, health{});
    world.get<traveller>(e).moves = 0;
    later.add(e, position{1, 2});
    later.remove<health>(e);
    later.add(e, frozen{}, velocity{});
    later.remove<velocity>(e);
    later.apply();

    CHECK(world.get<traveller>(e).moves == 1);
    CHECK(world.has<position, frozen>(e));
    CHECK_FALSE((world.has<health>(e) || world.has<velocity>(e)));
}

TEST_CASE_METHOD(fixture, "a component that is removed and added again is a new one") {
    const ts::entity e = world.create(health{1});
    world.enable<health>(e, false);
    later.remove<health>(e);
    later.add(e, health{2});

    SECTION("that is switched on") {
        later.apply();
        CHECK(world.enabled<health>(e));
    }
    SECTION("to an observer") {
        int additions = 0;
        const ts::subscription heard = world.on_add<health>([&](ts::entity) { ++additions; });
        later.apply();
        CHECK(additions == 1);
    }
    SECTION("to a filter") {
        ts::query<ts::added<health>> fresh{world};
        fresh.mark_seen();
        later.apply();
        CHECK(fresh.count() == 1);
    }
}

TEST_CASE_METHOD(fixture, "call runs in its turn, with real entities") {
    int seen = 0;
    const ts::entity pending = later.create(health{1});
    later.call([&](ts::world& now, ts::entity e,
                   ts::entity none) { seen = none ? -1 : now.get<health>(e).value; },
               pending, ts::entity{});
    later.add(pending, health{2});
    later.apply();

    CHECK(seen == 1);
}

TEST_CASE_METHOD(fixture, "what an observer records during apply is applied too") {
    const ts::subscription heard = world.on_add<health>([&](ts::entity e) {
        for (int i = 0; i < 100; ++i) { later.add(e, counted{i}); }
        later.apply();
    });
    const ts::entity pending = later.create(health{});
    later.add(pending, counted{-5});
    later.apply();

    CHECK(world.get<counted>(later.resolve(pending)).value == 99);
    CHECK(later.empty());
}

TEST_CASE_METHOD(fixture, "a command that throws is dropped, and the later ones stay") {
    const ts::entity before = later.create(health{1});
    later.call([](ts::world&) { throw std::bad_alloc{}; });
    later.add(before, counted{2});

    CHECK_THROWS_AS(later.apply(), std::bad_alloc);
    CHECK(later.size() == 1);
    later.apply();
    CHECK(world.has<health, counted>(later.resolve(before)));
}

TEST_CASE_METHOD(fixture, "apply is refused during a pass, and loses nothing") {
    later.destroy(world.create(health{}));
    ts::query<health>{world}.each(
        [&](health&) { CHECK_REFUSED(later.apply(), "applied commands", "iterating"); });
    later.apply();

    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(fixture, "a refused call by id records nothing") {
    counted value{1};
    const ts::component_value good{world.id_of<counted>(), &value};

    CHECK_REFUSED(later.create_by_id(std::array{good, good}), "twice");
    CHECK_REFUSED((later.add_by_id({}, std::array{good, ts::component_value{}})), "no component");
    CHECK_REFUSED(later.remove_by_id({}, std::array{good.id, good.id}), "twice");
    CHECK_REFUSED(later.enable_by_id({}, ts::no_component), "no component");
    CHECK(later.empty());

    const ts::entity pending = later.create_by_id({&good, 1});
    later.apply();
    CHECK(world.get<counted>(later.resolve(pending)).value == 1);
}

TEST_CASE_METHOD(fixture, "commands can be moved, follow their world, and may outlive it") {
    const ts::entity pending = later.create(counted{1});
    ts::commands moved{std::move(later)};
    CHECK_REFUSED(later.create(), "moved from"); // NOLINT(bugprone-use-after-move)
    {
        ts::world elsewhere{std::move(world)};
        moved.apply();
        CHECK(elsewhere.has<counted>(moved.resolve(pending)));
        moved.create(counted{2});
    }
    world = ts::world{&memory};

    CHECK_REFUSED(moved.apply(), "its world was destroyed");
    CHECK_REFUSED(moved.destroy({}), "its world was destroyed");
}

TEST_CASE_METHOD(fixture, "steady use of commands allocates nothing") {
    const ts::subscription heard = world.on_remove<health>([&](ts::entity e) { world.destroy(e); });
    const auto frame = [&] {
        for (int i = 0; i < 100; ++i) {
            const ts::entity pending = later.create(health{i});
            later.add(pending, burning{i});
            later.enable(pending, false);
            later.remove<health>(pending);
            later.add(pending, frozen{});
        }
        later.apply();
    };
    frame();
    frame();
    const std::size_t before = memory.allocations();
    frame();

    CHECK(memory.allocations() == before);
}

TEST_CASE_METHOD(fixture,
                 "commands taken from others keep their order, values and pending entities") {
    ts::commands other{world};
    const ts::entity mine = later.create(counted{1});
    const ts::entity theirs = other.create(counted{2});
    ts::detail::stream_of(later).take_from(ts::detail::stream_of(other));
    CHECK(other.empty());
    other.create(counted{4});
    other.clear();
    other.create(counted{5});
    later.add(theirs, frozen{});
    later.apply();

    CHECK(world.get<counted>(later.resolve(mine)).value == 1);
    CHECK(world.get<counted>(later.resolve(theirs)).value == 2);
    CHECK(world.has<frozen>(later.resolve(theirs)));
    CHECK(world.size() == 2);
}

} // namespace command_tests
