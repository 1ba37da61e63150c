// A small game whose next frame depends only on its world and on the players' inputs.
#pragma once

#include <tessera/tessera.hpp>

#include <array>
#include <cstdint>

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
    int frames_left;
};

struct input {
    std::int8_t thrust = 0;
    bool fire = false;
    bool operator==(const input&) const = default;
};
/// A resource.
struct controls {
    std::array<input, 2> players;
};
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
    all.add<dice>("dice").exclude<controls>();
    return all;
}

inline void populate(ts::world& world) {
    dice& random = world.set_resource(dice{});
    world.set_resource(controls{});
    world.create(ship{0}, position{64, 128}, velocity{});
    world.create(ship{1}, position{192, 128}, velocity{});
    world.create_with(10'000, [&](std::size_t) { // dust, to give the threads something to share
        return std::tuple{position{random.roll(arena_size), random.roll(arena_size)},
                          velocity{random.roll(3) - 1, random.roll(3) - 1}};
    });
}

inline void steer(ts::query<const ship, const position, velocity>& ships,
                  ts::resource<const controls> pressed, ts::resource<dice> random,
                  ts::commands& later) {
    ships.each([&](const ship& flown, const position& at, velocity& speed) {
        const input wanted = pressed->players[flown.player];
        speed.y = wanted.thrust; // NOLINT(bugprone-signed-char-misuse): a number, not a letter
        if (wanted.fire) {
            later.create(bullet{flown.player, 40}, at,
                         velocity{flown.player == 0 ? 5 : -5, random->roll(3) - 1});
        }
    });
}

inline void strike(ts::query<bullet, const position>& bullets,
                   ts::query<ship, const position>& ships, ts::commands& later) {
    bullets.each([&](ts::entity self, bullet& shot, const position& at) {
        ships.each([&](ship& target, const position& there) {
            const int dx = at.x - there.x;
            const int dy = at.y - there.y;
            if (target.player != shot.player && dx * dx + dy * dy < 100) {
                ++target.hits;
                shot.frames_left = 0;
            }
        });
        if (--shot.frames_left <= 0) { later.destroy(self); }
    });
}

inline void add_systems(ts::schedule& frame) {
    frame.add("steer", steer);
    frame.add("move", [](position& at, const velocity& speed) {
        at.x = (at.x + speed.x + arena_size) % arena_size;
        at.y = (at.y + speed.y + arena_size) % arena_size;
    });
    frame.add("strike", strike);
}

} // namespace game
