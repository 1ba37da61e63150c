// Successive changes to one entity, made as one move.
#pragma once

#include <tessera/command/detail/command_kinds.hpp>

namespace tessera::detail {

/// The net effect of some creations, additions and removals on one component.
struct net_change {
    component_id id;
    void* value; ///< null if it ends up removed
    bool renews; ///< it is removed and comes back, so counts as new though it need not move
};

/// `group` has one target, and only its first command may create that. Returns false if it is dead.
bool apply_folded(world_state& state, pending_entities& pending, slice<const command> group,
                  buffer<net_change>& changes);

/// How many of `rest`, at least one, can be made as one move. It does not depend on who observes,
/// since the order of rows would then.
[[nodiscard]] std::size_t foldable(slice<const command> rest);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/command/detail/folding.ipp>
#endif
