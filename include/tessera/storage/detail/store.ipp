// The bodies of store.hpp.
#pragma once

#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY store::store(memory_resource& source)
    : entities{source}, chunks{source, components, clock}, components{source},
      archetypes{source, components}, listed{source, components}, spare_cells{source},
      memory{source} {
    components.insert(type_of<entity_column>);
    archetypes.archetype_of({&entity_column_id, 1});
}

TESSERA_DETAIL_BODY void store::set_used(archetype& target, std::uint32_t used) noexcept {
    const std::uint32_t before = std::exchange(target.used, used);
    target.tail = used == 0 ? nullptr : target.chunks[used - 1];
    if (before == 0 && used != 0) { listed.note_filled(target); }
    if (before != 0 && used == 0) { listed.note_emptied(target); }
}

TESSERA_DETAIL_BODY chunk& store::fit_chunk(archetype& target, std::size_t position,
                                            row_index rows) {
    const row_index capacity = smaller(
        position == 0 ? std::bit_ceil(larger(rows, first_rows)) : most_rows, target.full_rows);
    if (position == target.chunks.size()) { return chunks.add_spare(target, capacity); }
    chunk& existing = *target.chunks[position];
    if (existing.capacity < rows) { chunks.resize(existing, capacity); }
    return existing;
}

TESSERA_DETAIL_COLD_BODY void store::reserve(archetype& target, std::size_t count) {
    const std::size_t total = target.size() + count;
    for (std::size_t at = target.size() / target.full_rows; at * target.full_rows < total; ++at) {
        const std::size_t rows =
            smaller<std::size_t>(total - at * target.full_rows, target.full_rows);
        fit_chunk(target, at, static_cast<row_index>(rows));
    }
}

TESSERA_DETAIL_COLD_BODY void store::release_chunks() noexcept {
    for (archetype* each : archetypes.all()) {
        for (chunk* doomed : each->chunks) {
            doomed->for_each_column([&](const column& values) { values.clear(doomed->size); });
            chunks.release(*doomed);
        }
        each->chunks.reset();
        each->tail = nullptr;
        each->used = 0;
    }
}

TESSERA_DETAIL_BODY chunk& store::open_another_chunk(archetype& target) {
    const bool tail_can_grow = target.tail != nullptr && target.tail->size < target.full_rows;
    return tail_can_grow ? fit_chunk(target, target.used - 1, target.tail->size + 1)
                         : fit_chunk(target, target.used, 1);
}

TESSERA_DETAIL_BODY void store::stamp_membership(const chunk& home, row_range rows,
                                                 const row_mask* among) const noexcept {
    home.columns()->note(stamp_written, rows, among, clock.now());
    home.owner->membership.raise(clock.now());
}

TESSERA_DETAIL_BODY void store::stamp_membership(location at) const noexcept {
    const stamp now = clock.now();
    at.home->columns()->note_alone(stamp_written, at.row, now);
    at.home->owner->membership.raise_alone(now);
}

} // namespace tessera::detail
