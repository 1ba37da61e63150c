// Adds up the bytes that archetypes and pools hold.
#pragma once

#include <tessera/world/detail/columns.hpp>

namespace tessera::detail {

[[nodiscard]] inline std::size_t bytes_held(const column& values, std::size_t capacity) noexcept {
    std::size_t bytes = capacity * values.stride;
    if (values.metadata == nullptr) { return bytes; }
    bytes += sizeof(column_metadata);
    for (const row_flags* flags : {values.metadata->present, values.metadata->disabled}) {
        bytes += flags != nullptr ? sizeof(row_flags) : 0;
    }
    for (const stamp_track* track : values.metadata->stamps) {
        if (track == nullptr) { continue; }
        bytes += sizeof(stamp_track) + (track->rows != nullptr ? capacity * sizeof(stamp) : 0);
    }
    return bytes;
}

[[nodiscard]] inline footprint footprint_of(const archetype& type) noexcept {
    footprint found{.components = type.ids.view().subspan(1),
                    .entities = type.size(),
                    .chunks = type.chunks.size()};
    for (const chunk* home : type.chunks) {
        found.held +=
            sizeof(chunk) + (home->column_count + home->sparse_columns.capacity()) * sizeof(column);
        found.held += home->special != nullptr ? sizeof(special_rows) : 0;
        home->for_each_column(
            [&](const column& values) { found.held += bytes_held(values, home->capacity); });
        for (const column& values : home->table()) {
            found.used += std::size_t{home->size} * values.stride;
        }
    }
    return found;
}

TESSERA_DETAIL_COLD_BODY void for_each_footprint(const store& data,
                                                 function_ref<void(const footprint&)> visit) {
    for (const archetype* each : data.archetypes.all()) {
        if (!each->chunks.empty()) { visit(footprint_of(*each)); }
    }
    for (const component_record* each : data.components.all()) {
        if (each->pool.bytes() == 0) { continue; }
        visit({.components = {&each->id, 1},
               .is_pool = true,
               .entities = each->pool.taken(),
               .used = each->pool.taken() * each->type->size,
               .held = each->pool.bytes()});
    }
}

} // namespace tessera::detail
