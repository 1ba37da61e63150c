// What a user can say about a component type.
#pragma once

#include <cstdint>

namespace tessera {

/// Where a component's values live.
enum class storage : std::uint8_t {
    table,  ///< in chunk columns: fastest to iterate
    sparse, ///< in a pool: cheap to add and remove, and a value never moves
};

/// Specialise this to change a default. Every member is optional, and `static constexpr`:
///
/// - `storage`: `storage::table`, unless the type's move constructor may throw. Rows move during
///   calls that cannot be undone, so such a type is sparse, where it never has to move.
/// - `exact_changes`: false. When true, `changed<T>` reports no neighbours, for 8 bytes a row.
/// - `copyable`: deduced. Set it to false for a class whose copy constructor is declared but does
///   not compile, such as one with a private `std::vector<std::unique_ptr<U>>`.
/// - `name`: the compiler's spelling. A type that has one goes by it alone, in messages and between
///   a host and its plug-ins.
///
/// Three more are static functions:
///
/// - `needs()` returns a component or a `bundle`. Each of its parts comes with this component, if
///   the entity lacks it and the same call does not give it.
/// - `references(T&, reference_visitor)` shows the handles in a value, so that they are remapped.
/// - `on_remove(world&, std::span<const entity>)` observes removal in every world, copies included.
template <class T>
struct component_traits {};

/// Marks an entity as a pattern for others. A query skips it unless it names this tag or sets
/// `include_prefabs`.
struct prefab {};

template <>
struct component_traits<prefab> {
    static constexpr bool hides_entity = true;
};

/// A component type's number in one world. Numbers are dense, and differ between worlds.
enum class component_id : std::uint32_t {};

/// The id of a type that a world has not met. No entity has it.
inline constexpr component_id no_component{0xFFFFFFFFU};

} // namespace tessera
