// Each answer to churn: archetype moves, commands, sparse storage, bulk changes and enable bits.
#include "contenders/add_remove.hpp"
#include "contenders/tags.hpp"

namespace bench::add_remove_rows {
namespace {

struct sparse_health {
    int points;
};

} // namespace
} // namespace bench::add_remove_rows

template <>
struct tessera::component_traits<bench::add_remove_rows::sparse_health> {
    static constexpr auto storage = tessera::storage::sparse;
};

namespace bench::add_remove_rows {
namespace {

/// Four tags in every combination. They leave EnTT's pools as they are, so that side has none.
struct over_16_archetypes : plain_shape {
    using plain_shape::decorate;

    static void decorate(ts::world& world, const std::vector<ts::entity>& handles) {
        for (std::size_t i = 0; i < handles.size(); ++i) { add_tags<4>(world, handles[i], i); }
    }
};

/// One more entity has health but does not match, so that no side may simply drop every health.
struct tessera_all_matched : tessera_add_remove<plain_shape> {
    using tessera_add_remove::tessera_add_remove;

    ts::entity bystander = world.create(position{}, health{1});
    ts::query<const position, const velocity> matched{world};

    void apply() { matched.add_all(health{full_health}); }
    void undo() { matched.remove_all<health>(); }
    bool bystander_is_spared() { return world.has<health>(bystander); }
};

template <class Halves>
struct spares_bystander : round_trip<Halves> {
    explicit spares_bystander(std::size_t size) : round_trip<Halves>(size - 1) {}

    void check(result_check& result) {
        round_trip<Halves>::check(result);
        result.expect(this->bystander_is_spared(), "an entity that does not match is spared");
    }
};

struct tessera_disable : tessera_population<plain_shape> {
    using tessera_population::tessera_population;

    void apply() {
        for (const ts::entity entity : handles) { world.enable<velocity>(entity, false); }
    }

    void undo() {
        for (const ts::entity entity : handles) { world.enable<velocity>(entity, true); }
    }

    std::size_t applied() {
        std::size_t visited = 0;
        ts::query<const velocity>{world}.each([&](const velocity&) { ++visited; });
        return handles.size() - visited;
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle>
struct entt_all_matched_halves : entt_add_remove_halves<Handle, plain_shape> {
    Handle bystander = this->registry.create();

    explicit entt_all_matched_halves(std::size_t size)
        : entt_add_remove_halves<Handle, plain_shape>(size) {
        this->registry.template emplace<position>(bystander);
        this->registry.template emplace<health>(bystander, 1);
    }

    void apply() {
        const auto matched = this->registry.template view<position, velocity>();
        this->template pool<health>().insert(matched.begin(), matched.end(), health{full_health});
    }

    void undo() {
        const auto matched = this->registry.template view<position, velocity>();
        this->template pool<health>().remove(matched.begin(), matched.end());
    }

    bool bystander_is_spared() { return this->template pool<health>().contains(bystander); }
};

template <class Handle>
using entt_all_matched = spares_bystander<entt_all_matched_halves<Handle>>;

/// EnTT disables with a tag that views exclude.
template <class Handle>
struct entt_disable_halves : entt_population<Handle, plain_shape> {
    using entt_population<Handle, plain_shape>::entt_population;
    using disabled = tag<0>;

    void apply() {
        auto& tags = this->template pool<disabled>();
        for (const Handle entity : this->handles) { tags.emplace(entity); }
    }

    void undo() {
        auto& tags = this->template pool<disabled>();
        for (const Handle entity : this->handles) { tags.remove(entity); }
    }

    std::size_t applied() { return this->template pool<disabled>().size(); }
};

template <class Handle>
using entt_disable = round_trip<entt_disable_halves<Handle>>;

#endif

template <class Shape>
row immediate_row(const std::string& name) {
    return add_remove_row<tessera_add_remove<Shape>, Shape>(name, 2.0);
}

using tessera_sparse = tessera_add_remove<plain_shape, sparse_health, in_random_order>;

template <class Shape, class Order>
row commands_row(const std::string& name) {
    return add_remove_row<tessera_commands<Shape, Order>, Shape, Order>(name, 2.0);
}

row sparse_row(const std::string& name, double target, std::size_t size) {
    row made = add_remove_row<tessera_sparse, plain_shape, in_random_order>(name, target);
    made.size = size;
    return made;
}

const add_rows rows{
    immediate_row<plain_shape>("add_remove/immediate"),
    immediate_row<wide_shape>("add_remove/immediate/wide"),
    immediate_row<string_shape>("add_remove/immediate/string"),
    commands_row<plain_shape, in_order>("add_remove/commands"),
    commands_row<plain_shape, in_random_order>("add_remove/commands/shuffled"),
    commands_row<over_16_archetypes, in_random_order>("add_remove/commands/shuffled_16_archetypes"),
    sparse_row("add_remove/sparse_random", 1.0, 100'000),
    sparse_row("add_remove/sparse_random/1M", 1.5, 1'000'000),
    {.name = "add_remove/all_matched",
     .target = 0.15,
     .ours = contender_of<spares_bystander<tessera_all_matched>>(),
     .baseline = TESSERA_BENCH_ENTT("EnTT", entt_all_matched)},
    {.name = "add_remove/disable_enable",
     .target = 0.4,
     .ours = contender_of<round_trip<tessera_disable>>(),
     .baseline = TESSERA_BENCH_ENTT("EnTT", entt_disable)},
};

} // namespace
} // namespace bench::add_remove_rows
