// What a user can say about a relation.
#pragma once

#include <cstdint>

namespace tessera {

/// What becomes of a link's source when its target is destroyed.
enum class on_target_death : std::uint8_t {
    unlink,         ///< it loses the link and lives on
    destroy_source, ///< it is destroyed too
};

/// Any component type can name a relation; its value is each link's data. Specialise this to change
/// a default. Every member is optional, and `static constexpr`:
///
/// - `exclusive`: false. When true, a source has one target, and a new link replaces the old.
/// - `acyclic`: false. When true, a link that would close a loop is refused. Needs `exclusive`.
/// - `on_target_death`: `on_target_death::unlink`.
template <class Relation>
struct relation_traits {};

/// The relation from a child to its parent.
struct child_of {};

template <>
struct relation_traits<child_of> {
    static constexpr bool exclusive = true;
    static constexpr bool acyclic = true;
    static constexpr auto on_target_death = tessera::on_target_death::destroy_source;
};

} // namespace tessera
