// Successive changes to one entity, made as one move.
#pragma once

#include <tessera/command/command_kinds.hpp>

namespace tessera::detail {

/// The net effect of some creations, additions and removals on one component.
struct net_change {
    component_id id;
    void* value;      ///< null if it ends up removed
    bool was_removed; ///< so it comes back switched on
};

/// `group` has one target, and only its first command may create that. Returns false if it is dead.
TESSERA_DETAIL_NOINLINE bool apply_folded(world_state& state, pending_entities& pending,
                                          std::span<const command> group,
                                          buffer<net_change>& changes) {
    const entity named = group.front().target;
    const bool creates = group.front().kind->does == action::create;
    const entity target = creates ? entity{} : pending.real(named);
    if (!creates && state.entities.find(target) == nullptr) { return false; }

    changes.clear();
    for (const command& each : group) {
        each.kind->list(each.payload, [&](const component_type& type, void* value) {
            const component_id id = id_of(state, type);
            net_change* found = changes.begin();
            while (found != changes.end() && found->id != id) { ++found; }
            if (found == changes.end()) { *(found = changes.extend(1)) = {id, nullptr, false}; }
            found->value = value;
            found->was_removed = found->was_removed || value == nullptr;
        });
    }

    lease<component_id> ids{state.spare_ids};
    lease<void*> values{state.spare_values};
    for (const net_change& each : changes) {
        if (each.value == nullptr) { continue; }
        resolve_references(pending, *state.components[each.id].type, each.value);
        ids.push_back(each.id);
        values.push_back(each.value);
    }
    for (const net_change& each : changes) {
        if (each.value == nullptr && !creates) { ids.push_back(each.id); }
    }
    archetype& source = creates ? state.archetypes.root() : *state.locate(target).home->owner;
    const edge& path = state.archetypes.edge_from(source, ids.view().first(values.size()),
                                                  ids.view().subspan(values.size()));

    const scoped_count batch{state.batches};
    if (creates) {
        const entity created = create_entity(state, path, values.data());
        *pending.seek(named) = created;
        return true;
    }
    change_entity(state, target, path, values.data());
    const location at = state.locate(target);
    for (const net_change& each : changes) {
        if (each.value != nullptr && each.was_removed) {
            set_enabled(state, at, *at.find(each.id), true);
        }
    }
    return true;
}

/// Whether a command gives a new entity a value that names it, so that it has to exist first.
[[nodiscard]] TESSERA_DETAIL_NOINLINE bool names_target(const command& adding) {
    bool found = false;
    adding.kind->list(adding.payload, [&](const component_type& type, void* value) {
        if (type.references == nullptr) { return; }
        type.references(type, value,
                        [&](entity& handle) { found = found || handle == adding.target; });
    });
    return found;
}

/// Whether a command removes what an observer has to hear of, even if it comes back.
[[nodiscard]] TESSERA_DETAIL_NOINLINE bool is_heard(const world_state& state,
                                                    const command& removal) {
    bool found = false;
    removal.kind->list(removal.payload, [&](const component_type& type, void* /*value*/) {
        found = found || type.on_remove != nullptr ||
                state.observers.heard(state.components.find(type), event_removing) != nullptr;
    });
    return found;
}

/// How many of `rest`, at least one, can be made as one move.
[[nodiscard]] TESSERA_DETAIL_NOINLINE std::size_t foldable(const world_state& state,
                                                           std::span<const command> rest) {
    std::size_t count = 0;
    bool heard = false;
    for (const command& each : rest) {
        const action does = each.kind->does;
        if (each.target != rest.front().target || does == action::other) { break; }
        if (does == action::add &&
            (heard || (rest.front().kind->does == action::create && names_target(each)))) {
            break;
        }
        heard = heard || (does == action::remove && is_heard(state, each));
        ++count;
    }
    return larger<std::size_t>(count, 1);
}

} // namespace tessera::detail
