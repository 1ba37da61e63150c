// Lets a world outlive a shared library whose types it has met.
#pragma once

#include <tessera/world/detail/plugin_release.hpp>

namespace tessera {

/// A plug-in calls this last, from its own code, for each world that outlives it. Of the types that
/// it brought, the world keeps the plain ones with their values, and forgets those that need the
/// plug-in's code. It is refused while any of those has a value.
TESSERA_DETAIL_PER_MODULE inline void release_plugin(world& host) {
    detail::release_binary(detail::state_of(host), &detail::module_anchor);
}

} // namespace tessera
