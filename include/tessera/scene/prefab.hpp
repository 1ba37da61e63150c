// Clones, and prefabs with their instances.
#pragma once

#include <tessera/scene/detail/instances.hpp>

namespace tessera {

/// Copies an entity and its subtree, with their links and enable bits, and returns the new root:
/// the last child of the original's parent. Handles within the subtree are remapped, in links and
/// in the fields of components, and others stay. If something throws, no copy is left.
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

/// Aims overrides of `instantiate` at the prefab's child of this `name`, or at a path of names such
/// as "turret/barrel". The text must last until that call. A path that leads nowhere is refused.
template <class... Ts>
[[nodiscard]] auto for_child(std::string_view path, Ts... overrides) {
    return detail::child_overrides<Ts...>{path, bundle<Ts...>(std::move(overrides)...)};
}

/// Copies a prefab and its subtree, and returns the new root. The copies lack the `prefab` tag, and
/// the root has no parent. `overrides` are components or bundles for the root, or `for_child`: they
/// replace or join the prefab's components before any observer looks.
template <class... Overrides>
entity instantiate(world& in, entity pattern, Overrides&&... overrides) {
    detail::world_state& state = detail::state_of(in);
    entity copy;
    detail::instantiate_now(state, pattern, {&copy, 1},
                            detail::staged<std::remove_cvref_t<Overrides>>{
                                state.memory, static_cast<Overrides&&>(overrides)}
                                .get()...);
    return copy;
}
/// Records the making of an instance of a prefab, and returns its pending root. `overrides` are
/// components or bundles for the root, or `for_child`, and may name pending entities.
template <class... Overrides>
entity instantiate(commands& later, entity pattern, Overrides&&... overrides) {
    return detail::copy_subtree_later(later, pattern, true, static_cast<Overrides&&>(overrides)...);
}

/// Makes an instance for each of `roots`, with copies of the overrides, and fills them in.
/// Observers hear of all at once.
template <class... Overrides>
void instantiate_many(world& in, entity pattern, std::span<entity> roots,
                      const Overrides&... overrides) {
    detail::world_state& state = detail::state_of(in);
    detail::instantiate_now(state, pattern, roots,
                            detail::staged<Overrides>{state.memory, overrides}.get()...);
}
/// Records an instance for each of `roots`, with copies of the overrides, and fills them with
/// pending entities.
template <class... Overrides>
void instantiate_many(commands& later, entity pattern, std::span<entity> roots,
                      const Overrides&... overrides) {
    for (entity& root : roots) { root = tessera::instantiate(later, pattern, overrides...); }
}

} // namespace tessera
