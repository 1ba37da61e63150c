#include "support/world_fixture.hpp"

namespace resource_tests {

using namespace test;

TEST_CASE_METHOD(world_fixture, "a world has at most one resource of a type") {
    CHECK(world.try_resource<health>() == nullptr);
    world.set_resource(health{1}).value += 1;
    CHECK(world.resource<const health>().value == 2);

    world.set_resource(health{5});
    world.resource<health>().value += 1;
    CHECK(std::as_const(world).resource<health>().value == 6);

    CHECK(world.remove_resource<health>());
    CHECK_FALSE(world.remove_resource<health>());
    CHECK(std::as_const(world).try_resource<health>() == nullptr);
    CHECK_REFUSED(world.resource<health>(), "no resource test::health", "set_resource");
}

TEST_CASE_METHOD(world_fixture, "a resource is no component, and outlasts clear") {
    world.set_resource(health{1});
    world.create(health{2});
    world.clear();
    world.shrink_to_fit();

    CHECK(world.resource<health>().value == 1);
}

TEST_CASE_METHOD(world_fixture, "a resource keeps its address when it is set again") {
    const counted* const first = &world.set_resource(counted{1});
    const fragile* const second = &world.set_resource(fragile{2});

    CHECK(&world.set_resource(counted{3}) == first);
    CHECK(&world.set_resource(fragile{4}) == second);
    CHECK(world.set_resource(world.resource<counted>()).value == 3);
    CHECK(living_values == 2);
}

TEST_CASE_METHOD(world_fixture, "any movable type is a resource") {
    world.set_resource(frozen{});

    CHECK(world.try_resource<frozen>() != nullptr);
    CHECK(*world.set_resource(move_only{1}).value == 1);
    CHECK(reinterpret_cast<std::uintptr_t>(&world.set_resource(over_aligned{})) % 256 == 0);
}

} // namespace resource_tests
