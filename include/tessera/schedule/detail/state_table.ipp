// Reading a state, and asking for one.
#pragma once

#include <tessera/schedule/detail/state_table.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY const state_entry* find_entered_state(const world_state& state,
                                                          std::uint64_t key) noexcept {
    const auto* const states = find_own_resource<const state_table>(state);
    const state_entry* const found = states != nullptr ? states->find(key) : nullptr;
    return found != nullptr && found->is(state_entry::has_current) ? found : nullptr;
}

TESSERA_DETAIL_BODY void request_state(world_state& state, const component_type& type,
                                       std::uint64_t value, bool restarts) {
    require_unfrozen(state, "set a state");
    require_unique_hash(state, type);
    state_entry& entry = open_own_resource<state_table>(state).open(type.hash, "kinds of state");
    if (entry.requested != value) { entry.flags &= state_entry::has_current; }
    entry.requested = value;
    entry.flags |= state_entry::has_request | (restarts ? state_entry::restarts : 0);
}

} // namespace tessera::detail
