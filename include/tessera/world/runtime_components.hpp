// Defining components at run time, and asking a world about any of its components.
#pragma once

#include <tessera/storage/runtime_type.hpp>
#include <tessera/world/detail/runtime_component_list.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

/// The component or resource type of this name, or `no_component`. A C++ type goes by the
/// compiler's spelling, such as "game::position", once the world has met it.
[[nodiscard]] inline component_id find_component(const world& source, std::string_view name) {
    const component_id found = detail::state_of(source).components.find(name);
    return found == detail::entity_column_id ? no_component : found;
}

/// Why `define_component` would refuse a definition, for one that comes from a script or a file.
/// Empty if it would not.
[[nodiscard]] std::string_view definition_error(const world& target,
                                                const component_definition& definition);

/// Gives a world a new component, for use with its `_by_id` calls.
TESSERA_DETAIL_PER_MODULE inline component_id
define_component(world& target, const component_definition& definition) {
    detail::world_state& state = detail::state_of(target);
    detail::require_unfrozen(state, "defined a component");
    if (const std::string_view error = definition_error(target, definition); !error.empty()) {
        detail::fail({"the component \"", definition.name, "\" of size ", definition.size,
                      " and alignment ", definition.alignment, " cannot be defined: ", error},
                     "Correct the definition. definition_error checks one without refusing.");
    }
    return detail::define_like(state, detail::runtime_type{definition});
}

/// What a world knows of a component, whether C++ or `define_component` described it.
struct component_info {
    std::string_view name;    ///< what `find_component` takes
    std::size_t size;         ///< zero for a tag
    std::size_t alignment;    ///< a power of two
    tessera::storage storage; ///< table or sparse
    bool is_link = false; ///< a `link` or a list of them, which only `relate` can give to an entity
};

/// Describes a component that the world knows.
[[nodiscard]] component_info info_of(const world& source, component_id id);

/// The ids of an entity's components, enabled or not: those in tables by id, then the sparse ones.
/// A dead entity has none. It is a forward range, and lasts until the next structural change.
[[nodiscard]] inline detail::component_list components_of(const world& source, entity handle) {
    return detail::component_list{detail::state_of(source).locate(handle)};
}

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/runtime_components.ipp>
#endif
