// Structural changes to one entity, with their types erased. They serve every case; the typed forms
// take a shorter way where they can.
#pragma once

#include <tessera/world/detail/announce.hpp>

namespace tessera {

/// A component by id, and a value of its type to move from. A tag needs no value.
struct component_value {
    component_id id = no_component; ///< which component
    void* value = nullptr;          ///< the caller still destroys it
};

namespace detail {

/// `path` starts at the root archetype.
TESSERA_DETAIL_NOINLINE entity create_entity(world_state& state, const edge& path,
                                             value_list values) {
    expect_arrivals(state, path, {}, 1);
    entity created;
    {
        const scoped_world_lock changing{state, lock_changing};
        created = create_row(state, path, values);
    }
    ++state.revision;
    note_arrivals(state, path, {}, {&created, 1});
    settle(state);
    return created;
}

/// Tells the observers of what `path` removes. Returns the edge that is then left to take.
TESSERA_DETAIL_NOINLINE const edge& begin_removal(world_state& state, entity handle,
                                                  const edge& path) {
    prepare_change(state, state.locate(handle), path); // fail before anyone is told
    announce_removal(state, path.removed, {&handle, 1});
    archetype& source = *state.locate(handle).home->owner;
    return &source == path.source ? path
                                  : state.archetypes.edge_from(source, path.added, path.removed);
}

/// Takes an edge whose removals have been told, and queues what it adds.
TESSERA_DETAIL_NOINLINE void change_announced(world_state& state, entity handle, const edge& path,
                                              value_list values) {
    observer_table& table = state.observers;
    const bool may_be_late = table.departure_depth != 0 && state.is(lock_observing);
    for (const component_id id : may_be_late ? path.added : id_span{}) {
        if (!state.has(handle, id)) { table.added_late.push_back({id, handle}); }
    }
    expect_arrivals(state, path, state.locate(handle), 1);
    note_arrivals(state, path, state.locate(handle), {&handle, 1});
    scope_guard undo{[&] {
        for_each_arrival_queue(state, path, state.locate(handle),
                               [](buffer<entity>& queue) { queue.pop_back(); });
    }};
    const scoped_world_lock changing{state, lock_changing};
    change_row(state, handle, path, values);
    undo.dismiss();
    ++state.revision;
    for (const component_id id : path.added) { // adding overrules a removal that was put off
        if (channel* const each = table.find(id)) { each->postponed.erase(handle); }
    }
}

/// `wanted` starts at the living entity's archetype.
TESSERA_DETAIL_NOINLINE void change_entity(world_state& state, entity handle, const edge& wanted,
                                           value_list values) {
    if (!state.has_observers()) {
        const scoped_world_lock changing{state, lock_changing};
        change_row(state, handle, wanted, values);
    } else if (wanted.removed.empty()) {
        change_announced(state, handle, wanted, values);
    } else if (state.is(lock_observing)) {
        for (const component_id id : wanted.removed) { postpone_removal(state, id, {&handle, 1}); }
        change_announced(state, handle,
                         state.archetypes.edge_from(*wanted.source, wanted.added, {}), values);
    } else {
        departure scope{state};
        change_announced(state, handle, begin_removal(state, handle, wanted), values);
        scope.finish();
    }
    settle(state);
}

/// Whether an observer or a hook may care that this row is destroyed.
[[nodiscard]] inline bool is_observed(location at) noexcept {
    bool found = at.home->owner->observed;
    for (const column& guest : at.home->guests) {
        found = found || (guest.marks->component->observed && guest.is_present(at.row));
    }
    return found;
}

TESSERA_DETAIL_NOINLINE bool destroy_entity(world_state& state, entity handle) {
    const location at = state.locate(handle);
    if (at.home == nullptr) { return false; }
    require_unlocked(state, "destroyed", handle);
    const entity_span doomed{&handle, 1};
    if (state.is(lock_observing)) {
        postpone_removal(state, entity_column_id, doomed);
        return true;
    }
    if (state.observers.has_waiting || is_observed(at)) {
        prepare_departure(state, at, nullptr); // fail before anyone is told
        destroy_announced(state, doomed, [&] { erase(state, doomed); });
    } else {
        erase(state, doomed);
    }
    settle(state);
    return true;
}

/// The archetype of an entity that is about to change.
inline archetype& source_of(const world_state& state, entity handle, const char* call) {
    const location at = state.locate(handle);
    if (at.home == nullptr) { refuse_dead(call, handle); }
    require_unlocked(state, "changed the components of", handle);
    return *at.home->owner;
}

[[noreturn]] TESSERA_DETAIL_COLD void refuse_repeat(const world_state& state, component_id id) {
    fail({"one call names ", state.components[id].type->name, " twice"},
         "Name each component once.");
}

inline void require_distinct(const world_state& state, id_span ids) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
        require_known(state, ids[i]);
        for (const component_id earlier : ids.first(i)) {
            if (earlier == ids[i]) { refuse_repeat(state, earlier); }
        }
    }
}

[[noreturn]] TESSERA_DETAIL_COLD void refuse_link_part(const component_type& type) {
    fail({type.name, " was given as a component, but it is one half of a link"},
         "Make links with relate or set_parent. To copy an entity by id, skip the components whose "
         "info_of has is_link set.");
}

inline const component_type& checked_type(const world_state& state, component_value given) {
    require_known(state, given.id);
    const component_type& type = *state.components[given.id].type;
    if (type.annex != nullptr) { refuse_link_part(type); }
    if (type.size != 0 && given.value == nullptr) {
        fail({"no value was given for ", type.name},
             "Point `value` at one: only a tag needs none.");
    }
    return type;
}

/// Takes values given by id out of harm's way, since they may live in rows that are about to move.
class staged_values : pinned {
public:
    explicit staged_values(world_state& state) noexcept
        : state_{state}, ids_{state.spare_ids}, values_{state.spare_values},
          bytes_{state.spare_bytes} {}
    ~staged_values() {
        for (std::size_t i = 0; i < values_.size(); ++i) { destroy_values(type_at(i), values_[i]); }
    }

    TESSERA_DETAIL_NOINLINE void take(std::span<const component_value> given) {
        std::size_t room = 0;
        for (const component_value each : given) {
            const component_type& type = checked_type(state_, each);
            ids_.push_back(each.id);
            room += type.size + type.alignment;
        }
        require_distinct(state_, ids());
        values_.make_room(given.size());
        std::byte* next = bytes_.extend(room);
        for (std::size_t i = 0; i < given.size(); ++i) {
            next += (0 - reinterpret_cast<std::uintptr_t>(next)) & (type_at(i).alignment - 1);
            move_value(type_at(i), next, given[i].value);
            values_.push_back(next);
            next += type_at(i).size;
        }
    }

    [[nodiscard]] id_span ids() const noexcept { return ids_.view(); }
    [[nodiscard]] value_list values() const noexcept { return values_.data(); }

private:
    [[nodiscard]] const component_type& type_at(std::size_t i) const noexcept {
        return *state_.components[ids_[i]].type;
    }

    world_state& state_;
    lease<component_id> ids_;
    lease<void*> values_;
    lease<std::byte> bytes_;
};

/// `switched` is the entity column to switch the whole entity.
TESSERA_DETAIL_INLINE void enable_entity(world_state& state, entity handle, location at,
                                         column& switched, bool enabled) {
    require_unfrozen(state, "enabled or disabled", handle);
    set_enabled(state, at, switched, enabled);
    settle(state);
}

} // namespace detail
} // namespace tessera
