// The bodies of plugin_release.hpp.
#pragma once

#include <tessera/world/detail/plugin_release.hpp>

namespace tessera::detail {

inline void require_no_values(const world_state& state, const component_record& record) {
    bool found = state.resources.reach(record.id, false) != nullptr;
    for_each_column_of(state, record.id, [&](const chunk& home, const column& values) {
        found = found || (record.type->sparse ? values.metadata->present->count : home.size) != 0;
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

inline const component_type& keep_without_code(arena& memory, component_type type) {
    type.references = nullptr;
    return keep_description(memory, type);
}

TESSERA_DETAIL_BODY void release_binary(world_state& state, const char* binary) {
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
        record->type = can_outlive_binary(*record->type) ? &keep_without_code(memory, *record->type)
                                                         : &keep_husk(memory, *record);
        for_each_column_of(state, record->id,
                           [&](chunk& /*home*/, column& values) { values.type = record->type; });
        state.observers.update_attention(record->id); // it may have had an `on_remove`
    }
}

} // namespace tessera::detail
