// Copying a subtree, or making it a prefab, at once or by a command.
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

/// The handles are in `out` before observers hear of the copies.
inline void copy_subtree(world_state& state, entity root, std::span<entity> out,
                         bool instantiates) {
    check_original(state, root, instantiates ? "instantiate" : "clone");
    if (out.empty()) { return; }
    cloner{state, root, out.size(), instantiates}.run(out.data());
    settle(state);
}

/// If the original has died by then, the pending entity resolves to that dead handle.
inline entity copy_subtree_later(commands& later, entity root, bool instantiates) {
    stream_of(later).check_target(root);
    const entity copy = stream_of(later).issue();
    defer(later, {}, [=](world_state& state, pending_entities& pending) {
        const entity original = pending.real(root);
        if (!is_alive(state, original)) {
            *pending.seek(copy) = original;
            return false;
        }
        copy_subtree(state, original, {pending.seek(copy), 1}, instantiates);
        return true;
    });
    return copy;
}

} // namespace tessera::detail
