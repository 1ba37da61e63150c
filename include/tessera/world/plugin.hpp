// Lets a world outlive a shared library whose types it has met.
#pragma once

#include <tessera/storage/runtime_type.hpp>
#include <tessera/world/world.hpp>

namespace tessera {
namespace detail {

[[nodiscard]] inline bool has_functions(const component_type& type) noexcept {
    return type.move != nullptr || type.copy != nullptr || type.references != nullptr ||
           type.on_remove != nullptr || type.annex != nullptr;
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

inline void require_no_values(const world_state& state, const component_record& record) {
    bool found = state.resources.reach(record.id, false) != nullptr;
    for_each_column_of(state, record.id, [&](const chunk& home, const column& values) {
        found = found || (record.type->sparse ? values.marks->present->count : home.size) != 0;
    });
    if (found) {
        fail({"a plug-in was released while the world had values of its ", record.type->name},
             "Remove them first. Or, for a type that the host knows, call id_of there before the "
             "plug-in uses it.");
    }
}

/// Keeps only the layout, which spare chunks still have, under a name that no type can match.
inline const component_type& keep_husk(arena& memory, const component_record& record) {
    char name[32];
    std::snprintf(name, sizeof name, "unloaded component %u", index_of(record.id));
    return keep_description(memory, {.name = name,
                                     .hash = record.hash,
                                     .module = &module_anchor,
                                     .size = record.type->size,
                                     .alignment = record.type->alignment,
                                     .sparse = record.type->sparse,
                                     .exact_changes = record.type->exact_changes});
}

TESSERA_DETAIL_NOINLINE void release_binary(world_state& state, const char* binary) {
    require_free(state, "released a plug-in");
    if (state.components[entity_column_id].type->module == binary) {
        fail({"release_plugin was called by the binary that created the world"},
             "Create the world in the host, and call release_plugin from the plug-in's own code.");
    }
    for (const component_record* record : state.components.all()) {
        if (depends_on(*record->type, binary) && !can_outlive_binary(*record->type)) {
            require_no_values(state, *record);
        }
    }
    state.archetypes.drop_empty(); // and with them the shortcuts, whose keys are addresses
    state.attachments.release(binary);
    for (component_record* record : state.components.all()) {
        if (!depends_on(*record->type, binary)) { continue; }
        arena& memory = state.components.descriptions;
        record->type = can_outlive_binary(*record->type) ? &keep_description(memory, *record->type)
                                                         : &keep_husk(memory, *record);
        for_each_column_of(state, record->id,
                           [&](chunk& /*home*/, column& values) { values.type = record->type; });
        state.observers.update_attention(record->id); // it may have had an `on_remove`
    }
}

} // namespace detail

/// A plug-in calls this last, from its own code, for each world that outlives it. Of the types that
/// it brought, the world keeps the plain ones with their values, and forgets those that need the
/// plug-in's code. It is refused while any of those has a value.
TESSERA_DETAIL_PER_MODULE inline void release_plugin(world& host) {
    detail::release_binary(detail::state_of(host), &detail::module_anchor);
}

} // namespace tessera
