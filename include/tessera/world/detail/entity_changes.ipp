// The bodies of entity_changes.hpp.
#pragma once

#include <tessera/world/detail/entity_changes.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY entity create_entity(world_state& state, const edge& path, value_list values) {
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
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): edges live in the graph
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

TESSERA_DETAIL_BODY void change_entity(world_state& state, entity handle, const edge& wanted,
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

TESSERA_DETAIL_BODY void destroy_watched(world_state& state, entity handle, location at) {
    at.home->prefetch(at.row);
    const archetype& type = *at.home->owner;
    const bool is_heard = (type.observed & (removal_observed | hooked)) != 0;
    observer* const sole =
        is_heard ? sole_observer(state, type.observed_ids(), event_removing) : nullptr;
    bool is_simple = !state.observers.has_waiting && (!is_heard || sole != nullptr);
    const link_hooks* links = nullptr;
    for (const column& sparse_column : at.home->sparse_columns) {
        const unsigned observed =
            sparse_column.metadata->component->observed & (removal_observed | hooked);
        if (observed == 0 || !sparse_column.metadata->present->mask.test(at.row)) { continue; }
        sparse_column.metadata->component->pool.prefetch_slot(handle);
        links = static_cast<const link_hooks*>(sparse_column.type->relation_info);
        is_simple = is_simple && observed == hooked && links != nullptr && !links->has_dependents;
    }
    prepare_departure(state, at, nullptr); // fail before anyone is told
    const entity_span doomed{&handle, 1};
    const std::uint64_t revision = state.revision;
    departure scope{state};
    if (is_simple && sole != nullptr) { tell(state, *sole, handle); }
    if (is_simple && state.revision == revision && !state.observers.has_waiting) {
        if (links != nullptr) { links->cut_held(state, handle); }
        const scoped_world_lock changing{state, lock_changing};
        erase_row(state, handle, at);
    } else {
        destroy_announced(state, doomed, [&] { erase(state, doomed); }, is_simple);
    }
    scope.finish();
}

TESSERA_DETAIL_COLD_BODY void refuse_repeat(const world_state& state, component_id id) {
    fail({"one call names ", state.components[id].type->name, " twice"},
         "Name each component once.");
}

TESSERA_DETAIL_BODY void require_distinct(const world_state& state, id_span ids) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
        require_known(state, ids[i]);
        for (const component_id earlier : ids.first(i)) {
            if (earlier == ids[i]) { refuse_repeat(state, earlier); }
        }
    }
}

TESSERA_DETAIL_COLD_BODY void refuse_link_part(const component_type& type) {
    fail({type.name, " was given as a component, but it is one half of a link"},
         "Make links with relate or set_parent. To copy an entity by id, skip the components whose "
         "info_of has is_link set.");
}

TESSERA_DETAIL_BODY const component_type& checked_type(const world_state& state,
                                                       component_value given) {
    require_known(state, given.id);
    const component_type& type = *state.components[given.id].type;
    if (type.relation_info != nullptr) { refuse_link_part(type); }
    if (type.size != 0 && given.value == nullptr) {
        fail({"no value was given for ", type.name},
             "Point `value` at one: only a tag needs none.");
    }
    return type;
}

TESSERA_DETAIL_BODY void staged_values::take(std::span<const component_value> given) {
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

} // namespace tessera::detail
