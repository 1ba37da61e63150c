// The bodies of typed_changes.hpp.
#pragma once

#include <tessera/world/detail/typed_changes.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY const edge& add_edge(world_state& state, archetype& source,
                                              const change_key& key) {
    lease<component_id> ids{state.spare_ids};
    for (std::size_t i = 0; i < key.count; ++i) { ids.push_back(id_of(state, *key.types[i])); }
    const id_span all = ids.view();
    return state.archetypes.add_keyed_edge(source, key.adds ? all : id_span{},
                                           key.adds ? id_span{} : all, &key, key.hash);
}

TESSERA_DETAIL_BODY entity create_keyed(world_state& state, const change_key& key,
                                        value_list values) {
    require_unlocked(state, "created an entity");
    return create_entity(state, edge_for(state, state.archetypes.root(), key), values);
}

TESSERA_DETAIL_BODY void change_keyed(world_state& state, entity handle, const change_key& key,
                                      value_list values) {
    archetype& source = source_of(state, handle, key.adds ? "add" : "remove");
    change_entity(state, handle, edge_for(state, source, key), values);
}

/// Tells the sole observer of a removal, and then makes it.
TESSERA_DETAIL_NOINLINE const edge& remove_heard(world_state& state, entity handle, location from,
                                                 const edge& path, const change_key& key,
                                                 observer& sole) {
    prepare_change(state, from, path); // fail before anyone is told
    departure scope{state};
    tell(state, sole, handle);
    if (state.observers.has_waiting) [[unlikely]] { announce_arrivals(state); }
    from = state.locate(handle);
    archetype& source = *from.home->owner;
    const edge& taken = &source == path.source ? path : edge_for(state, source, key);
    move_entity(state, handle, from, taken);
    scope.finish();
    return taken;
}

TESSERA_DETAIL_BODY quick_move move_quickly(world_state& state, entity handle,
                                            const change_key& key) {
    const location from = state.locate(handle);
    if (from.home == nullptr || !state.is_free()) [[unlikely]] { return {}; }
    const edge& path = edge_for(state, *from.home->owner, key);
    if (!path.only_moves) [[unlikely]] { return {}; }
    observer* sole = nullptr;
    if (is_heard(state, path)) [[unlikely]] {
        sole = key.adds ? sole_observer(state, path.added, event_added)
                        : sole_observer(state, path.removed, event_removing);
        if (sole == nullptr || path.removed.size() > 1) { return {}; }
        if (!key.adds) { return {&remove_heard(state, handle, from, path, key, *sole)}; }
    }
    move_entity(state, handle, from, path);
    return {&path, sole};
}

} // namespace tessera::detail
