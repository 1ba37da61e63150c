#include "storage/other_unit.hpp"
#include "support/world_fixture.hpp"

namespace {

struct secret {
    int value;
};

} // namespace

TEST_CASE_METHOD(test::world_fixture, "translation units share named types, and not unnamed ones") {
    const tessera::entity e = world.create(test::health{100}, secret{1});
    CHECK(other_unit::heal_by_secrets(world) == 0);

    other_unit::give_secret(world, e, 20);
    CHECK(world.get<secret>(e).value == 1);
    world.remove<secret>(e);

    CHECK(other_unit::heal_by_secrets(world) == 1);
    CHECK(world.get<test::health>(e).value == 120);
}
