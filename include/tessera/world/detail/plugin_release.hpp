// Dropping what a world knows that depends on one binary's code.
#pragma once

#include <tessera/storage/runtime_type.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

/// A C++ type's values can do without the function that finds the handles in their fields.
[[nodiscard]] inline bool has_functions(const component_type& type) noexcept {
    return type.move != nullptr || type.copy != nullptr || type.has_references_trait ||
           (type.module == nullptr && type.references != nullptr) || type.on_remove != nullptr ||
           type.relation_info != nullptr;
}

[[nodiscard]] inline bool depends_on(const component_type& type, const char* binary) noexcept {
    return type.module != nullptr
               ? type.module == binary
               : has_functions(type) && static_cast<const runtime_type&>(type).definer == binary;
}

/// Whether its values can be kept with no code, and be recognised by another binary.
[[nodiscard]] inline bool can_outlive_binary(const component_type& type) noexcept {
    return !has_functions(type) && (type.module == nullptr || can_be_shared(type.identity));
}

void release_binary(world_state& state, const char* binary);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/plugin_release.ipp>
#endif
