// The components and systems of the game. A turn depends only on the world and on one key, so the
// world is all that a save or an undo has to keep.
#pragma once

#include <tessera/tessera.hpp>

#include <algorithm>

namespace invaders {

namespace ts = tessera;

inline constexpr int width = 21;
inline constexpr int height = 9;

/// From the parent or, for a root, from the top left corner.
struct offset {
    int x, y;
};
/// On the screen. `locate` derives it from the offsets.
struct place {
    int x, y;

    [[nodiscard]] int cell() const { return y * width + x; }
};
struct glyph {
    char symbol;
};
struct ship {};
/// The root of a wave. Leaders are its children, and their escorts die with them.
struct fleet {
    int heading;
};
struct invader {
    int bounty;
};
/// Ours fly up, and theirs down.
struct shot {
    int heading;
};
/// What a hit leaves behind.
struct trophy {
    int points;
};

// Resources.
struct input {
    char key;
};
struct campaign {
    int turn = 0;
    int wave = 0;
};

inline ts::schema saved_types() {
    ts::schema types;
    types.add<offset>("offset").add<place>("place").add<glyph>("glyph").add<ship>("ship");
    types.add<fleet>("fleet").add<invader>("invader").add<shot>("shot").add<trophy>("trophy");
    types.add<campaign>("campaign").exclude<input>();
    return types;
}

inline void populate(ts::world& world) {
    world.set_resource(campaign{});
    world.create(ship{}, glyph{'A'}, offset{width / 2, height - 1}, place{});

    const ts::entity wave = world.create(fleet{1}, offset{5, 0}, place{});
    for (const int x : {1, 5, 9}) {
        const ts::entity leader = world.create(invader{50}, glyph{'W'}, offset{x, 0}, place{});
        ts::set_parent(world, leader, wave);
        for (const int side : {-1, 1}) {
            const ts::entity escort =
                world.create(invader{10}, glyph{'v'}, offset{side, 1}, place{});
            ts::set_parent(world, escort, leader);
        }
    }
    ts::make_prefab(world, wave);
}

/// Replaces a fleet that has no invader left.
inline void spawn(ts::query<ts::with<invader>>& left, ts::query<ts::with<fleet>>& fleets,
                  ts::query<ts::with<fleet, ts::prefab>>& pattern, ts::resource<campaign> progress,
                  ts::commands& later) {
    ++progress->turn;
    if (!left.empty()) { return; }
    fleets.each([&](ts::entity beaten) { later.destroy(beaten); });
    const auto [wave] = pattern.single();
    later.add(ts::instantiate(later, wave), offset{5, std::min(progress->wave++, 3)});
}

inline void steer(offset& at, ts::with<ship> /*only*/, ts::resource<const input> pressed,
                  ts::commands& later) {
    if (pressed->key == 'a') { at.x = std::max(at.x - 1, 0); }
    if (pressed->key == 'd') { at.x = std::min(at.x + 1, width - 1); }
    if (pressed->key == 'f') { later.create(shot{-1}, glyph{'|'}, at, place{}); }
}

/// Every other turn, from side to side, and down a row at each edge.
inline void march(fleet& wave, offset& at, ts::resource<const campaign> progress) {
    constexpr int fleet_width = 11;
    if (progress->turn % 2 != 0) { return; }
    const int next = at.x + wave.heading;
    if (next >= 0 && next + fleet_width <= width) {
        at.x = next;
    } else {
        wave.heading = -wave.heading;
        ++at.y;
    }
}

inline void bombard(const invader& /*any*/, const place& at, ts::resource<const campaign> progress,
                    ts::commands& later) {
    if ((progress->turn * 7 + at.x * 3) % 41 == 0) {
        later.create(shot{1}, glyph{'*'}, offset{at.x, at.y}, place{});
    }
}

inline void fly(ts::entity self, const shot& flying, offset& at, ts::commands& later) {
    at.y += flying.heading;
    if (at.y < 0 || at.y >= height) { later.destroy(self); }
}

inline void locate(ts::tree_query<place, const offset>& everything) {
    everything.each([](const place* parent, place& own, const offset& from_parent) {
        const place origin = parent != nullptr ? *parent : place{};
        own = {origin.x + from_parent.x, origin.y + from_parent.y};
    });
}

inline void collide(ts::entity self, const shot& flying, const place& at,
                    const ts::value_index<int>& by_cell, ts::world_view<const invader> view,
                    ts::commands& later) {
    for (const ts::entity other : by_cell.find(at.cell())) {
        const bool ours = flying.heading < 0;
        if (ours ? !view.has<invader>(other) : !view.has<ship>(other)) { continue; }
        if (ours) { later.create(trophy{view.get<const invader>(other).bounty}); }
        later.destroy(other);
        later.destroy(self);
    }
}

inline void land(const invader& /*any*/, const place& at, ts::query<ts::with<ship>>& ships,
                 ts::commands& later) {
    if (at.y < height - 1) { return; }
    ships.each([&](ts::entity overrun) { later.destroy(overrun); });
}

inline void add_systems(ts::world& world, ts::schedule& turn) {
    turn.add("spawn", spawn);
    turn.add("steer", steer);
    turn.add("march", march);
    turn.add("bombard", bombard);
    // `after` lets it see what those created in this turn.
    turn.add("fly", fly).after("spawn").after("steer").after("bombard");
    turn.add("locate", locate);
    turn.add("collide", collide, ts::value_index{world, [](const place& at) { return at.cell(); }});
    turn.add("land", land);
}

inline int score_of(ts::query<const trophy>& won) {
    int points = 0;
    won.each([&](const trophy& each) { points += each.points; });
    return points;
}

} // namespace invaders
