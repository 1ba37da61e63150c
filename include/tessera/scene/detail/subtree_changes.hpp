// Copying a subtree, or making it a prefab.
#pragma once

#include <tessera/scene/detail/cloning.hpp>
#include <tessera/scene/detail/deferred.hpp>

namespace tessera::detail {

/// Tags a subtree. It leaves `settle` to the caller.
TESSERA_DETAIL_NOINLINE void mark_prefab(world_state& state, entity root) {
    entity_set& members = set_of(state, {&root, 1});
    add_dependents(state, members);
    const scoped_count batch{state.batches};
    for (const entity each : members.members()) {
        if (!is_prefab(state, each)) { state.owner->add(each, prefab{}); }
    }
}

inline void check_original(const world_state& state, entity root, const char* call) {
    require_linkable(state, root, call);
    require_unlocked(state, "copied or made a prefab of", root);
}

/// The handles are in `out` before observers hear of the copies. `fill` lists any overrides.
inline void copy_subtree(world_state& state, entity root, std::span<entity> out, bool instantiates,
                         function_ref<void(override_list&)> fill = {}) {
    check_original(state, root, instantiates ? "instantiate" : "clone");
    if (out.empty()) { return; }
    auto& overrides = state.attachments.scratch<override_list>();
    overrides.entries.clear();
    if (fill) { fill(overrides); }
    cloner{state, root, out.size(), instantiates, overrides}.run(out.data());
    settle(state);
}

} // namespace tessera::detail
