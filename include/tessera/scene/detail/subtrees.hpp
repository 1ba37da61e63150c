// Which entities go together when some are cloned, or moved to another world.
#pragma once

#include <tessera/scene/link.hpp>

namespace tessera::detail {

/// Adds the members' descendants, and the entities that hold links from any of these. Parents come
/// before the children that they bring.
void add_dependents(world_state& state, entity_set& chosen);

/// The one set for choosing subtrees, which is kept with the world. No observer may run while it is
/// in use.
[[nodiscard]] entity_set& set_of(world_state& state, entity_span members);

/// Afterwards, remapping the handles in the members' components is all that moving it needs.
/// Observers hear of each cut, and may link or destroy entities in turn.
void isolate(world& from, buffer<entity>& members);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/subtrees.ipp>
#endif
