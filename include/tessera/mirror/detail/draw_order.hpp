// Numbers the instances of each batch, and points them at their slots.
#pragma once

#include <tessera/mirror/detail/chunk_layout.hpp>

namespace tessera::detail {

inline void restart_instances(batch_state& batch, bool with_slots) {
    batch.instances = 0;
    batch.runs.clear();
    batch.instance_rows.pad_to(batch.capacity, 0);
    if (!batch.allocated) { batch.pointers.clear(); }
    if (has_chunk_layout && with_slots) {
        batch.pointers.pad_to(batch.capacity, batch_state::unsent);
    }
}

TESSERA_DETAIL_INLINE void set_instance(const segment& home, std::uint32_t instance, row_index row,
                                        short_index slot, bool with_slots) noexcept {
    home.batch->instance_rows[instance] = static_cast<short_index>(row);
    if (has_chunk_layout && with_slots) { home.batch->point(instance, home.first_slot + slot); }
}

/// As `set_instance`, for a whole block of a chunk's sole segment.
inline void set_block(segment& home, row_index first_row, bool with_slots) noexcept {
    short_index* const rows = home.batch->instance_rows.data() + home.cursor;
    for (row_index i = 0; i < block_rows; ++i) {
        rows[i] = static_cast<short_index>(first_row + i);
    }
    if (has_chunk_layout && with_slots) {
        home.batch->point_block(home.cursor, home.first_slot + first_row);
    }
    home.cursor += block_rows;
}

/// Appends a chunk's rows to their batches. It visits them only if they or their numbers changed.
inline void append_instances(chunk_image& image, bool with_slots) {
    bool redraw = std::exchange(image.redraw, false);
    for (segment& each : image.segments) {
        if (each.shown == 0) { continue; }
        redraw = redraw || each.first_instance != each.batch->instances;
        each.cursor = each.first_instance = each.batch->instances;
        each.batch->instances += each.shown;
    }
    for (block_index block = 0; redraw && block * block_rows < image.size; ++block) {
        if (image.sole != nullptr && image.shown.words[block] == whole_block) {
            set_block(*image.sole, block * block_rows, with_slots);
            continue;
        }
        for (std::uint64_t bits = image.shown.words[block]; bits != 0; bits &= bits - 1) {
            const row_index row = block * block_rows + chunk_image::lowest(bits);
            const chunk_image::row_slot place = image.row_slots[row];
            segment& home = image.segments[place.segment];
            set_instance(home, home.cursor++, row, place.slot, with_slots);
        }
    }
    for (const segment& each : image.segments) {
        if (each.shown == 0) { continue; }
        const short_index* const rows = each.batch->instance_rows.data() + each.first_instance;
        const bool consecutive = rows[each.shown - 1] == rows[0] + each.shown - 1;
        each.batch->runs.push_back({&image, each.first_instance, each.shown, consecutive});
    }
}

/// Instances come in the order that the query iterates.
inline void order_by_query(const batch_table& batches, const chunk_layout& layout,
                           bool with_slots) {
    for (batch_state* batch : batches.active()) { restart_instances(*batch, with_slots); }
    for (chunk_image* image : layout.images()) { append_instances(*image, with_slots); }
}

/// Instances are those of `order`, a range of distinct entities, that the query draws.
inline void order_by_list(const batch_table& batches, const chunk_layout& layout, bool with_slots,
                          const world_state& state, std::span<const entity> order) {
    for (batch_state* batch : batches.active()) { restart_instances(*batch, with_slots); }
    for (chunk_image* image : layout.images()) { image->redraw = false; }
    for (const entity handle : order) {
        const row_place at = place_of(state, handle);
        const chunk_image* const image = at ? layout.find(at.home) : nullptr;
        if (image == nullptr || !image->shown.test(at.row)) { continue; }
        const chunk_image::row_slot place = image->row_slots[at.row];
        const segment& home = image->segments[place.segment];
        batch_state& batch = *home.batch;
        if (batch.runs.empty() || batch.runs.back().from != image) {
            batch.runs.push_back({image, batch.instances, 0, false});
        }
        ++batch.runs.back().count;
        set_instance(home, batch.instances++, at.row, place.slot, with_slots);
    }
}

} // namespace tessera::detail
