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

ts::entity add_part(ts::world& world, ts::entity parent, std::string_view name, double distance) {
    const ts::entity part = world.create(ts::name{name}, placement{distance}, pose{});
    ts::set_parent(world, part, parent);
    return part;
}

ts::entity add_body(ts::world& world, ts::entity parent, std::string_view name, double distance,
                    double days) {
    const ts::entity body = add_part(world, parent, name, distance);
    world.add(body, orbit{days});
    return body;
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
    const ts::entity sun = world.create(ts::name{"sun"}, placement{}, pose{});
    const ts::entity earth = add_body(world, sun, "earth", 150, 365);
    const ts::entity moon = add_body(world, earth, "moon", 10, 29.5);
    const ts::entity mars = add_body(world, sun, "mars", 228, 687);
    const ts::entity phobos = add_body(world, mars, "phobos", 4, 7);

    const ts::entity station = world.create(ts::name{"station"}, placement{2}, pose{}, orbit{3});
    ts::relate(world, add_part(world, station, "dish", 0.5), earth, tracks{8400});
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
