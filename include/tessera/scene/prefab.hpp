// Clones, and prefabs with their instances.
#pragma once

#include <tessera/scene/detail/cloning.hpp>
#include <tessera/scene/detail/deferred.hpp>

namespace tessera {
namespace detail {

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

} // namespace detail

/// Copies an entity and its subtree, with their links and enable bits, and returns the new root:
/// the last child of the original's parent. Handles within the subtree are remapped where a type
/// has the `references` trait, and others stay. If something throws, no copy is left.
inline entity clone(world& in, entity original) {
    entity copy;
    detail::copy_subtree(detail::state_of(in), original, {&copy, 1}, false);
    return copy;
}
/// Returns a pending entity.
inline entity clone(commands& later, entity original) {
    return detail::copy_subtree_later(later, original, false);
}

/// Gives the `prefab` tag to an entity and its subtree, so that ordinary queries skip them.
inline void make_prefab(world& in, entity root) {
    detail::world_state& state = detail::state_of(in);
    detail::check_original(state, root, "make_prefab");
    detail::mark_prefab(state, root);
    detail::settle(state);
}
/// Skipped if the root has died by then.
inline void make_prefab(commands& later, entity root) {
    later.call([](world& in, entity real) { make_prefab(in, real); }, root);
}

/// As `clone`, but the copies lack the `prefab` tag and the new root has no parent.
inline entity instantiate(world& in, entity pattern) {
    entity copy;
    detail::copy_subtree(detail::state_of(in), pattern, {&copy, 1}, true);
    return copy;
}
/// Returns a pending entity.
inline entity instantiate(commands& later, entity pattern) {
    return detail::copy_subtree_later(later, pattern, true);
}

/// Makes an instance for each of `roots`, and fills them in. Observers hear of all at once.
inline void instantiate_many(world& in, entity pattern, std::span<entity> roots) {
    detail::copy_subtree(detail::state_of(in), pattern, roots, true);
}
/// Fills in pending entities. Each instance is a command of its own.
inline void instantiate_many(commands& later, entity pattern, std::span<entity> roots) {
    for (entity& root : roots) { root = instantiate(later, pattern); }
}

} // namespace tessera
