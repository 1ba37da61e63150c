// The simulation: a turning galaxy of dust, stars and flaring rings, with two jets of sparks.
#pragma once

#include <tessera/core.hpp>
#include <tessera/mirror.hpp>
#include <tessera/schedule.hpp>

#include <cmath>
#include <numbers>
#include <random>

namespace sprites {

namespace ts = tessera;

/// Changes for every sprite in every frame.
struct position {
    float x, y;
};
/// Changes now and then.
struct colour {
    std::uint8_t red, green, blue, alpha;
};
/// Never changes. The shader gets the size alone.
struct body {
    float size;
    float mass;
};

struct orbit {
    float radius, angle, speed;
};
struct flare {
    colour at_rest;
};
struct spark {
    float dx, dy;
    int frames_left;
};

/// One render batch, and one shape, each.
inline constexpr ts::render_id dust{0}, stars{1}, rings{2}, sparks{3};

class galaxy {
public:
    galaxy(ts::world& world, ts::schedule& frame, int count) {
        const int spark_count = count / 100;
        for (int i = 0; i < spark_count; ++i) { emit(world, 1 + i % spark_life); }
        for (int i = spark_count; i < count; ++i) { add_star(world, i, count); }

        frame.add("orbit", [](orbit& path, position& at) {
            path.angle += path.speed;
            const float x = path.radius * std::cos(path.angle);
            const float y = path.radius * std::sin(path.angle) * 0.52F;
            at = {0.96F * x - 0.26F * y + 0.12F, 0.26F * x + 0.96F * y - 0.06F};
        });
        frame.add("flare", [](ts::entity star, flare own, colour& shown, ts::frame_clock clock) {
            const auto phase = static_cast<float>(star.index() + clock.tick()) * 0.1F;
            shown = own.at_rest;
            shown.alpha = static_cast<std::uint8_t>(150 + 100 * std::sin(phase));
        });
        frame.add("sparks", [this](ts::entity own, spark& flight, position& at, colour& shown,
                                   ts::commands& later) {
            at = {at.x + flight.dx, at.y + flight.dy};
            shown.alpha = static_cast<std::uint8_t>(--flight.frames_left * 255 / spark_life);
            if (flight.frames_left == 0) {
                later.destroy(own);
                emit(later, spark_life);
            }
        });
    }

private:
    static constexpr int spark_life = 60;

    float uniform() { return static_cast<float>(random_() % 10'000) / 10'000; }
    float bell() { return uniform() + uniform() + uniform() - 1.5F; }

    /// `target` is the world or its commands.
    void emit(auto& target, int life) {
        const float speed = (random_() % 2 == 0 ? 0.013F : -0.013F) * (0.4F + 0.6F * uniform());
        const float dx = -0.26F * speed + 0.0008F * bell();
        const auto age = static_cast<float>(spark_life - life);
        target.create(sparks, spark{dx, speed, life},
                      position{0.12F + dx * age, speed * age - 0.06F}, colour{120, 255, 225, 255},
                      body{0.008F, 0});
    }

    void add_star(ts::world& world, int number, int count) {
        const float radius = 0.002F + 1.6F * uniform() * (0.3F + 0.7F * uniform());
        const float arm = static_cast<float>(random_() % 3) * 2 * std::numbers::pi_v<float> / 3;
        const orbit path{radius, arm - 3.6F * radius + bell() * (0.42F + 0.2F / radius), 0.003F};
        const auto blend = [&](float core, float rim) {
            return static_cast<std::uint8_t>(std::lerp(core, rim, std::fmin(radius, 1.0F)));
        };
        if (number < count / 10 * 9) {
            const colour tint{blend(255, 70), blend(150, 120), blend(70, 255), blend(8, 85)};
            world.create(dust, path, position{}, tint, body{0.005F + 0.005F * uniform(), 1});
        } else if (number % 100 != 0) {
            const colour tint{255, blend(225, 190), blend(170, 255), blend(20, 190)};
            world.create(stars, path, position{}, tint, body{0.004F + 0.008F * uniform(), 5});
        } else {
            const colour tint{255, 90, 170, 255};
            world.create(rings, path, position{}, tint, body{0.018F, 20}, flare{tint});
        }
    }

    std::mt19937 random_{7};
};

} // namespace sprites
