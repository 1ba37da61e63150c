// Two armies of squads that choose their targets and chase them.
//
// A soldier is a child of its squad, and a squad a child of its army. A squad hunts one enemy
// soldier at a time. No system looks up an entity by hand: each says in its signature which links
// it follows.
#include <tessera/tessera.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace ts = tessera;

namespace {

struct position {
    int x;
    int y;
};
struct health {
    int points;
};
struct banner {
    std::string_view colour;
};
struct squad {
    position camp;
};
/// From a squad to an enemy soldier. The link ends when the soldier dies.
struct hunts {};

} // namespace

template <>
struct ts::relation_traits<hunts> {
    static constexpr bool exclusive = true;
};

namespace {

/// What a soldier knows of the enemy that its squad hunts.
template <class Term>
using of_prey = ts::via<ts::child_of, ts::via<hunts, Term>>;

int distance(const position& a, const position& b) {
    return std::max(std::abs(a.x - b.x), std::abs(a.y - b.y));
}

/// A squad with no prey takes the enemy that is nearest to its camp.
void choose(ts::entity self, const squad& unit, ts::up<const banner> own,
            ts::unrelated<hunts> /*idle*/,
            ts::query<const position, ts::up<const banner>>& soldiers, ts::commands& later) {
    ts::entity nearest;
    int least = 0;
    soldiers.each([&](ts::entity other, const position& at, const banner& theirs) {
        if (theirs.colour == own->colour || (nearest && distance(unit.camp, at) >= least)) {
            return;
        }
        nearest = other;
        least = distance(unit.camp, at);
    });
    if (nearest) { ts::relate<hunts>(later, self, nearest); }
}

/// The prey moves too. Everybody sees it where it stood before this system ran.
void chase(position& at, of_prey<const position> prey) {
    if (distance(at, *prey) <= 1) { return; }
    at.x += std::clamp(prey->x - at.x, -1, 1);
    at.y += std::clamp(prey->y - at.y, -1, 1);
}

/// A soldier is hurt by each member of each squad that hunts it, if that one is next to it.
void suffer(ts::entity self, health& life, const position& at, ts::query<const squad>& squads,
            ts::query<const position>& soldiers, ts::commands& later) {
    for (const auto [hunter, unit] : squads.where<hunts>(self)) {
        soldiers.where<ts::child_of>(hunter).each(
            [&](const position& enemy) { life.points -= distance(at, enemy) <= 1 ? 1 : 0; });
    }
    if (life.points <= 0) { later.destroy(self); }
}

void raise_army(ts::world& world, std::string_view colour, int x, int squads, int soldiers) {
    const ts::entity army = world.create(banner{colour});
    for (int row = 0; row < squads; ++row) {
        const position camp{x, row * 9};
        const ts::entity unit = world.create(squad{camp});
        ts::set_parent(world, unit, army);
        for (int rank = 0; rank < soldiers; ++rank) {
            ts::set_parent(world, world.create(position{x, camp.y + rank}, health{9}), unit);
        }
    }
}

} // namespace

int main() {
    ts::world world;
    raise_army(world, "red", 0, 3, 4);
    raise_army(world, "blue", 20, 2, 5);

    ts::schedule frame{world};
    frame.add("choose", choose);
    frame.add("chase", chase);
    frame.add("suffer", suffer);

    // Each of these looks again only at the soldiers that a change reaches.
    const ts::value_index by_colour{
        world, [](ts::up<const banner> own, ts::with<health> /*soldier*/) { return own->colour; }};
    const ts::entity_group fighting{world, [](const position& at, of_prey<const position> prey) {
                                        return distance(at, *prey) <= 1;
                                    }};

    ts::thread_pool threads;
    for (int turn = 1; turn <= 200; ++turn) {
        frame.run(threads);
        const bool is_over = by_colour.key_count() < 2;
        if (turn % 6 == 0 || is_over) {
            fmt::print("turn {:2}: {:2} red, {:2} blue, {:2} next to their prey\n", turn,
                       by_colour.find("red").size(), by_colour.find("blue").size(),
                       fighting.size());
        }
        if (is_over) { break; }
    }
}
