// Flocking with a spatial grid. One system fills the grid, a resource; the next only reads it, so
// the schedule splits that one across threads. The program checks what it claims.
#include "boids/grid.hpp"
#include "support/random.hpp"

#include <tessera/schedule.hpp>

#include <fmt/format.h>

#include <vector>

namespace ts = tessera;
using boids::grid;
using boids::sky_width;
using boids::vec2;

namespace {

struct position : vec2 {};
struct velocity : vec2 {};

constexpr int flock_size = 1000;
constexpr int frames = 60;
constexpr float speed = 0.1F; // a frame

void fill_grid(ts::query<const position, const velocity>& flock, ts::resource<grid> sky) {
    sky->clear();
    flock.each([&](const position& place, const velocity& motion) { sky->insert(place, motion); });
}

void steer(const position& place, velocity& motion, ts::resource<const grid> sky) {
    vec2 centre;
    vec2 heading;
    vec2 crowding;
    float seen = 0;
    sky->each_in_sight(place, [&](vec2 offset, vec2 other_motion) {
        centre += offset;
        heading += other_motion;
        if (offset.length_squared() < 0.1F) { crowding += offset; }
        ++seen;
    });
    const vec2 wish = motion + (centre * 0.01F + heading * 0.5F) * (1 / seen) - crowding * 0.05F;
    if (wish.length() > 0) { motion = {wish * (speed / wish.length())}; }
}

void fly(position& place, const velocity& motion) {
    const auto wrap = [](float at) { return std::fmod(at + sky_width, sky_width); };
    place = {{wrap(place.x + motion.x), wrap(place.y + motion.y)}};
}

void release_flock(ts::world& world) {
    example::random dice{1};
    for (int i = 0; i < flock_size; ++i) {
        const vec2 place{dice.between(0, sky_width), dice.between(0, sky_width)};
        const float angle = dice.between(0, 6.2832F);
        world.create(position{place}, velocity{vec2{std::cos(angle), std::sin(angle)} * speed});
    }
    world.set_resource(grid{});
}

/// What the checks need to know of a world.
struct survey {
    std::vector<vec2> places;
    std::size_t sightings = 0; ///< according to the grid
    float agreement = 0;       ///< the mean cosine between the headings of neighbours
};

survey survey_of(ts::world& world) {
    ts::query<const position, const velocity> flock{world};
    grid sky;
    for (auto [boid, place, motion] : flock) { sky.insert(place, motion); }
    survey found;
    flock.each([&](const position& place, const velocity& motion) {
        found.places.push_back(place);
        sky.each_in_sight(place, [&](vec2 offset, vec2 other) {
            ++found.sightings;
            if (offset != vec2{}) { found.agreement += motion.x * other.x + motion.y * other.y; }
        });
    });
    found.agreement /= speed * speed * static_cast<float>(found.sightings - flock_size);
    return found;
}

survey simulate(int frame_count, unsigned threads) {
    ts::world world;
    release_flock(world);

    ts::schedule frame{world};
    frame.add("fill grid", fill_grid);
    frame.add("steer", steer);
    frame.add("fly", fly);

    ts::thread_pool pool{threads};
    for (int i = 0; i < frame_count; ++i) { frame.run(pool); }
    return survey_of(world);
}

std::size_t sightings_among_all_pairs(const std::vector<vec2>& places) {
    std::size_t sightings = 0;
    for (const vec2 from : places) {
        for (const vec2 to : places) {
            if (boids::offset_between(from, to).length_squared() < 1) { ++sightings; }
        }
    }
    return sightings;
}

} // namespace

int main() {
    const survey before = simulate(0, 1);
    const survey after = simulate(frames, 4);

    fmt::print("{} boids, {} frames\n", flock_size, frames);
    fmt::print("they start in disorder: {}\n", std::abs(before.agreement) < 0.1F);
    fmt::print("they end in flocks: {}\n", after.agreement > 0.8F);
    fmt::print("the grid finds what a search of all pairs finds: {}\n",
               after.sightings == sightings_among_all_pairs(after.places));
    fmt::print("one thread and four agree exactly: {}\n",
               simulate(frames, 1).places == after.places);
}
