// The moments at which a world can be kept for later.
#pragma once

#include <tessera/world/detail/checks.hpp>

namespace tessera::detail {

/// An observer sees a change half made, and nothing would finish it in the copy. `action` is a past
/// participle.
inline void require_between_changes(const world_state& state, const char* action) {
    if (state.is(lock_observing)) {
        fail({"the world was ", action, " from an observer, in the middle of a change"},
             "Do it after the call that led to the observer has returned.");
    }
}

} // namespace tessera::detail
