// The trait that makes a type a parameter of systems and computeds.
#pragma once

#include <type_traits>

namespace tessera {

/// Specialise this for a type without `const` or `&`. One object of the specialisation lives with
/// each system that takes the type, and holds its state. It has:
///
/// - a constructor from `world&`, called when the system is added;
/// - `get()`, which returns the parameter, or a reference to it, for one run.
///
/// These are optional:
///
/// - `using access = access_set<...>`: what it reaches;
/// - `void declare(runtime_access&) const`: what else it reaches, asked once;
/// - `static constexpr bool takes_argument = true`: the constructor also gets the next extra
///   argument of `schedule::add`;
/// - `static constexpr bool splittable = true`: each piece of a split system may have its own;
/// - `static constexpr bool fetched_by_slice = true`: a per-entity system calls `get` anew for each
///   group of rows, and the groups are the same on any number of threads;
/// - `void merge(system_parameter& later)`: takes over what a later piece has gathered, in place of
///   that one's `finish`;
/// - `void finish()`: after each run, with the system's access;
/// - `void skip()`: in place of a run, when the system is off or its condition is false;
/// - `void apply()`: when commands apply, with the world unlocked;
/// - `void discard() noexcept`: drops what it has gathered, after an exception;
/// - `bool admits(entity) const`: after `get`, narrows the entities that a per-entity system
///   or a whole multiplex visits.
template <class Parameter>
struct system_parameter {
    /// Marks a type that is no parameter. A specialisation leaves it out.
    using unspecialised = void;
};

namespace detail {

template <class Parameter>
using state_of_parameter = system_parameter<std::remove_cvref_t<Parameter>>;

template <class T>
concept parameter = !requires { typename state_of_parameter<T>::unspecialised; };

} // namespace detail
} // namespace tessera
