// Structural changes to one entity, with their types erased. They serve every case; the typed forms
// take a shorter way where they can.
#pragma once

#include <tessera/world/changes.hpp>
#include <tessera/world/detail/announce.hpp>

namespace tessera::detail {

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

/// Whether anybody has to hear of a move along an edge that `only_moves`, or of anything before it.
[[nodiscard]] TESSERA_DETAIL_INLINE bool is_heard(const world_state& data,
                                                  const edge& path) noexcept {
    constexpr unsigned leaving = removal_observed | hooked;
    if (((path.source->observed & leaving) | (path.target->observed & addition_observed)) == 0)
        [[likely]] {
        return data.observers.has_waiting;
    }
    unsigned found = data.observers.has_waiting ? 1 : 0;
    for (const component_id id : path.added) {
        found |= data.components[id].observed & addition_observed;
    }
    for (const component_id id : path.removed) { found |= data.components[id].observed & leaving; }
    return found != 0;
}

/// Destroys a living entity whose sparse components or archetype may have somebody to tell.
TESSERA_DETAIL_NOINLINE void destroy_watched(world_state& state, entity handle, location at) {
    const archetype& type = *at.home->owner;
    const bool is_heard = (type.observed & (removal_observed | hooked)) != 0;
    observer* const sole =
        is_heard ? sole_observer(state, type.ids.view(), event_removing) : nullptr;
    bool is_simple = !state.observers.has_waiting && (!is_heard || sole != nullptr);
    const link_hooks* links = nullptr;
    for (const column& guest : at.home->guests) {
        const unsigned observed = guest.marks->component->observed & (removal_observed | hooked);
        if (observed == 0 || !guest.marks->present->mask.test(at.row)) { continue; }
        links = static_cast<const link_hooks*>(guest.type->annex);
        is_simple = is_simple && observed == hooked && links != nullptr && !links->has_dependents;
    }
    prepare_departure(state, at, nullptr); // fail before anyone is told
    const entity_span doomed{&handle, 1};
    const std::uint64_t revision = state.revision;
    departure scope{state};
    if (is_simple && sole != nullptr) { tell(state, *sole, handle); }
    if (is_simple && state.revision == revision && !state.observers.has_waiting) {
        if (links != nullptr) { links->cut_held(state, handle); }
        erase(state, doomed);
    } else {
        destroy_announced(state, doomed, [&] { erase(state, doomed); }, is_simple);
    }
    scope.finish();
}

/// Returns false if the entity was dead already.
inline bool destroy_entity(world_state& state, entity handle) {
    const entity_record* const record = state.entities.find(handle);
    if (record == nullptr) { return false; }
    const location at = state.locate(*record);
    if (!state.is_free()) [[unlikely]] {
        require_unlocked(state, "destroyed", handle);
        postpone_removal(state, entity_column_id, {&handle, 1});
        return true;
    }
    if ((at.home->owner->observed & (removal_observed | hooked)) != 0 || at.is_special() ||
        state.observers.has_waiting) [[unlikely]] {
        destroy_watched(state, handle, at);
    } else {
        const scoped_world_lock changing{state, lock_changing};
        erase_row(state, handle, at);
    }
    settle(state);
    return true;
}

/// The edge for a change by id. No other edge is in use, unless the world is locked.
[[nodiscard]] inline const edge& edge_by_id(world_state& state, archetype& source, id_span added,
                                            id_span removed) {
    if (state.is_free()) { state.archetypes.trim_edges(); }
    return state.archetypes.edge_from(source, added, removed);
}

/// Creates an entity with distinct components, whose values do not live in the world.
inline entity create_entity(world_state& state, id_span ids, value_list values) {
    return create_entity(state, edge_by_id(state, state.archetypes.root(), ids, {}), values);
}

/// Adds such components to a living entity, and removes others.
inline void change_entity(world_state& state, entity handle, id_span added, value_list values,
                          id_span removed = {}) {
    change_entity(state, handle,
                  edge_by_id(state, *state.locate(handle).home->owner, added, removed), values);
}

/// Gives a living entity a sparse component of a feature's own, and tells no observer.
inline void add_unannounced(world_state& state, entity handle, component_id id, void* value) {
    const scoped_world_lock changing{state, lock_changing};
    change_row(state, handle,
               state.archetypes.edge_from(*state.locate(handle).home->owner, {&id, 1}, {}), &value);
}
/// Takes such a component away, if the entity has it.
inline void remove_unannounced(const store& data, entity living, component_id id) noexcept {
    evict_guest(data, data.locate(living), id);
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

} // namespace tessera::detail
