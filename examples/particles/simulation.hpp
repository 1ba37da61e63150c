// Five fountains: the components, and the systems that spawn, move, age and reap their particles.
#pragma once

#include "support/random.hpp"

#include <tessera/schedule.hpp>

#include <cstdint>

namespace particles {

namespace ts = tessera;

// Metres and seconds.
inline constexpr float scene_width = 32;
inline constexpr float scene_height = 18;
inline constexpr float time_step = 1.0F / 60;

struct position {
    float x, y;
};
struct velocity {
    float x, y;
};
struct lifetime {
    float left;
};
struct colour {
    std::uint8_t red, green, blue;
};

/// A resource.
struct census {
    std::size_t wanted = 0;
    std::uint64_t born = 0;
};

/// The particle with this serial number, as it leaves its nozzle.
inline ts::bundle<position, velocity, lifetime, colour> particle(std::uint64_t serial) {
    struct fountain {
        float x;
        velocity jet;
        colour tint;
    };
    static constexpr fountain fountains[] = {{2, {7, 16}, {255, 60, 20}},
                                             {9, {3.5F, 13}, {255, 170, 20}},
                                             {16, {0, 20}, {40, 220, 130}},
                                             {23, {-3.5F, 13}, {20, 120, 255}},
                                             {30, {-7, 16}, {190, 50, 255}}};
    const fountain& source = fountains[serial % std::size(fountains)];
    example::random dice{serial};
    const auto spray = [&] { return dice.between(-0.7F, 0.7F) + dice.between(-0.7F, 0.7F); };
    const velocity jet{source.jet.x + spray(), source.jet.y + spray()};
    const float head_start = dice.between(0, time_step);
    return {position{source.x + jet.x * head_start, jet.y * head_start}, jet,
            lifetime{dice.between(0.5F, 6)}, source.tint};
}

inline void populate(ts::world& world, std::size_t count) {
    world.create_with(count, particle);
    world.set_resource(census{.wanted = count, .born = count});
}

inline void add_systems(ts::schedule& frame) {
    // Replaces the particles that died in the last frame.
    const auto spawn = [](ts::query<const lifetime>& living, ts::resource<census> totals,
                          ts::commands& later) {
        for (std::size_t alive = living.count(); alive < totals->wanted; ++alive) {
            later.create(particle(totals->born++));
        }
    };

    const auto gravity = [](velocity& v) { v.y -= 9.81F * time_step; };
    const auto drag = [](velocity& v) {
        v.x *= 1 - 0.2F * time_step;
        v.y *= 1 - 0.2F * time_step;
    };
    const auto move = [](position& p, const velocity& v) {
        p.x += v.x * time_step;
        p.y += v.y * time_step;
    };
    const auto bounce = [](const position& p, velocity& v) {
        if (p.y < 0 && v.y < 0) { v.y *= -0.55F; }
    };

    const auto age = [](lifetime& life) { life.left -= time_step; };
    const auto reap = [](ts::entity self, const lifetime& life, ts::commands& later) {
        if (life.left <= 0) { later.destroy(self); }
    };

    // "physics" shares nothing with the other three, so it runs beside them.
    frame.add("spawn", spawn);
    frame.add("physics", ts::multiplex(gravity, drag, move, bounce));
    frame.add("age", age);
    frame.add("reap", reap);
}

} // namespace particles
