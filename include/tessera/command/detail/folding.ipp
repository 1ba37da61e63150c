// The bodies of folding.hpp.
#pragma once

#include <tessera/command/detail/folding.hpp>

namespace tessera::detail {

inline void announce_renewal(world_state& state, entity target, component_id id) {
    announce_removal(state, {&id, 1}, {&target, 1});
    if (buffer<entity>* const queue = state.observers.arrival_queue(id, event_added)) {
        queue->make_room(1);
    }
}

/// Makes the replacement that has just happened an addition.
inline void finish_renewal(world_state& state, entity target, component_id id) {
    const location at = state.locate(target);
    set_enabled(state, at, *at.find(id), true);
    at.find(id)->note(stamp_added, at.row, state.clock.now());
    if (buffer<entity>* const queue = state.observers.arrival_queue(id, event_replaced)) {
        queue->pop_back();
    }
    if (buffer<entity>* const queue = state.observers.arrival_queue(id, event_added)) {
        queue->push_back(target);
    }
}

TESSERA_DETAIL_BODY bool apply_folded(world_state& state, pending_entities& pending,
                                      slice<const command> group, buffer<net_change>& changes) {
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
            found->renews = found->renews || value == nullptr;
        });
    }

    departure scope{state};
    for (net_change& each : changes) {
        each.renews = each.renews && each.value != nullptr && !creates &&
                      !state.is(lock_observing) && state.locate(target).find(each.id) != nullptr;
        if (each.renews) { announce_renewal(state, target, each.id); }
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
    const id_span added = ids.view().first(values.size());

    const scoped_count batch{state.batches};
    if (creates) {
        const entity created = create_with_needs(state, added, values.data());
        *pending.seek(named) = created;
    } else {
        change_with_needs(state, target, added, values.data(), ids.view().subspan(added.size()));
    }
    for (const net_change& each : changes) {
        if (each.renews) { finish_renewal(state, target, each.id); }
    }
    scope.finish();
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

/// Whether a command removes a type whose hook has to finish before anything is added.
[[nodiscard]] TESSERA_DETAIL_NOINLINE bool runs_hook(const command& removal) {
    bool found = false;
    removal.kind->list(removal.payload, [&](const component_type& type, void* /*value*/) {
        found = found || type.on_remove != nullptr;
    });
    return found;
}

/// Whether a command adds a type that needs others. What it brings depends on what the entity has
/// in its turn, so it is not folded with a removal.
[[nodiscard]] TESSERA_DETAIL_NOINLINE bool brings_needs(slice<const command> additions) {
    bool found = false;
    for (const command& each : additions) {
        each.kind->list(each.payload, [&](const component_type& type, void* /*value*/) {
            found = found || type.needs != nullptr;
        });
    }
    return found;
}

TESSERA_DETAIL_BODY std::size_t foldable(slice<const command> rest) {
    std::size_t count = 0;
    bool removes = false;
    bool hooked = false;
    for (const command& each : rest) {
        const action does = each.kind->does;
        if (each.target != rest.front().target || does == action::other) { break; }
        if (does == action::add &&
            (hooked || (rest.front().kind->does == action::create && names_target(each)))) {
            break;
        }
        if (does == action::remove ? !removes && brings_needs(rest.first(count))
                                   : removes && brings_needs({&each, 1})) {
            break;
        }
        removes = removes || does == action::remove;
        hooked = hooked || (does == action::remove && runs_hook(each));
        ++count;
    }
    return larger<std::size_t>(count, 1);
}

} // namespace tessera::detail
