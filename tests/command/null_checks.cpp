// No constant expression compares the address of a trait's function or of a type's description.
#include <tessera/tessera.hpp>

#include <catch2/catch_test_macros.hpp>

// These have external linkage, which is what keeps g++ from comparing them.
namespace missile {
struct aim {
    tessera::entity at;
};
} // namespace missile
namespace turret {
struct aim {
    int losses = 0;
};
} // namespace turret

template <>
struct tessera::component_traits<missile::aim> {
    static void references(missile::aim& value, reference_visitor visit) { visit(value.at); }
    static void on_remove(world& owner, std::span<const entity> /*entities*/) {
        ++owner.resource<turret::aim>().losses;
    }
};

namespace {

namespace ts = tessera;

TEST_CASE("traits and access sets compile where g++ keeps null checks") {
    ts::world world;
    world.set_resource(turret::aim{});
    ts::commands later{world};
    const ts::entity target = later.create();
    const ts::entity pending = later.create();
    later.add(pending, missile::aim{target});
    later.apply();
    const ts::entity rocket = later.resolve(pending);
    ts::entity seen;
    ts::schedule frame{world};
    frame.add("look", [&](ts::world_view<const turret::aim, const missile::aim> view) {
        seen = view.get<const missile::aim>(rocket).at;
    });

    frame.run();
    world.destroy(rocket);

    CHECK(seen == later.resolve(target));
    CHECK(world.resource<const turret::aim>().losses == 1);
}

} // namespace
