// Telling observers, and finishing what they asked for.
//
// Additions are told after the call that made them, and removals before. What an observer creates
// or adds happens at once. What it removes or destroys waits until the outermost call ends, so
// every entity in a batch stays alive, with its component, for all who hear of it.
#pragma once

#include <tessera/storage/detail/row_changes.hpp>
#include <tessera/world/detail/checks.hpp>

namespace tessera::detail {

/// Spans a removal or destruction, from its announcement until it is made.
class departure : pinned {
public:
    explicit departure(world_state& state) noexcept : table_{state.observers} {
        if (table_.departure_depth++ == 0) { ++table_.departure_count; }
    }
    /// Unless it was finished, those who were told hear that it failed.
    ~departure() {
        if (--table_.departure_depth == 0) {
            table_.told = 0;
            table_.added_late.clear();
        }
        if (!is_finished_ || !table_.leaving.empty()) [[unlikely]] { clean_up(); }
    }
    void finish() noexcept { is_finished_ = true; }

private:
    void clean_up() noexcept;

    observer_table& table_;
    bool is_finished_ = false;
};

/// Visits the queues in which entities that come along `path` are to wait. `from` is where one of
/// them lives, or null for new ones.
void for_each_arrival_queue(world_state& state, const edge& path, location from,
                            function_ref<void(buffer<entity>&)> visit);
/// After this, `note_arrivals` cannot fail for `count` entities.
void expect_arrivals(world_state& state, const edge& path, location from, std::size_t count);
void note_arrivals(world_state& state, const edge& path, location from, entity_span entities);
/// If an observer throws, the others of its round still hear, and the first exception is passed on.
void announce_arrivals(world_state& state);

/// The observer to tell of an event on some components, if there is just one, and nothing else has
/// to come before or after it. Most changes have no more, and then need no queue and no
/// announcement.
[[nodiscard]] TESSERA_DETAIL_INLINE observer* sole_observer(const world_state& state, id_span ids,
                                                            event which) noexcept {
    if (state.observers.has_waiting || state.batches != 0) { return nullptr; }
    const unsigned wanted = which == event_added ? addition_observed : removal_observed | hooked;
    listener* found = nullptr;
    for (const component_id id : ids) {
        const unsigned observed = state.components[id].observed & wanted;
        if (observed == 0) { continue; }
        if (found != nullptr || (observed & hooked) != 0) { return nullptr; }
        found = state.observers.find(id)->observers[which].first();
        if (found == nullptr || found->next != nullptr) { return nullptr; }
    }
    return static_cast<observer*>(found);
}

/// Calls the `sole_observer`.
inline void tell(world_state& state, observer& sole, entity handle) {
    const scoped_world_lock observing{state, lock_observing};
    sole.list->pin();
    const scope_guard done{[list = sole.list] { list->unpin(); }};
    sole.call(sole, {&handle, 1});
}

/// Tells of those among some living, distinct entities that are about to lose components. A
/// `departure` is open.
void announce_removal(world_state& state, id_span ids, entity_span entities);
/// Takes components from entities whose observers have been told.
void strip(world_state& state, entity_span entities, id_span removed);

/// Destroys some living, distinct entities and all that dies with them. Nothing is erased until
/// every observer has heard. `erase_first` then erases the ones that were given, whose own
/// observers may have been told already.
void destroy_announced(world_state& state, entity_span first, function_ref<void()> erase_first,
                       bool are_told = false);
/// Destroys entities whose observers have been told.
void erase(world_state& state, entity_span entities);

/// Puts off a removal or, given the entity column, a destruction.
void postpone_removal(world_state& state, component_id id, entity_span entities);

/// Appends the first mention of each living entity.
void collect_living(world_state& state, entity_span from, buffer<entity>& to);

void settle_now(world_state& state);

/// Ends a change. Inside another, or a pass, it leaves the work to the end of that.
TESSERA_DETAIL_INLINE void settle(world_state& state) {
    if (state.observers.has_waiting || !state.settled.empty()) [[unlikely]] { settle_now(state); }
}

/// Makes the changes that an exception has left waiting, since a copy of the world would lack them.
inline void finish_interrupted(const world_state& state) {
    if (state.observers.has_waiting) [[unlikely]] { settle_now(const_cast<world_state&>(state)); }
}

/// What the `relation_info` of a link, or of a list of links, points to. Each function sees to all
/// the relations of one dying entity.
struct link_hooks {
    /// Puts those that die with it in the observer table's `leaving`.
    void (*add_dependents)(world_state&, entity);
    /// Cuts the links at it that no dying entity holds, and has them removed. `has_grown` says that
    /// it may have gained some since `add_dependents`.
    void (*end_links)(world_state&, entity, bool has_grown);
    /// Cuts the links that it holds. It allocates nothing.
    void (*cut_held)(world_state&, entity);
    /// Asks for the memory that those three will need for some entities, which may be dead.
    void (*prefetch)(const world_state&, entity_span) noexcept;
    /// False if `cut_held` is all that an entity needs for this component.
    bool has_dependents;
};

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

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/arrivals.ipp>
#include <tessera/world/detail/departures.ipp>
#endif
