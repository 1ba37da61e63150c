// Clones, and prefabs with their instances.
#pragma once

#include <tessera/scene/detail/subtree_changes.hpp>

namespace tessera {

/// Copies an entity and its subtree, with their links and enable bits, and returns the new root:
/// the last child of the original's parent. Handles within the subtree are remapped where a type
/// has the `references` trait, and others stay. If something throws, no copy is left.
inline entity clone(world& in, entity original) {
    entity copy;
    detail::copy_subtree(detail::state_of(in), original, {&copy, 1}, false);
    return copy;
}
/// Records a clone of an entity and its subtree, and returns the pending root of the copy.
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
/// Records the making of a prefab from an entity and its subtree. It is skipped if the root has
/// died by then.
inline void make_prefab(commands& later, entity root) {
    later.call([](world& in, entity real) { make_prefab(in, real); }, root);
}

/// Copies a prefab and its subtree, and returns the new root. The copies lack the `prefab` tag, and
/// the root has no parent.
inline entity instantiate(world& in, entity pattern) {
    entity copy;
    detail::copy_subtree(detail::state_of(in), pattern, {&copy, 1}, true);
    return copy;
}
/// Records the making of an instance of a prefab, and returns its pending root.
inline entity instantiate(commands& later, entity pattern) {
    return detail::copy_subtree_later(later, pattern, true);
}

/// Makes an instance for each of `roots`, and fills them in. Observers hear of all at once.
inline void instantiate_many(world& in, entity pattern, std::span<entity> roots) {
    detail::copy_subtree(detail::state_of(in), pattern, roots, true);
}
/// Records an instance for each of `roots`, and fills them with pending entities.
inline void instantiate_many(commands& later, entity pattern, std::span<entity> roots) {
    for (entity& root : roots) { root = instantiate(later, pattern); }
}

} // namespace tessera
