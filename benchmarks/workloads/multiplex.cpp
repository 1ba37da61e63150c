// Six light jobs in one pass, against six passes over plain arrays.
#include "contenders/populations.hpp"
#include "harness/table.hpp"

#include <tessera/schedule.hpp>

#include <cmath>

namespace bench::multiplex_rows {
namespace {

constexpr auto gravity = [](velocity& speed) { speed.y -= 0.1F; };
constexpr auto wind = [](velocity& speed) {
    speed.x += 0.03F;
    speed.z += 0.01F;
};
constexpr auto drag = [](velocity& speed) {
    speed = {speed.x * 0.99F, speed.y * 0.99F, speed.z * 0.99F};
};
constexpr auto integrate = [](position& place, const velocity& speed) {
    place = {place.x + speed.x * 0.5F, place.y + speed.y * 0.5F, place.z + speed.z * 0.5F};
};
constexpr auto spring = [](const position& place, velocity& speed) {
    speed = {speed.x - place.x * 0.01F, speed.y - place.y * 0.01F, speed.z - place.z * 0.01F};
};
constexpr auto scroll = [](position& place) { place.x -= 0.25F; };

/// Replays one entity of each key.
void expect_simulated(result_check& result, std::size_t size, const auto& position_of) {
    std::vector<position> wanted;
    for (std::size_t i = 0; i == 0 || key_at(i) != 0; ++i) {
        position place = position_at(i);
        velocity speed = velocity::from_key(key_at(i));
        for (std::size_t run = 0; run < result.runs(); ++run) {
            gravity(speed);
            wind(speed);
            drag(speed);
            integrate(place, speed);
            spring(place, speed);
            scroll(place);
        }
        wanted.push_back(place);
    }
    const auto in_place = [&](std::size_t i) {
        const position want = wanted[i % wanted.size()];
        const position found = position_of(i);
        return std::abs(found.x - want.x) + std::abs(found.y - want.y) +
                   std::abs(found.z - want.z) <
               0.01F;
    };
    result.expect_equal(count_indexes(size, in_place), size, "the number of entities in place");
}

enum class sharing { multiplexed, fused, none };

template <sharing How>
struct tessera_jobs : tessera_population<plain_shape> {
    ts::schedule frame{world, {.fuse = How == sharing::fused}};

    explicit tessera_jobs(std::size_t size) : tessera_population(size) {
        if constexpr (How == sharing::multiplexed) {
            frame.add("physics", ts::multiplex(gravity, wind, drag, integrate, spring, scroll));
        } else {
            frame.add("gravity", gravity);
            frame.add("wind", wind);
            frame.add("drag", drag);
            frame.add("integrate", integrate);
            frame.add("spring", spring);
            frame.add("scroll", scroll);
        }
    }

    void run() { frame.run(); }
    void check(result_check& result) {
        expect_simulated(result, handles.size(), [&](std::size_t i) { return position_of(i); });
    }
};

struct array_passes : array_population<plain_shape> {
    using array_population::array_population;

    void run() {
        position* const places = positions.data();
        velocity* const speeds = payloads.data();
        const std::size_t size = positions.size();
        for (std::size_t i = 0; i < size; ++i) { gravity(speeds[i]); }
        for (std::size_t i = 0; i < size; ++i) { wind(speeds[i]); }
        for (std::size_t i = 0; i < size; ++i) { drag(speeds[i]); }
        for (std::size_t i = 0; i < size; ++i) { integrate(places[i], speeds[i]); }
        for (std::size_t i = 0; i < size; ++i) { spring(places[i], speeds[i]); }
        for (std::size_t i = 0; i < size; ++i) { scroll(places[i]); }
    }

    void check(result_check& result) {
        expect_simulated(result, positions.size(), [&](std::size_t i) { return positions[i]; });
    }
};

row six_jobs(std::size_t size, double target) {
    return {.name = "multiplex/six_jobs/" + format_count(size),
            .size = size,
            .target = target,
            .ours = contender_of<tessera_jobs<sharing::multiplexed>>(),
            .baseline = contender_of<array_passes>("six plain passes"),
            .peers = {contender_of<tessera_jobs<sharing::fused>>("fused"),
                      contender_of<tessera_jobs<sharing::none>>("six systems")}};
}

const add_rows rows{six_jobs(10'000, 1.05), six_jobs(4'000'000, 0.5)};

} // namespace
} // namespace bench::multiplex_rows
