// Carries out the requests for states: exit systems, clean-up, and entry systems.
#pragma once

#include <tessera/schedule/states.hpp>
#include <tessera/world/detail/columns.hpp>

namespace tessera::detail {

/// How many changes of one state a fixed step waits for, when each asks for the next.
inline constexpr int most_changes_in_a_row = 32;

/// Runs the systems that wait for a change.
using state_listener = function_ref<void(state_trigger)>;

inline void destroy_entities_of(world_state& state, state_value ended) {
    buffer<entity> doomed{state.memory};
    for_each_chunk_having(
        state, state.components.find(type_of<during>), [&](chunk_ref home, column_ref ties) {
            for (row_index row = 0; !home.owner().is_hidden() && row < home.size(); ++row) {
                if (during_access::state_of(ties.get<const during>(row)) == ended) {
                    doomed.push_back(home.entities()[row]);
                }
            }
        });
    state.owner->destroy_many(doomed.view());
}

/// The request stays until the old state has been left, so an exception or a capture cannot lose
/// it.
inline void carry_out(world_state& state, const state_entry wanted, state_listener tell) {
    const bool was_entered = wanted.is(state_entry::has_current);
    const bool is_change =
        !was_entered || wanted.requested != wanted.current || wanted.is(state_entry::restarts);
    if (is_change && was_entered) {
        const std::uint64_t replacements = state.replacements;
        tell({{wanted.key, wanted.current}, true});
        if (state.replacements != replacements) { return; } // the world has other states now
        destroy_entities_of(state, {wanted.key, wanted.current});
    }
    state_entry& entry = open_own_resource<state_table>(state).open(wanted.key, "kinds of state");
    entry.current = wanted.requested;
    if (entry.requested == wanted.requested) { entry.flags = 0; }
    entry.flags |= state_entry::has_current;
    if (is_change) { tell({{wanted.key, wanted.requested}, false}); }
}

/// Carries out at most one request for each state. False if there was none.
inline bool carry_out_requests(world_state& state, state_listener tell) {
    bool found = false;
    for (std::size_t at = 0;; ++at) {
        const auto* const states = find_own_resource<const state_table>(state);
        if (states == nullptr || at >= states->count) { return found; }
        if (states->entries[at].is(state_entry::has_request)) {
            carry_out(state, states->entries[at], tell);
            found = true;
        }
    }
}

[[nodiscard]] inline bool has_requests(const world_state& state) noexcept {
    const auto* const states = find_own_resource<const state_table>(state);
    for (std::size_t at = 0; states != nullptr && at < states->count; ++at) {
        if (states->entries[at].is(state_entry::has_request)) { return true; }
    }
    return false;
}

/// Carries out requests until there are no more.
inline void settle_states(world_state& state, state_listener tell) {
    for (int round = 0; round < most_changes_in_a_row; ++round) {
        if (!carry_out_requests(state, tell)) { return; }
    }
    if (!has_requests(state)) { return; }
    state.warnings.warn({"on_enter and on_exit systems keep asking for other states"},
                        "Break the cycle of set_state or restart_state calls among them.");
}

} // namespace tessera::detail
