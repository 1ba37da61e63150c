#include "support/world_fixture.hpp"

#include <tessera/core.hpp>

namespace test::needs_tests {

struct tank {};   ///< needs a wheels and a health of 100
struct wheels {}; ///< needs a health of 5, a position of 7, 7 and a sparse selected
struct hen {};    ///< needs an egg
struct egg {};    ///< needs a hen, and values that are not plain bytes

} // namespace test::needs_tests

template <>
struct tessera::component_traits<test::needs_tests::tank> {
    static auto needs() { return bundle{test::needs_tests::wheels{}, test::health{100}}; }
};
template <>
struct tessera::component_traits<test::needs_tests::wheels> {
    static auto needs() { return bundle{test::health{5}, test::position{7, 7}, test::selected{}}; }
};
template <>
struct tessera::component_traits<test::needs_tests::hen> {
    static test::needs_tests::egg needs() { return {}; }
};
template <>
struct tessera::component_traits<test::needs_tests::egg> {
    static auto needs() {
        return bundle{test::needs_tests::hen{}, test::move_only{3}, test::fragile{4}};
    }
};

namespace test::needs_tests {

namespace ts = tessera;

TEST_CASE_METHOD(world_fixture, "needs come in every way of giving, before an observer looks") {
    int complete = 0;
    const ts::subscription looking = world.on_add<tank>([&](ts::entity e) {
        CHECK(world.has<wheels, selected>(e));
        CHECK(world.get<health>(e).value == 100); // the direct need wins
        CHECK(world.get<position>(e) == position{7, 7});
        ++complete;
    });
    const ts::component_value by_id[] = {{world.id_of<tank>(), nullptr}};

    world.create(tank{});
    world.add<tank>(world.create());
    world.create_many(2, tank{});
    world.create_from({}, std::vector<tank>(2));
    world.create_with(2, [](std::size_t) { return tank{}; });
    world.create_by_id(by_id);
    world.add_by_id(world.create(), by_id);
    world.create_many(2, frozen{});
    ts::query<ts::with<frozen>>{world}.add_all<tank>();
    CHECK(complete == 12);

    ts::commands later{world};
    later.create(tank{});
    later.add<tank>(later.create());
    later.create_by_id(by_id);
    later.add_by_id(world.create(), by_id);
    for (int i = 0; i < 4; ++i) { later.add<tank>(world.create()); }
    later.apply();
    CHECK(complete == 20);
}

TEST_CASE_METHOD(world_fixture, "a need never replaces a value, and may be removed afterwards") {
    const ts::entity given = world.create(tank{}, health{1});
    const ts::entity had = world.create(health{2});
    world.enable<health>(had, false);
    world.add<tank>(had);
    CHECK((world.get<health>(given).value == 1 && world.get<health>(had).value == 2));
    CHECK(!world.enabled<health>(had));

    world.remove<health>(given);
    world.remove<tank>(had);
    CHECK((!world.has<health>(given) && world.has<wheels, health>(had)));
    CHECK_REFUSED(world.add<tank>(ts::entity{}), "add");
}

TEST_CASE_METHOD(world_fixture, "commands bring the needs that the same calls would") {
    entities e(4);
    world.create_many(e, health{1});
    ts::commands later{world};
    later.add<tank>(e[0]);
    later.remove<health>(e[0]);
    later.remove<health>(e[1]);
    later.add<tank>(e[1]);
    later.add<tank>(e[2]);
    later.remove<tank>(e[2]);
    later.add<tank>(e[3]);
    later.add(e[3], position{1, 1});
    later.apply();
    CHECK(!world.has<health>(e[0]));
    CHECK(world.get<health>(e[1]).value == 100);
    CHECK((world.has<wheels>(e[2]) && !world.has<tank>(e[2])));
    CHECK(world.get<position>(e[3]) == position{1, 1});
}

TEST_CASE_METHOD(world_fixture, "needs may form a loop, be move-only, and throw") {
    entities two(2);
    world.create_many(two, hen{});
    CHECK(*world.get<move_only>(two[0]).value == 3);
    CHECK(*world.get<move_only>(two[1]).value == 3);

    const ts::entity e = world.create();
    for (std::size_t steps = 0; !world.has<hen>(e); ++steps) {
        constructor_failure.blow_after(steps);
        try {
            world.add<hen>(e);
        } catch (const constructor_error&) { CHECK(!world.has<egg>(e)); }
        CHECK(constructor_failure.disarm() != world.has<hen>(e));
    }
    CHECK((world.has<egg>(e) && world.get<fragile>(e).value == 4));
}

TEST_CASE_METHOD(world_fixture, "steady changes with needs allocate nothing") {
    ts::commands later{world};
    const auto churn = [&] {
        later.add<tank>(later.create());
        later.apply();
        world.add<tank>(world.create());
        world.clear();
    };
    for (int i = 0; i < 3; ++i) { churn(); }
    const std::size_t before = memory.allocations();
    churn();
    CHECK(memory.allocations() == before);
}

} // namespace test::needs_tests
