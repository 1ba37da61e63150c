// Turns the run-time components that a snapshot leaves out into types like any other.
#pragma once

#include <tessera/world/detail/image/exclusions.hpp>

namespace tessera::detail {

inline void construct_runtime_value(const component_type& type, void* place) {
    const component_definition& definition = runtime_type::of(type);
    if (definition.construct != nullptr) {
        definition.construct(definition.context, place);
    } else {
        std::memset(place, 0, type.size);
    }
}

TESSERA_DETAIL_BODY exclusions keep_exclusions(arena& memory, exclusions given) {
    if (given.definitions.empty()) { return given; }
    const std::size_t count = given.types.size() + given.definitions.size();
    auto* const types = static_cast<excluded_type*>(
        memory.allocate(count * sizeof(excluded_type), alignof(excluded_type)));
    excluded_type* next = types;
    for (const excluded_type& each : given.types) { ::new (next++) excluded_type{each}; }
    for (const component_definition& each : given.definitions) {
        const bool has_default = each.construct != nullptr || each.move == nullptr;
        ::new (next++) excluded_type{&keep_description(memory, runtime_type{each}),
                                     has_default ? &construct_runtime_value : nullptr};
    }
    return {{types, count}};
}

} // namespace tessera::detail
