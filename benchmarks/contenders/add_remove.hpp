// Giving every entity a component, then taking it from every entity.
#pragma once

#include "contenders/populations.hpp"

namespace bench {

constexpr int full_health = 100;

/// Makes a workload of a type with `apply()`, `undo()` and `applied()`, the number of entities
/// that show the change. A run leaves no trace, so the check looks between the halves of one more.
template <class Halves>
struct round_trip : Halves {
    explicit round_trip(std::size_t size) : Halves(size) {}

    void run() {
        this->apply();
        this->undo();
    }

    void check(result_check& result) {
        result.expect_equal(this->applied(), 0, "the number still changed after the runs");
        this->apply();
        result.expect_equal(this->applied(), this->handles.size(), "the number changed");
        this->undo();
        result.expect_equal(this->applied(), 0, "the number still changed");
        expect_intact(result, *this);
    }
};

struct in_order {
    static auto arrange(const auto& handles) { return handles; }
};

struct in_random_order {
    static auto arrange(const auto& handles) { return shuffled(handles); }
};

template <class Shape, class Added = health, class Order = in_order>
struct tessera_add_remove : tessera_population<Shape> {
    using tessera_population<Shape>::tessera_population;

    std::vector<ts::entity> order = Order::arrange(this->handles);

    void apply() {
        for (const ts::entity entity : order) { this->world.add(entity, Added{full_health}); }
    }

    void undo() {
        for (const ts::entity entity : order) { this->world.template remove<Added>(entity); }
    }

    std::size_t applied() {
        return count_indexes(order.size(), [&](std::size_t i) {
            const Added* found = this->world.template try_get<const Added>(order[i]);
            return found != nullptr && found->points == full_health;
        });
    }
};

template <class Shape, class Order = in_order>
struct tessera_commands : tessera_add_remove<Shape, health, Order> {
    using tessera_add_remove<Shape, health, Order>::tessera_add_remove;

    ts::commands later{this->world};

    void apply() {
        for (const ts::entity entity : this->order) { later.add(entity, health{full_health}); }
        later.apply();
    }

    void undo() {
        for (const ts::entity entity : this->order) { later.remove<health>(entity); }
        later.apply();
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle, class Shape, class Idiom = by_pool, class Order = in_order>
struct entt_add_remove_halves : entt_population<Handle, Shape> {
    using entt_population<Handle, Shape>::entt_population;

    std::vector<Handle> order = Order::arrange(this->handles);

    void apply() {
        auto&& healths = Idiom::template pool<health>(this->registry);
        for (const Handle entity : order) { healths.emplace(entity, health{full_health}); }
    }

    void undo() {
        auto&& healths = Idiom::template pool<health>(this->registry);
        for (const Handle entity : order) { healths.remove(entity); }
    }

    std::size_t applied() {
        return count_indexes(order.size(), [&](std::size_t i) {
            const health* found = this->registry.template try_get<health>(order[i]);
            return found != nullptr && found->points == full_health;
        });
    }
};

template <class Handle, class Shape, class Idiom, class Order>
struct entt_add_remove : round_trip<entt_add_remove_halves<Handle, Shape, Idiom, Order>> {
    using round_trip<entt_add_remove_halves<Handle, Shape, Idiom, Order>>::round_trip;
};

#endif

/// Sets one of our ways to add and remove against EnTT's immediate calls.
template <class Halves, class Shape, class Order = in_order>
[[nodiscard]] row add_remove_row(const std::string& name, double target) {
    return {
        .name = name,
        .target = target,
        .ours = contender_of<round_trip<Halves>>(),
        .baseline = TESSERA_BENCH_ENTT("EnTT", entt_add_remove, Shape, by_pool, Order),
        .peers = {TESSERA_BENCH_ENTT("EnTT registry", entt_add_remove, Shape, by_registry, Order)}};
}

} // namespace bench
