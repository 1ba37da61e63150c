// The same entities in each library: a position and a payload, both made from the entity's index.
#pragma once

#include "contenders/components.hpp"
#include "contenders/entt.hpp"

#include <tessera/core.hpp>

namespace bench {

namespace ts = tessera;

/// What a variant of a workload is made of. A derived shape may hide `decorate` to give the
/// entities further components.
template <class Payload>
struct shape {
    using payload = Payload;

    static void decorate(auto& /*world*/, const auto& /*handles*/) {}
};

using plain_shape = shape<velocity>;
using wide_shape = shape<wide_payload>;
using string_shape = shape<string_payload>;

/// Expects that each entity of a population still has the values it was made with.
void expect_intact(result_check& result, auto& population) {
    const std::size_t size = population.handles.size();
    const auto intact = [&](std::size_t i) {
        return population.position_of(i).x == position_at(i).x &&
               population.payload_of(i).key() == key_at(i);
    };
    result.expect_equal(count_indexes(size, intact), size, "the number of intact entities");
}

/// Expects the values, and the count, of entities that were all made from one key.
void expect_uniform(result_check& result, auto& population, int key) {
    const std::size_t size = population.handles.size();
    const auto as_made = [&](std::size_t i) {
        return population.position_of(i).x == static_cast<float>(key) &&
               population.payload_of(i).key() == key;
    };
    result.expect_equal(count_indexes(size, as_made), size, "the number of entities as made");
    result.expect_equal(population.alive(), size, "the number of entities");
}

/// Selects the constructor that leaves a population with room for handles but no entities.
struct unfilled {};

template <class Shape>
struct tessera_population {
    using payload = typename Shape::payload;

    ts::world world;
    std::vector<ts::entity> handles;

    tessera_population(std::size_t size, unfilled) : handles(size) {}

    explicit tessera_population(std::size_t size) : handles(size) {
        fill();
        Shape::decorate(world, handles);
    }

    void fill() {
        std::size_t index = 0;
        for (ts::entity& handle : handles) {
            handle = world.create(position_at(index), payload::from_key(key_at(index)));
            ++index;
        }
    }

    [[nodiscard]] std::size_t alive() const { return world.size(); }
    const position& position_of(std::size_t i) { return world.get<const position>(handles[i]); }
    const payload& payload_of(std::size_t i) { return world.get<const payload>(handles[i]); }
};

template <class Shape>
struct array_population {
    using payload = typename Shape::payload;

    std::vector<position> positions;
    std::vector<payload> payloads;

    explicit array_population(std::size_t size) {
        positions.reserve(size);
        payloads.reserve(size);
        for (std::size_t index = 0; index < size; ++index) {
            positions.push_back(position_at(index));
            payloads.push_back(payload::from_key(key_at(index)));
        }
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle, class Shape>
struct entt_population {
    using payload = typename Shape::payload;

    entt::basic_registry<Handle> registry;
    std::vector<Handle> handles;

    entt_population(std::size_t size, unfilled) : handles(size) {}

    explicit entt_population(std::size_t size) : handles(size) {
        fill<by_pool>();
        Shape::decorate(registry, handles);
    }

    template <class Idiom>
    void fill() {
        auto&& positions = Idiom::template pool<position>(registry);
        auto&& payloads = Idiom::template pool<payload>(registry);
        std::size_t index = 0;
        for (Handle& handle : handles) {
            handle = registry.create();
            positions.emplace(handle, position_at(index));
            payloads.emplace(handle, payload::from_key(key_at(index)));
            ++index;
        }
    }

    template <class T>
    [[nodiscard]] auto& pool() {
        return registry.template storage<T>();
    }

    [[nodiscard]] std::size_t alive() { return pool<Handle>().free_list(); }
    const position& position_of(std::size_t i) { return pool<position>().get(handles[i]); }
    const payload& payload_of(std::size_t i) { return pool<payload>().get(handles[i]); }
};

#endif

} // namespace bench
