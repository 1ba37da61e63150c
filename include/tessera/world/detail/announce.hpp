// Telling observers, and finishing what they asked for.
//
// Additions are told after the call that made them, and removals before. What an observer creates
// or adds happens at once. What it removes or destroys waits until the outermost call ends, so
// every entity in a batch stays alive, with its component, for all who hear of it.
#pragma once

#include <tessera/storage/detail/row_changes.hpp>
#include <tessera/world/detail/checks.hpp>

namespace tessera::detail {

inline void publish(world_state& state, channel& to, event which, entity_span entities) {
    if (entities.empty()) { return; }
    const scoped_world_lock observing{state, lock_observing};
    to.listeners[which].publish(entities);
}

/// Visits the queues in which entities that come along `path` are to wait. `from` is where one of
/// them lives, or null for new ones.
inline void for_each_arrival_queue(world_state& state, const edge& path, location from,
                                   function_ref<void(buffer<entity>&)> visit) {
    const auto consider = [&](component_id id) {
        if (!state.components[id].observed) { return; }
        state.observers.retire_if_silent(id);
        const event which =
            from.home != nullptr && from.find(id) != nullptr ? event_replaced : event_added;
        if (channel* const heard = state.observers.heard(id, which)) {
            state.observers.has_waiting = true;
            visit(heard->waiting[which]);
        }
    };
    if (state.observers.all().empty()) { return; }
    if (from.home == nullptr) { consider(entity_column_id); }
    for (const component_id id : path.added) { consider(id); }
}

/// After this, `note_arrivals` cannot fail for `count` entities.
TESSERA_DETAIL_NOINLINE void expect_arrivals(world_state& state, const edge& path, location from,
                                             std::size_t count) {
    for_each_arrival_queue(state, path, from,
                           [&](buffer<entity>& queue) { queue.make_room(count); });
}

TESSERA_DETAIL_NOINLINE void note_arrivals(world_state& state, const edge& path, location from,
                                           entity_span entities) {
    for_each_arrival_queue(state, path, from,
                           [&](buffer<entity>& queue) { queue.append(entities); });
}

TESSERA_DETAIL_NOINLINE void announce_arrivals(world_state& state) {
    for (bool again = state.observers.has_waiting; std::exchange(again, false);) {
        for (std::size_t at = 0; at < state.observers.all().size(); ++at) {
            channel& each = *state.observers.all()[at];
            for (const event which : {event_added, event_replaced}) {
                if (each.waiting[which].empty()) { continue; }
                lease<entity> batch{state.spare_announced};
                batch.append(each.waiting[which].view());
                each.waiting[which].clear();
                publish(state, each, which, batch.view());
                again = true;
            }
        }
    }
}

/// Shows `tell` those among some living entities that have a component, as an observer.
TESSERA_DETAIL_NOINLINE void show_owners(world_state& state, component_id id, entity_span entities,
                                         function_ref<void(entity_span)> tell) {
    {
        lease<entity> batch{state.spare_announced};
        for (const entity each : entities) {
            if (state.locate(each).find(id) != nullptr) { batch.push_back(each); }
        }
        const scoped_world_lock observing{state, lock_observing};
        if (!batch.empty()) { tell(batch.view()); }
    }
    announce_arrivals(state);
}

inline void publish_removal(world_state& state, component_id id, entity_span entities) {
    state.observers.retire_if_silent(id);
    if (channel* const heard = state.observers.heard(id, event_removing)) {
        show_owners(state, id, entities,
                    [&](entity_span batch) { heard->listeners[event_removing].publish(batch); });
    }
}

/// A type's own hook comes after the subscribers, so that they cannot undo its cleaning up.
inline void run_hook(world_state& state, component_id id, entity_span entities) {
    if (const auto hook = state.components[id].type->on_remove) {
        show_owners(state, id, entities, [&](entity_span batch) { hook(*state.owner, batch); });
    }
}

/// Keeps the entities of `among` that are in `members`.
TESSERA_DETAIL_COLD void intersect(world_state& state, buffer<entity>& among, entity_span members) {
    state.entity_bits.pad_to(state.entities.records.size() / 64 + 1, 0);
    const auto word = [&](entity of) -> std::uint64_t& {
        return state.entity_bits[of.index() / 64];
    };
    for (const entity each : members) { word(each) |= bit_of(each.index()); }
    among.erase_if([&](entity each) { return (word(each) & bit_of(each.index())) == 0; });
    for (const entity each : members) { word(each) = 0; }
}

/// Tells of the components that observers gave to `losers` after those components' turn. `ids` are
/// the ones that they lose; none means all.
inline void announce_latecomers(world_state& state, entity_span losers, id_span ids = {}) {
    for (bool again = true; std::exchange(again, false);) {
        for (std::size_t at = 0; at < state.observers.all().size(); ++at) {
            channel& each = *state.observers.all()[at];
            if (each.latecomers.empty()) { continue; }
            lease<entity> late{state.spare_latecomers};
            late.append(each.latecomers.view());
            each.latecomers.clear();
            bool is_lost = ids.empty();
            for (const component_id id : ids) { is_lost = is_lost || id == each.id; }
            if (!is_lost) { continue; }
            intersect(state, late, losers);
            publish_removal(state, each.id, late.view());
            again = true;
        }
    }
}

/// Tells of those among some living, distinct entities that are about to lose components.
TESSERA_DETAIL_NOINLINE void announce_removal(world_state& state, id_span ids,
                                              entity_span entities) {
    announce_arrivals(state);
    const scoped_count removing{state.observers.departures};
    for (const component_id id : ids) {
        if (channel* const each = state.observers.find(id)) { each->latecomers.clear(); }
        publish_removal(state, id, entities);
    }
    announce_latecomers(state, entities, ids);
    for (const component_id id : ids) { run_hook(state, id, entities); }
}

/// A Shell sort, which needs neither <algorithm> nor memory.
inline void sort_by_index(std::span<entity> handles) noexcept {
    for (std::size_t gap = handles.size(); gap > 1;) {
        gap = gap / 3 + 1;
        for (std::size_t next = gap; next < handles.size(); ++next) {
            for (std::size_t at = next;
                 at >= gap && handles[at].index() < handles[at - gap].index(); at -= gap) {
                std::swap(handles[at], handles[at - gap]);
            }
        }
    }
}

/// Hooks run in order of C++ name, which another build may spell otherwise. So if several ask for
/// destructions, whose order decides the next handles, those go by index.
inline void run_every_hook(world_state& state, entity_span dying) {
    const auto doomed = [&] {
        const channel* const found = state.observers.find(entity_column_id);
        return found != nullptr ? found->waiting[event_removing].view() : std::span<entity>{};
    };
    const std::size_t first = doomed().size();
    std::size_t askers = 0;
    for (std::size_t at = 0; at < state.components.hooked().size(); ++at) {
        const component_id id = state.components.hooked()[at]->id;
        const std::size_t before = doomed().size();
        run_hook(state, id, dying);
        askers += doomed().size() > before ? 1U : 0U;
        while (state.components.hooked()[at]->id != id) { ++at; } // the hook met new types
    }
    if (askers > 1 && first < doomed().size()) { sort_by_index(doomed().subspan(first)); }
}

/// Tells of the destruction of some living, distinct entities, and then of their components.
TESSERA_DETAIL_NOINLINE void announce_destruction(world_state& state, entity_span entities) {
    announce_arrivals(state);
    const scoped_count destroying{state.observers.departures};
    publish_removal(state, entity_column_id, entities);
    for (std::size_t at = 0; at < state.observers.all().size(); ++at) {
        channel& each = *state.observers.all()[at];
        each.latecomers.clear();
        if (each.id != entity_column_id) { publish_removal(state, each.id, entities); }
    }
    announce_latecomers(state, entities);
    if (!state.components.hooked().empty()) { run_every_hook(state, entities); }
}

/// Puts off a removal or, given the entity column, a destruction.
TESSERA_DETAIL_NOINLINE void postpone_removal(world_state& state, component_id id,
                                              entity_span entities) {
    buffer<entity>& queue = state.observers.open(id).waiting[event_removing];
    queue.make_room(entities.size());
    state.observers.has_waiting = true;
    for (const entity each : entities) {
        const location at = state.locate(each);
        if (at.home != nullptr && at.find(id) != nullptr) { queue.push_back(each); }
    }
}

/// Appends the first mention of each living entity.
TESSERA_DETAIL_NOINLINE void collect_living(world_state& state, entity_span from,
                                            buffer<entity>& to) {
    to.make_room(from.size());
    state.entity_bits.pad_to(state.entities.records.size() / 64 + 1, 0);
    for (const entity each : from) {
        if (state.entities.find(each) == nullptr) { continue; }
        std::uint64_t& word = state.entity_bits[each.index() / 64];
        if ((word & bit_of(each.index())) == 0) { to.push_back(each); }
        word |= bit_of(each.index());
    }
    for (const entity each : to) { state.entity_bits[each.index() / 64] = 0; }
}

/// Takes components from entities whose observers have been told.
TESSERA_DETAIL_NOINLINE void strip(world_state& state, entity_span entities, id_span removed) {
    const scoped_world_lock changing{state, lock_changing};
    const edge* path = nullptr;
    for (const entity each : entities) {
        archetype& source = *state.locate(each).home->owner;
        if (path == nullptr || path->source != &source) {
            path = &state.archetypes.edge_from(source, {}, removed);
        }
        change_row(state, each, *path, nullptr);
    }
}

/// Destroys entities whose observers have been told.
TESSERA_DETAIL_NOINLINE void erase(world_state& state, entity_span entities) {
    const scoped_world_lock changing{state, lock_changing};
    for (const entity each : entities) { erase_row(state, each); }
}

TESSERA_DETAIL_NOINLINE void drain_observers(world_state& state) {
    announce_arrivals(state);
    while (channel* const next = state.observers.next_with_removals()) {
        lease<entity> batch{state.spare_postponed};
        collect_living(state, next->waiting[event_removing].view(), batch);
        next->waiting[event_removing].clear();
        if (next->id == entity_column_id) {
            announce_destruction(state, batch.view());
            erase(state, batch.view());
        } else {
            announce_removal(state, {&next->id, 1}, batch.view());
            strip(state, batch.view(), {&next->id, 1});
        }
    }
    state.observers.has_waiting = false;
}

TESSERA_DETAIL_NOINLINE void settle_now(world_state& state) {
    if (!state.is_free() || state.batches != 0) { return; }
    if (state.observers.has_waiting) { drain_observers(state); }
    state.unsettled = true;
    if (state.deferred_notify_depth != 0) { return; }
    const scoped_count deferred{state.deferred_notify_depth};
    ++state.progress.settles;
    while (std::exchange(state.unsettled, false)) {
        ++state.progress.settle_passes;
        state.settled.publish();
    }
}

/// Lets systems run on many threads for one scope. Structural changes are refused meanwhile, and
/// passes need no lock.
class frozen_world : scoped_world_lock {
public:
    explicit frozen_world(world_state& state) : scoped_world_lock{checked(state), lock_frozen} {}

private:
    static world_state& checked(world_state& state) {
        require_free(state, "ran a schedule");
        return state;
    }
};

/// Ends a change. Inside another, or a pass, it leaves the work to the end of that.
TESSERA_DETAIL_INLINE void settle(world_state& state) {
    if (state.observers.has_waiting || !state.settled.empty()) [[unlikely]] { settle_now(state); }
}

} // namespace tessera::detail
