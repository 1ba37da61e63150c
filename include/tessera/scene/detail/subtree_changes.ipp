// The bodies of subtree_changes.hpp.
#pragma once

#include <tessera/scene/detail/cloning.hpp>
#include <tessera/scene/detail/subtree_changes.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void mark_prefab(world_state& state, entity root) {
    entity_set& members = set_of(state, {&root, 1});
    add_dependents(state, members);
    const scoped_count batch{state.batches};
    for (const entity each : members.members()) {
        if (!is_prefab(state, each)) { state.owner->add(each, prefab{}); }
    }
}

TESSERA_DETAIL_BODY void check_original(const world_state& state, entity root, const char* call) {
    require_linkable(state, root, call);
    require_unlocked(state, "copied or made a prefab of", root);
}

TESSERA_DETAIL_BODY void copy_subtree(world_state& state, entity root, std::span<entity> out,
                                      bool instantiates, function_ref<void(override_list&)> fill) {
    check_original(state, root, instantiates ? "instantiate" : "clone");
    if (out.empty()) { return; }
    auto& overrides = state.attachments.scratch<override_list>();
    overrides.entries.clear();
    if (fill) { fill(overrides); }
    cloner{state, root, out.size(), instantiates, overrides}.run(out.data());
    settle(state);
}

} // namespace tessera::detail
