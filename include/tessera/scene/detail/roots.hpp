// Finding the parent of an entity, and a root by its name.
#pragma once

#include <tessera/scene/name.hpp>
#include <tessera/scene/relation.hpp>

namespace tessera::detail {

/// A link names its source, so it also tells whether `child` is alive.
[[nodiscard]] TESSERA_DETAIL_INLINE entity parent_of(const world_state& state,
                                                     entity child) noexcept {
    const auto* const found = static_cast<const link_fields*>(
        sparse_values{state, type_of<link<child_of>>}.in_slot_of(state, child));
    return found != nullptr && found->ends[side_source] == child && !found->is_cut(child)
               ? found->ends[side_target]
               : entity{};
}

/// The first in iteration order of the entities that have this name and no parent, or null.
[[nodiscard]] TESSERA_DETAIL_NOINLINE entity find_root(const world_state& state,
                                                       const name& wanted) {
    entity found;
    for_each_chunk_having(
        state, state.components.find(type_of<name>), [&](chunk_ref home, column_ref names) {
            for (row_index row = 0; !found && !home.owner().is_hidden() && row < home.size();
                 ++row) {
                const entity named = home.entities()[row];
                if (names.get<const name>(row) == wanted && !parent_of(state, named)) {
                    found = named;
                }
            }
        });
    return found;
}

} // namespace tessera::detail
