// The bodies of runtime_components.hpp.
#pragma once

#include <tessera/world/runtime_components.hpp>

namespace tessera {

TESSERA_DETAIL_BODY std::string_view definition_error(const world& target,
                                                      const component_definition& definition) {
    if (definition.name.empty()) { return "it has no name"; }
    if (detail::state_of(target).components.find(definition.name) != no_component) {
        return "the world has a component of that name already";
    }
    if (!std::has_single_bit(definition.alignment) ||
        definition.alignment > detail::most_runtime_alignment) {
        return "its alignment is not a power of two from 1 to 4096";
    }
    if (definition.size > detail::most_runtime_size) { return "its size is over 1 GiB"; }
    if (definition.size % definition.alignment != 0) {
        return "its size is not a multiple of its alignment";
    }
    if (definition.storage != storage::table && definition.storage != storage::sparse) {
        return "its storage is neither table nor sparse";
    }
    if (definition.destroy != nullptr && definition.move == nullptr) {
        return "it has a destroy function but no move function";
    }
    if (definition.size == 0 && (definition.move != nullptr || definition.copy != nullptr)) {
        return "it has lifetime functions but no size";
    }
    std::size_t end = 0;
    for (const field_info& each : definition.fields) {
        if (each.name.empty() || each.type == nullptr) { return "a field has no name or no type"; }
        if (each.offset < end) { return "its fields overlap, or are not in order of offset"; }
        if (each.offset > definition.size || each.size > definition.size - each.offset) {
            return "a field reaches past its size";
        }
        end = each.offset + each.size;
    }
    return {};
}

TESSERA_DETAIL_BODY component_info info_of(const world& source, component_id id) {
    detail::require_known(detail::state_of(source), id);
    const detail::component_type& type = *detail::state_of(source).components[id].type;
    return {type.name, type.size, type.alignment, type.sparse ? storage::sparse : storage::table,
            type.relation_info != nullptr};
}

} // namespace tessera
