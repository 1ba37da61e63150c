// Rare work on a whole store: starting and stopping stamps, and giving memory back.
#pragma once

#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

/// Visits the column of one component in every chunk that has it, spare chunks too.
void for_each_column_of(const store& data, component_id id,
                        function_ref<void(chunk&, column&)> visit);

/// Counts one more watcher of a kind of stamp. With the first, what exists counts as written or
/// added now.
void start_watching(store& data, component_id id, stamp_kind which);

/// Counts one more watcher that needs a write stamp for each row.
void start_stamping_rows(store& data, component_id id);

/// Counts one more watcher that needs rows to keep their stamps when they move. Until now they have
/// not, so each gets at least the first stamp, which says that it exists.
void start_carrying(store& data, component_id id, stamp_kind which) noexcept;

/// `prune_metadata` stops the carrying itself.
inline void stop_carrying(store& data, component_id id, stamp_kind which) noexcept {
    data.sparse_carriers -= data.components.is_sparse(id) ? 1 : 0;
    --data.components[id].carriers[which];
}

/// Frees the stamps that nobody watches, and enable bits that are all on. No column moves.
void prune_metadata(store& data) noexcept;

/// Frees spare chunks, empty archetypes and unused pools. The entity table keeps its slots, since
/// they remember which handles are stale.
void shrink(store& data);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/upkeep.ipp>
#endif
