// A solar system of nested transforms. Each body circles its parent, one system turns those local
// placements into places in space, and a prefab supplies space stations.
#include <tessera/tessera.hpp>

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <string_view>

namespace ts = tessera;

namespace {

/// A turn about the parent, then a step outwards.
struct placement {
    double distance = 0;
    double angle = 0;
};

/// Where a body is in space, and which way its children's angles are measured from.
struct pose {
    double x = 0;
    double y = 0;
    double heading = 0;
};

struct orbit {
    double days = 1;
};

/// From a dish to the body that it listens to.
struct tracks {
    int megahertz = 0;
};

} // namespace

template <>
struct ts::component_traits<placement> {
    static pose needs() { return {}; }
};
template <>
struct ts::relation_traits<tracks> {
    static constexpr bool exclusive = true;
};

namespace {

void revolve(placement& local, const orbit& path) {
    local.angle += 2 * std::numbers::pi / path.days;
}

/// Parents come first, so `parent` is already up to date. Subtrees at rest are skipped.
void place(ts::tree_query<pose, const placement>& bodies) {
    bodies.each_changed([](const pose* parent, pose& own, const placement& local) {
        const pose origin = parent != nullptr ? *parent : pose{};
        own.heading = origin.heading + local.angle;
        own.x = origin.x + local.distance * std::cos(own.heading);
        own.y = origin.y + local.distance * std::sin(own.heading);
    });
}

ts::entity add_child(ts::world& world, ts::entity parent, std::string_view name, auto... parts) {
    const ts::entity child = world.create(ts::name{name}, parts...);
    ts::set_parent(world, child, parent);
    return child;
}

void print(const ts::world& world, std::string_view title) {
    fmt::print("{}\n", title);
    const ts::hierarchy tree{world};
    const ts::relation<tracks> tracking{world};
    for (const ts::entity body : tree.descendants(tree.find("sun"))) {
        const pose& at = world.get<const pose>(body);
        fmt::print("  {:<30} {:8.1f} {:8.1f}", tree.path(body), at.x, at.y);
        if (const ts::entity heard = tracking.target(body)) {
            fmt::print("  tracks {} at {} MHz", tree.path(heard),
                       tracking.try_get(body, heard)->megahertz);
        }
        fmt::print("\n");
    }
}

} // namespace

int main() {
    ts::world world;
    const ts::entity sun = world.create(ts::name{"sun"}, placement{});
    const ts::entity earth = add_child(world, sun, "earth", placement{150}, orbit{365});
    const ts::entity moon = add_child(world, earth, "moon", placement{10}, orbit{29.5});
    const ts::entity mars = add_child(world, sun, "mars", placement{228}, orbit{687});
    const ts::entity phobos = add_child(world, mars, "phobos", placement{4}, orbit{7});

    const ts::entity station = world.create(ts::name{"station"}, placement{2}, orbit{3});
    ts::relate(world, add_child(world, station, "dish", placement{0.5}), earth, tracks{8400});
    ts::make_prefab(world, station);
    for (const ts::entity host : {moon, phobos}) {
        ts::set_parent(world, ts::instantiate(world, station), host);
    }

    ts::schedule day{world};
    day.add("revolve", revolve);
    day.add("place", place);

    for (int i = 0; i < 100; ++i) { day.run(); }
    print(world, "Day 100");

    ts::set_parent(world, moon, mars);
    world.destroy(earth);
    day.run();
    print(world, "Day 101: Mars has captured the Moon, and Earth is gone");

    world.destroy(mars);
    fmt::print("Without Mars, {} entities are left: the Sun and the prefab's two\n", world.size());
}
