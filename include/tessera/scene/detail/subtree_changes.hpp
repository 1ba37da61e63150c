// Copying a subtree, or making it a prefab.
#pragma once

#include <tessera/scene/detail/deferred.hpp>
#include <tessera/scene/detail/override_list.hpp>

namespace tessera::detail {

/// Tags a subtree. It leaves `settle` to the caller.
void mark_prefab(world_state& state, entity root);

void check_original(const world_state& state, entity root, const char* call);

/// The handles are in `out` before observers hear of the copies. `fill` lists any overrides.
void copy_subtree(world_state& state, entity root, std::span<entity> out, bool instantiates,
                  function_ref<void(override_list&)> fill = {});

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/subtree_changes.ipp>
#endif
