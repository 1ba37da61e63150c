// The terms of a query, and what each one means.
#pragma once

#include <tessera/storage/component_traits.hpp>

namespace tessera {

// A plain `T` or `const T` is a term too: the entity has it, and it arrives by reference.
// So is `mut<T>`, which arrives as itself and counts as a write only when it is one.
// To every term, a disabled component is absent.

/// The entity has all of these.
template <class... Ts>
struct with {};
/// The entity has none of these.
template <class... Ts>
struct without {};
/// The entity has at least one of these.
template <class... Ts>
struct any_of {};
/// Arrives as a pointer, which is null where the entity lacks it. `T` may be const.
template <class T>
struct maybe {};
/// The entity's `T` was added or written since this query's last complete pass. Up to 63
/// neighbours may be reported with it, unless the type sets `exact_changes`.
template <class T>
struct changed {};
/// The entity gained `T` since this query's last complete pass.
template <class T>
struct added {};

/// What a query matches besides the usual.
struct query_options {
    bool include_disabled = false;   ///< entities that are switched off
    bool include_prefabs = false;    ///< entities that have the `prefab` tag
    bool ignore_enable_bits = false; ///< treats every component as switched on
};

} // namespace tessera
