// A small game whose next frame depends only on its world and on the players' inputs.
#pragma once

#include <tessera/tessera.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace game {

namespace ts = tessera;

struct position {
    int x, y;
};
struct velocity {
    int x, y;
};
struct ship {
    std::uint8_t player;
    int hits = 0;
};
struct bullet {
    std::uint8_t player;
    std::uint64_t last_tick;
};

struct input {
    int thrust = 0;
    bool fire = false;
    bool operator==(const input&) const = default;
};
/// Both players' input for each tick.
using input_log = std::vector<std::array<input, 2>>;

/// A resource, so that rolling back rewinds the random numbers too.
struct dice {
    std::uint32_t state = 1;

    int roll(int sides) {
        state = state * 1664525U + 1013904223U;
        return static_cast<int>(state >> 16U) % sides;
    }
};

inline constexpr int arena_size = 256;

inline ts::schema types() {
    ts::schema all;
    all.add<position>("position").add<velocity>("velocity").add<ship>("ship").add<bullet>("bullet");
    all.add<dice>("dice");
    return all;
}

inline void populate(ts::world& world) {
    dice& random = world.set_resource(dice{});
    world.create(ship{0}, position{64, 128}, velocity{});
    world.create(ship{1}, position{192, 128}, velocity{});
    world.create_with(10'000, [&](std::size_t) { // dust, to give the threads something to share
        return ts::bundle{position{random.roll(arena_size), random.roll(arena_size)},
                          velocity{random.roll(3) - 1, random.roll(3) - 1}};
    });
}

/// Only a ship that is hit counts as written, so a snapshot copies no other.
inline void strike(ts::entity self, const bullet& shot, position at,
                   ts::query<ts::mut<ship>, const position>& ships, ts::frame_clock clock,
                   ts::commands& later) {
    ships.each([&](ts::mut<ship> target, position there) {
        const int dx = at.x - there.x;
        const int dy = at.y - there.y;
        if (target->player == shot.player || dx * dx + dy * dy >= 100) { return; }
        ++target.write().hits;
        later.destroy(self);
    });
    if (clock.tick() == shot.last_tick) { later.destroy(self); }
}

/// The tick rolls back with the world, so a replay finds its own inputs.
inline void add_systems(ts::schedule& frame, const input_log& inputs) {
    frame.add_phase("main").every(std::chrono::milliseconds{16});
    frame.add("steer",
              [&inputs](const ship& flown, position at, velocity& speed, ts::resource<dice> random,
                        ts::frame_clock clock, ts::commands& later) {
                  const input wanted = inputs[clock.tick()][flown.player];
                  speed.y = wanted.thrust;
                  if (wanted.fire) {
                      later.create(bullet{flown.player, clock.tick() + 40}, at,
                                   velocity{flown.player == 0 ? 5 : -5, random->roll(3) - 1});
                  }
              });
    frame.add("move", [](position& at, const velocity& speed) {
        at.x = (at.x + speed.x + arena_size) % arena_size;
        at.y = (at.y + speed.y + arena_size) % arena_size;
    });
    frame.add("strike", strike);
}

} // namespace game
