// Destroying every entity of a world, in random order.
#pragma once

#include "contenders/populations.hpp"

#include <optional>

namespace bench {

/// Starts each run from a full population whose handles are shuffled.
template <class Population>
struct starts_full {
    std::vector<std::uint32_t> order;
    std::optional<Population> doomed;

    explicit starts_full(std::size_t size) : order{shuffled_indexes(size)} {}

    void prepare() {
        doomed.emplace(order.size());
        const auto in_order = doomed->handles;
        for (std::size_t i = 0; i < order.size(); ++i) { doomed->handles[i] = in_order[order[i]]; }
    }

    void expect_all_dead(result_check& result, const auto& is_alive) {
        result.expect_equal(doomed->alive(), 0, "the number of entities");
        result.expect(std::none_of(doomed->handles.begin(), doomed->handles.end(), is_alive),
                      "every handle is dead");
    }
};

template <class Shape>
struct tessera_destroy : starts_full<tessera_population<Shape>> {
    using starts_full<tessera_population<Shape>>::starts_full;

    void run() {
        ts::world& world = this->doomed->world;
        for (const ts::entity entity : this->doomed->handles) { world.destroy(entity); }
    }

    void check(result_check& result) {
        ts::world& world = this->doomed->world;
        this->expect_all_dead(result, [&](ts::entity entity) { return world.alive(entity); });
        result.expect(ts::query<const position>{world}.count() == 0, "no position is left");
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle, class Shape>
struct entt_destroy : starts_full<entt_population<Handle, Shape>> {
    using starts_full<entt_population<Handle, Shape>>::starts_full;

    void run() {
        auto& registry = this->doomed->registry;
        for (const Handle entity : this->doomed->handles) { registry.destroy(entity); }
    }

    void check(result_check& result) {
        auto& registry = this->doomed->registry;
        this->expect_all_dead(result, [&](Handle entity) { return registry.valid(entity); });
        result.expect(this->doomed->template pool<position>().empty(), "no position is left");
    }
};

#endif

template <class Shape>
[[nodiscard]] row destroy_row(const std::string& name) {
    return {.name = name,
            .target = 0.5,
            .ours = contender_of<tessera_destroy<Shape>>(),
            .baseline = TESSERA_BENCH_ENTT("EnTT", entt_destroy, Shape)};
}

} // namespace bench
