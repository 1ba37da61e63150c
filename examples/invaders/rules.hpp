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
    int wave = 0;
};

/// A state. It starts again for each wave, which clears the last one away.
enum class stage : std::uint8_t { wave };

inline auto sprite(char symbol, offset at) { return ts::bundle{glyph{symbol}, at, place{}}; }

inline ts::schema saved_types() {
    ts::schema types;
    types.add<offset>("offset").add<place>("place").add<glyph>("glyph").add<ship>("ship");
    types.add<fleet>("fleet").add<invader>("invader").add<shot>("shot").add<trophy>("trophy");
    types.add<campaign>("campaign").exclude<input>();
    return types;
}

inline void populate(ts::world& world) {
    world.set_resource(campaign{});
    world.create(ship{}, sprite('A', {width / 2, height - 1}));
    ts::set_state(world, stage::wave);

    const ts::entity wave = world.create(fleet{1}, offset{}, place{});
    for (const int x : {1, 5, 9}) {
        const ts::entity leader = world.create(invader{50}, sprite('W', {x, 0}));
        ts::set_parent(world, leader, wave);
        for (const int side : {-1, 1}) {
            ts::set_parent(world, world.create(invader{10}, sprite('v', {side, 1})), leader);
        }
    }
    ts::make_prefab(world, wave);
}

inline void launch(ts::entity pattern, ts::with<fleet, ts::prefab> /*only*/,
                   ts::resource<campaign> progress, ts::commands& later) {
    const offset start{5, std::min(progress->wave++, 3)};
    ts::instantiate(later, pattern, start, ts::during{stage::wave});
}

inline void finish_wave(ts::query<ts::with<invader>>& left, ts::commands& later) {
    if (left.empty()) { ts::restart_state(later, stage::wave); }
}

inline void steer(offset& at, ts::with<ship> /*only*/, ts::resource<const input> pressed,
                  ts::commands& later) {
    if (pressed->key == 'a') { at.x = std::max(at.x - 1, 0); }
    if (pressed->key == 'd') { at.x = std::min(at.x + 1, width - 1); }
    if (pressed->key == 'f') { later.create(shot{-1}, sprite('|', at)); }
}

/// Every other turn, from side to side, and down a row at each edge.
inline void march(fleet& wave, offset& at, ts::frame_clock clock) {
    constexpr int fleet_width = 11;
    if (clock.tick() % 2 == 0) { return; }
    const int next = at.x + wave.heading;
    if (next >= 0 && next + fleet_width <= width) {
        at.x = next;
    } else {
        wave.heading = -wave.heading;
        ++at.y;
    }
}

inline void bombard(const invader& /*any*/, place at, ts::frame_clock clock, ts::commands& later) {
    const int dice = static_cast<int>(clock.tick() + 1) * 7 + at.x * 3;
    if (dice % 41 == 0) { later.create(shot{1}, sprite('*', {at.x, at.y})); }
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
    turn.add("launch", launch).on_enter(stage::wave);
    turn.add("line up", locate).on_enter(stage::wave).after("launch");
    turn.add("steer", steer).in_set("shooting");
    turn.add("march", march);
    turn.add("bombard", bombard).in_set("shooting");
    turn.add("fly", fly).after("shooting"); // so that it sees the shots of this turn
    turn.add("locate", locate);
    turn.add("collide", collide, ts::value_index{world, [](const place& at) { return at.cell(); }});
    turn.add("land", land);
    turn.add("finish wave", finish_wave).after("collide");
}

} // namespace invaders
