// Which rows of a chunk changed, for a feature that keeps data of its own in step with a world.
#pragma once

#include <tessera/query/views.hpp>
#include <tessera/world/watch.hpp>

namespace tessera {

/// The rows of a chunk that changed after `moment`, perhaps with others of their blocks of 64. For
/// a watch of a component, those whose value was written. For a watch of membership, those that got
/// another entity, were switched, or gained or lost a sparse component. An entity that moves may
/// leave its writes behind, so ask both.
[[nodiscard]] masked_chunk changed_rows(const watch& watched, chunk_view rows, stamp moment);

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/changed_rows.ipp>
#endif
