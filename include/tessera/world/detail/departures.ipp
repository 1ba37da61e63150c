// Telling observers of the entities and components that are about to go, and making them go.
#pragma once

#include <tessera/world/detail/announce.hpp>
#include <tessera/world/detail/announcement.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void departure::clean_up() noexcept {
    if (table_.departure_depth == 0) { table_.leaving.clear(); }
    if (!is_finished_) { table_.interrupted.publish(); }
}

inline void append_owners(const store& data, component_id id, entity_span among,
                          buffer<entity>& out) {
    for (const entity each : among) {
        if (data.has(each, id)) { out.push_back(each); }
    }
}

/// A type's own hook comes after the subscribers, so that they cannot undo its cleaning up.
inline void run_hook(world_state& state, component_id id, entity_span entities) {
    const auto hook = state.components[id].type->on_remove;
    if (hook == nullptr) { return; }
    lease<entity> owners{state.spare_announced};
    append_owners(state, id, entities, owners);
    if (owners.empty()) { return; }
    const scoped_world_lock observing{state, lock_observing};
    scope_guard threw{[&] { state.observers.vetoed = true; }};
    hook(*state.owner, owners.view());
    threw.dismiss();
    announce_arrivals(state);
}

/// Tells of the components that observers have added meanwhile and that go too, which `is_lost`
/// decides.
inline void announce_late_additions(world_state& state, function_ref<bool(late_addition)> is_lost) {
    observer_table& table = state.observers;
    while (!table.added_late.empty()) {
        lease<late_addition> late{table.spare_late};
        late.swap(table.added_late);
        late.erase_if(
            [&](late_addition each) { return !state.has(each.owner, each.id) || !is_lost(each); });
        {
            announcement round{state, table.for_removals};
            for (const late_addition first : late) {
                round.add_removal(first.id, 0, [&](buffer<entity>& out) {
                    for (const late_addition each : late) {
                        if (each.id == first.id) { out.push_back(each.owner); }
                    }
                });
            }
            round.deliver(announce_arrivals);
        }
        for (const late_addition each : late) {
            if (each.missed_hook || table.is_doomed(each.owner)) {
                run_hook(state, each.id, {&each.owner, 1});
            }
        }
    }
}

inline void announce_late_for_dying(world_state& state) {
    if (state.observers.added_late.empty()) { return; }
    announce_late_additions(
        state, [&](late_addition each) { return state.observers.leaving.contains(each.owner); });
}

TESSERA_DETAIL_BODY void announce_removal(world_state& state, id_span ids, entity_span entities) {
    observer_table& table = state.observers;
    announce_arrivals(state);
    {
        announcement round{state, table.for_removals};
        for (std::size_t i = 0; i < ids.size(); ++i) {
            round.add_removal(ids[i], i, [&](buffer<entity>& out) {
                append_owners(state, ids[i], entities, out);
            });
        }
        round.deliver(announce_arrivals);
    }
    if (!table.added_late.empty()) {
        for (const entity each : entities) { table.leaving.insert(each); }
        announce_late_additions(state, [&](late_addition each) {
            return contains(ids, each.id) && table.leaving.contains(each.owner);
        });
    }
    for (const component_id id : ids) { run_hook(state, id, entities); }
}

TESSERA_DETAIL_BODY void strip(world_state& state, entity_span entities, id_span removed) {
    const scoped_world_lock changing{state, lock_changing};
    if (removed.size() == 1 && state.components.is_sparse(removed[0])) { // it cannot fail
        for (const entity each : entities) { evict_sparse(state, state.locate(each), removed[0]); }
        return;
    }
    const edge* path = nullptr;
    for (const entity each : entities) {
        archetype& source = *state.locate(each).home->owner;
        if (path == nullptr || path->source != &source) {
            path = &state.archetypes.edge_from(source, {}, removed);
        }
        change_row(state, each, *path, nullptr);
    }
}

TESSERA_DETAIL_BODY void erase(world_state& state, entity_span entities) {
    const scoped_world_lock changing{state, lock_changing};
    for (const entity each : entities) { erase_row(state, each, state.locate(each)); }
}

TESSERA_DETAIL_BODY void postpone_removal(world_state& state, component_id id,
                                          entity_span entities) {
    observer_table& table = state.observers;
    channel& queue = table.open(id);
    if (!std::exchange(queue.has_postponed, true)) {
        (state.components[id].type->relation_info != nullptr ? table.unlinking : table.removing)
            .push_back(&queue);
    }
    table.has_waiting = true;
    for (const entity each : entities) {
        if (state.has(each, id)) { queue.postponed.insert(each); }
    }
}

/// A world has one scratch object of each type, and other users leave theirs filled.
struct living_scratch : entity_set {
    using entity_set::entity_set;
};

TESSERA_DETAIL_BODY void collect_living(world_state& state, entity_span from, buffer<entity>& to) {
    entity_set& seen = state.attachments.scratch<living_scratch>();
    const scope_guard done{[&] { seen.clear(); }};
    for (const entity each : from) {
        if (state.entities.find(each) != nullptr) { seen.insert(each); }
    }
    to.append(seen.members());
}

/// Runs `work` on the first `count` channels of a queue, with their `in_work` filled. What an
/// exception leaves undone is tried again after the next change, unless an observer threw it.
inline void take_postponed(world_state& state, buffer<channel*>& queue, std::size_t count,
                           function_ref<void()> work) {
    for (channel* each : queue.view().first(count)) {
        each->in_work.clear();
        append_owners(state, each->id, each->postponed.members(), each->in_work);
    }
    const scope_guard done{[&] {
        for (std::size_t i = 0; i < count; ++i) {
            channel& each = *queue[0];
            for (const entity vetoed :
                 state.observers.vetoed ? each.in_work.view() : entity_span{}) {
                each.postponed.erase(vetoed);
            }
            each.postponed.erase_if([&](entity handle) { return !state.has(handle, each.id); });
            queue.erase_if([&](const channel* other) { return other == &each; });
            each.has_postponed = !each.postponed.empty();
            if (each.has_postponed) { queue.push_back(&each); }
        }
    }};
    state.observers.vetoed = false;
    work();
}

inline void add_in_work(announcement& round, const observer_table& table, const channel& from) {
    round.add_removal(from.id, 0, [&](buffer<entity>& out) {
        for (const entity each : from.in_work) {
            if (!table.is_doomed(each)) { out.push_back(each); }
        }
    });
}

inline void finish_in_work(world_state& state, const channel& from) {
    run_hook(state, from.id, from.in_work.view());
    strip(state, from.in_work.view(), {&from.id, 1});
}

inline void remove_in_work(world_state& state, const channel& from) {
    {
        announcement round{state, state.observers.for_removals};
        add_in_work(round, state.observers, from);
        round.deliver(announce_arrivals);
    }
    announce_late_for_dying(state);
    finish_in_work(state, from);
}

/// A link that its observer has given another target stays, and is told of as a new one.
inline void keep_renewed_links(world_state& state, channel& from) {
    buffer<entity>* const added = state.observers.arrival_queue(from.id, event_added);
    if (added != nullptr) { added->make_room(from.in_work.size()); }
    from.in_work.erase_if([&](entity each) {
        const bool is_renewed = !from.postponed.contains(each);
        if (is_renewed && added != nullptr) { added->push_back(each); }
        return is_renewed;
    });
}

/// All relations share one round, since they have no order among themselves. The links are cut
/// already, so an observer's exception cannot keep them.
inline void remove_cut_links(world_state& state) {
    observer_table& table = state.observers;
    const std::size_t count = table.unlinking.size();
    const auto tell_all = [&] {
        announcement round{state, table.for_removals};
        for (const channel* from : table.unlinking.view().first(count)) {
            add_in_work(round, table, *from);
        }
        round.deliver_to_all(announce_arrivals);
    };
    const auto remove_all = [&] {
        for (std::size_t i = 0; i < count; ++i) {
            keep_renewed_links(state, *table.unlinking[i]);
            finish_in_work(state, *table.unlinking[i]);
        }
    };
    take_postponed(state, table.unlinking, count, [&] {
        with_recovery(tell_all, [&] {
            if (table.vetoed) { remove_all(); }
        });
        remove_all();
    });
    announce_arrivals(state);
    announce_late_for_dying(state);
}

/// If several hooks ask for destructions, whose order decides the next handles, those go by index.
inline void run_every_hook(world_state& state, entity_span dying) {
    const auto requests = [&] {
        const channel* const found = state.observers.find(entity_column_id);
        return found != nullptr ? found->postponed.size() : 0;
    };
    const std::size_t first = requests();
    std::size_t askers = 0;
    for (std::size_t at = 0; at < state.components.hooked().size(); ++at) {
        const component_record& record = *state.components.hooked()[at];
        if (record.type->relation_info != nullptr) { continue; }
        const std::size_t before = requests();
        const std::size_t earlier_additions = state.observers.added_late.size();
        run_hook(state, record.id, dying);
        askers += requests() > before ? 1U : 0U;
        while (state.components.hooked()[at] != &record) { ++at; } // the hook met new types
        for (late_addition& each : state.observers.added_late.view().subspan(earlier_additions)) {
            each.missed_hook =
                contains(state.components.hooked().first(at + 1), &state.components[each.id]);
        }
    }
    if (askers > 1) { state.observers.find(entity_column_id)->postponed.sort_from(first); }
}

/// Tells of the destruction of some entities, and then of their components.
inline void announce_deaths(world_state& state, entity_span dying, bool are_told) {
    if (!are_told && !state.observers.is_unused()) {
        announcement round{state, state.observers.for_removals};
        const chunk* last = nullptr;
        for (const entity each : dying) {
            const chunk* const home = state.locate(each).home;
            if (std::exchange(last, home) == home) { continue; }
            home->for_each_column([&](const column& values) {
                round.add_removal(
                    values.id, values.id == entity_column_id ? 0 : 1,
                    [&](buffer<entity>& out) { append_owners(state, values.id, dying, out); });
            });
        }
        if (state.observers.ended_links.contains(dying.front())) {
            round.deliver_to_all(announce_arrivals);
        } else {
            round.deliver(announce_arrivals);
        }
    }
    announce_late_for_dying(state);
    run_every_hook(state, dying);
    announce_late_for_dying(state);
}

/// Calls one of the `link_hooks` for each entity with links in a part of `leaving`. Returns whether
/// there was any.
template <class Hook, class... Arguments>
bool run_link_hook(world_state& state, std::size_t first, std::size_t last,
                   Hook link_hooks::* which, Arguments... arguments) {
    bool found = false;
    for (std::size_t i = first; i < last; ++i) {
        const entity each = state.observers.leaving.members()[i];
        const location at = state.locate(each);
        for (const column& sparse_column : at.home->sparse_columns) {
            if (sparse_column.type->relation_info == nullptr || !sparse_column.is_present(at.row)) {
                continue;
            }
            (static_cast<const link_hooks*>(sparse_column.type->relation_info)->*which)(
                state, each, arguments...);
            found = true;
            break;
        }
    }
    return found;
}

/// Tells of the entities in `leaving`, of those that die with them, a generation at a time, and of
/// the links that end. Returns whether any of them has links.
inline bool announce_destruction(world_state& state, bool are_told) {
    observer_table& table = state.observers;
    bool has_links = false;
    std::size_t unlinked = 0;
    for (std::uint64_t revision = state.revision;;) {
        const std::size_t count = table.leaving.size();
        if (const std::size_t first = table.told; first < count) {
            announce_deaths(state, table.leaving.members().subspan(first), are_told && first == 0);
            table.told = count;
            has_links =
                run_link_hook(state, first, count, &link_hooks::add_dependents) || has_links;
        } else if (has_links && (unlinked < count || revision != state.revision)) {
            // An observer may have cloned a link to any of them.
            const bool anew = std::exchange(revision, state.revision) != state.revision;
            run_link_hook(state, anew ? 0 : unlinked, count, &link_hooks::end_links, anew);
            unlinked = count;
        } else if (!table.unlinking.empty()) {
            remove_cut_links(state);
        } else {
            for (const entity each : table.ended_links.members()) {
                if (state.entities.find(each) != nullptr) { table.leaving.insert(each); }
            }
            if (table.leaving.size() == count) { return has_links; }
        }
    }
}

/// After an observer has thrown, erases the entities of cut links that have been told of.
inline void erase_ended_links(world_state& state) {
    observer_table& table = state.observers;
    for (const entity each : table.ended_links.members()) {
        if (table.leaving.contains(each) && state.entities.find(each) != nullptr) {
            erase(state, {&each, 1});
        }
    }
    table.ended_links.erase_if([&](entity each) { return state.entities.find(each) == nullptr; });
}

TESSERA_DETAIL_BODY void destroy_announced(world_state& state, entity_span first,
                                           function_ref<void()> erase_first, bool are_told) {
    observer_table& table = state.observers;
    announce_arrivals(state);
    departure scope{state};
    for (const entity each : first) { table.leaving.insert(each); }
    table.vetoed = false;
    bool has_links = false;
    with_recovery([&] { has_links = announce_destruction(state, are_told); },
                  [&] {
                      if (table.vetoed) { erase_ended_links(state); }
                  });

    if (has_links) { run_link_hook(state, 0, table.told, &link_hooks::cut_held); }
    scope_guard finish_later{[&] { // their links are cut, so there is no way back
        if (!has_links) { return; }
        table.ended_links.swap(table.leaving);
        table.has_waiting = true;
    }};
    const entity_span dependents = table.leaving.members().subspan(first.size());
    erase_first();
    erase(state, dependents);
    finish_later.dismiss();
    table.ended_links.clear();
    scope.finish();
}

inline void destroy_batch(world_state& state, entity_span living) {
    destroy_announced(state, living, [&] { erase(state, living); });
}

inline void finish_postponed(world_state& state) {
    observer_table& table = state.observers;
    for (;;) {
        announce_arrivals(state);
        if (!table.unlinking.empty()) {
            departure scope{state};
            remove_cut_links(state);
            scope.finish();
        } else if (!table.ended_links.empty()) {
            destroy_batch(state, {});
        } else if (table.removing.empty()) {
            break;
        } else if (const channel& next = *table.removing[0]; next.id == entity_column_id) {
            take_postponed(state, table.removing, 1,
                           [&] { destroy_batch(state, next.in_work.view()); });
        } else {
            departure scope{state};
            take_postponed(state, table.removing, 1, [&] { remove_in_work(state, next); });
            scope.finish();
        }
    }
    table.has_waiting = false;
}

TESSERA_DETAIL_BODY void settle_now(world_state& state) {
    if (!state.is_free() || state.batches != 0) { return; }
    if (state.observers.has_waiting) { finish_postponed(state); }
    state.unsettled = true;
    if (state.deferred_notify_depth != 0) { return; }
    const scoped_count deferred{state.deferred_notify_depth};
    ++state.progress.settles;
    while (std::exchange(state.unsettled, false)) {
        ++state.progress.settle_passes; // eager computeds look at the world once in each
        state.settled.publish();
    }
}

} // namespace tessera::detail
