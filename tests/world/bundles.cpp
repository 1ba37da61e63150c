#include "support/warnings.hpp"
#include "support/world_fixture.hpp"

#include <tessera/core.hpp>

#include <functional>

namespace test::bundle_tests {

namespace ts = tessera;

using body = ts::bundle<position, velocity>;

struct soldier : ts::bundle<body, health> {
    explicit soldier(int x) : bundle{{position{x, 0}, velocity{1, 1}}, health{x * 10}} {}
};

TEST_CASE_METHOD(world_fixture, "a bundle stands for its parts in every call that gives values") {
    const auto is_soldier = [&](ts::entity e, int x) {
        const auto [at, speed, life] = world.get<const position, const velocity, const health>(e);
        return at == position{x, 0} && speed == velocity{1, 1} && life.value == x * 10;
    };
    CHECK(is_soldier(world.create(soldier{1}), 1));

    const ts::entity recruit = world.create(health{0});
    world.add(recruit, soldier{2});
    CHECK(is_soldier(recruit, 2));

    entities two(2);
    world.create_many(two, soldier{3});
    CHECK(is_soldier(two[1], 3));
    world.create_from(two, std::vector{soldier{4}, soldier{5}});
    CHECK(is_soldier(two[1], 5));
    world.create_with(two, [](std::size_t i) { return soldier{static_cast<int>(i) + 6}; });
    CHECK(is_soldier(two[1], 7));

    ts::commands later{world};
    const ts::entity pending = later.create(soldier{8});
    later.add(recruit, soldier{9});
    CHECK(later.size() == 2);
    later.apply();
    CHECK((is_soldier(later.resolve(pending), 8) && is_soldier(recruit, 9)));

    const ts::entity sleeper = world.create(frozen{});
    CHECK(ts::query<ts::with<frozen>>{world}.add_all(soldier{10}) == 1);
    CHECK(is_soldier(sleeper, 10));
}

TEST_CASE_METHOD(world_fixture, "a bundle is moved from only if it is an rvalue") {
    ts::bundle kit{counted{1}, ts::bundle{fragile{2}}, ts::bundle{}};
    ts::commands later{world};
    later.create(kit);
    world.create(kit);
    const ts::entity last = world.create(kit);
    CHECK((world.get<counted>(last).value == 1 && world.get<fragile>(last).value == 2));

    const ts::entity owner = later.create(frozen{}, ts::bundle{move_only{3}});
    later.apply();
    CHECK(*world.get<move_only>(later.resolve(owner)).value == 3);
}

TEST_CASE_METHOD(world_fixture, "a bundle's type stands for its parts in remove and has") {
    entities three(3);
    world.create_many(three, soldier{1});
    CHECK(world.has<soldier>(three[0]));
    world.remove<body>(three[0]);
    CHECK((!world.has<soldier>(three[0]) && !world.has<velocity>(three[0])));

    ts::commands later{world};
    later.remove<body>(three[1]);
    later.apply();
    CHECK(ts::query<position>{world}.remove_all<body>() == 1);
    CHECK(ts::query<health, ts::without<position, velocity>>{world}.count() == 3);
}

TEST_CASE_METHOD(world_fixture, "add takes types alone, and get takes several") {
    const ts::entity e = world.create(position{1, 2});
    world.add<frozen, health>(e);
    ts::commands later{world};
    later.add<selected>(e);
    later.apply();
    const ts::query<position, const health> units{world};
    units.add_all<velocity>();
    CHECK(world.has<frozen, selected, velocity>(e));

    ts::query<ts::changed<position>> moved{world};
    ts::query<ts::changed<health>> hurt{world};
    moved.mark_seen();
    hurt.mark_seen();
    auto [at, life] = world.get<position, const health>(e);
    at.x += life.value + 4;
    CHECK((moved.count() == 1 && hurt.count() == 0));
    CHECK(std::get<0>(units.get<position, const health>(e)) == position{5, 2});
    static_assert(std::is_same_v<decltype(std::as_const(world).get<position, health>(e)),
                                 std::tuple<const position&, const health&>>);
    CHECK_REFUSED((world.get<position, burning>(e)), "has no", "burning");
}

TEST_CASE("a tuple that is given as one component is stored, with one warning") {
    const std::tuple both{position{}, health{}};
    const std::function<void(ts::world&)> ways[] = {
        [&](ts::world& world) { world.create(both); },
        [&](ts::world& world) { world.add(world.create(), ts::bundle{both, frozen{}}); },
        [&](ts::world& world) { world.create_many(1, both); },
        [&](ts::world& world) { world.create_from({}, std::span{&both, 1}); },
        [&](ts::world& world) {
            ts::commands later{world};
            later.create(both);
            later.apply();
        },
    };
    for (const auto& give : ways) {
        warnings heard;
        ts::world world;
        world.create_with(1, [&](std::size_t) { return both; }); // this one takes it apart
        CHECK(heard.count() == 0);
        give(world);
        give(world);
        CHECK((heard.count() == 1 && heard.count("as a tessera::bundle") == 1));
        CHECK(ts::query<std::tuple<position, health>>{world}.count() == 2);
    }
}

} // namespace test::bundle_tests
