// What `relate` and `unrelate` do, at once or by a command.
#pragma once

#include <tessera/query/access_set.hpp>
#include <tessera/scene/detail/deferred.hpp>
#include <tessera/scene/detail/link_ranges.hpp>
#include <tessera/scene/prefab.hpp>

namespace tessera::detail {

/// What is attached to a prefab becomes part of it.
void relate_now(world_state& state, const relation_type& type, const link_request& wanted,
                const char* call);

/// Returns false where commands can clash: an end has died, or the link would now close a loop.
bool relate_if_possible(world_state& state, const relation_type& type, const link_request& wanted,
                        const char* call);

/// A link to a dead target has gone already, so only a dead source counts as skipped.
void unrelate_later(commands& later, const relation_type& type, entity source, entity target,
                    bool all);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/link_changes.ipp>
#endif
