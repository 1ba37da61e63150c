// One pass that moves every position by its payload.
#pragma once

#include "contenders/populations.hpp"

#include <span>

namespace bench {

constexpr float time_step = 0.5F;

/// A function object, so that a debug build pays one call for each entity on every side.
struct advance {
    void operator()(position& place, const velocity& speed) const {
        place.x += speed.x * time_step;
        place.y += speed.y * time_step;
        place.z += speed.z * time_step;
    }

    /// Reads both cache lines of the payload. Reading one would use only every other set of the
    /// cache for a single long array, but all sets for chunks that start at different offsets.
    void operator()(position& place, const wide_payload& wide) const {
        place.x += static_cast<float>(wide.values[15] + wide.values[31]) * (time_step / 2);
    }
};

/// Expects that the entity at each index was advanced once in each run, or never if `skipped`.
template <class Payload>
void expect_advanced(result_check& result, std::size_t size, const auto& position_of,
                     const auto& skipped) {
    const auto runs = static_cast<float>(result.runs());
    const auto in_place = [&](std::size_t i) {
        position step{};
        if (!skipped(i)) { advance{}(step, Payload::from_key(key_at(i))); }
        const position want{position_at(i).x + step.x * runs, step.y * runs, step.z * runs};
        const position found = position_of(i);
        return found.x == want.x && found.y == want.y && found.z == want.z;
    };
    result.expect_equal(count_indexes(size, in_place), size, "the number of entities in place");
}

template <class Population>
void expect_advanced(result_check& result, Population& population) {
    expect_advanced<typename Population::payload>(
        result, population.handles.size(), [&](std::size_t i) { return population.position_of(i); },
        [](std::size_t) { return false; });
}

struct with_each {
    static void pass(auto& query) { query.each(advance{}); }
};

struct with_each_batch {
    template <class Payload>
    static void pass(ts::query<position, const Payload>& query) {
        query.each_batch([](std::span<position> places, std::span<const Payload> payloads) {
            for (std::size_t i = 0; i < places.size(); ++i) { advance{}(places[i], payloads[i]); }
        });
    }
};

struct with_range_for {
    static void pass(auto& query) {
        for (auto [entity, place, payload] : query) { advance{}(place, payload); }
    }
};

template <class Loop, class Shape>
struct tessera_iterate : tessera_population<Shape> {
    using tessera_population<Shape>::tessera_population;

    ts::query<position, const typename Shape::payload> moving{this->world};

    void run() { Loop::pass(moving); }
    void check(result_check& result) { expect_advanced(result, *this); }
};

template <class Shape, class Body = advance>
struct array_iterate : array_population<Shape> {
    using array_population<Shape>::array_population;

    void run() {
        position* const places = this->positions.data();
        const auto* const values = this->payloads.data();
        const std::size_t size = this->positions.size();
        const Body body{};
        for (std::size_t i = 0; i < size; ++i) { body(places[i], values[i]); }
    }

    void check(result_check& result) {
        expect_advanced<typename Shape::payload>(
            result, this->positions.size(), [&](std::size_t i) { return this->positions[i]; },
            [](std::size_t) { return false; });
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle, class Shape>
struct entt_iterate : entt_population<Handle, Shape> {
    using entt_population<Handle, Shape>::entt_population;
    using payload = typename Shape::payload;
    using registry_type = entt::basic_registry<Handle>;
    using owning_group =
        decltype(std::declval<registry_type&>().template group<position, payload>());

    owning_group moving = this->registry.template group<position, payload>();

    void run() { moving.each(advance{}); }
    void check(result_check& result) { expect_advanced(result, *this); }
};

#endif

} // namespace bench
