// The bodies of row_metadata.hpp.
#pragma once

#include <tessera/storage/detail/row_metadata.hpp>

namespace tessera::detail {

TESSERA_DETAIL_NOINLINE bool fit_enable_bits(location from, chunk& to, chunk_directory* maker) {
    bool fits = true;
    from.home->for_each_column([&](const column& values) {
        column* const arrival = values.is_disabled(from.row) ? to.find(values.id) : nullptr;
        if (arrival == nullptr || arrival->disabled_rows() != nullptr) { return; }
        if (maker != nullptr) { maker->allow_disabling(to, *arrival); }
        fits = fits && to.special != nullptr && arrival->metadata != nullptr &&
               arrival->metadata->disabled != nullptr;
    });
    return fits;
}

TESSERA_DETAIL_BODY bool fit_bits(location from, chunk& to, chunk_directory* maker) {
    for (const column& sparse_column : from.home->sparse_columns) {
        if (to.find_sparse(sparse_column.id) != nullptr ||
            !sparse_column.metadata->present->mask.test(from.row)) [[likely]] {
            continue;
        }
        if (maker == nullptr) { return false; }
        maker->open_sparse_column(to, sparse_column.id);
    }
    return !from.has_disabled() || fit_enable_bits(from, to, maker);
}

TESSERA_DETAIL_NOINLINE void move_enable_bits(location from, location to) noexcept {
    from.home->special->disabled.words[from.row / block_rows] &= ~bit_of(from.row);
    from.home->for_each_column([&](const column& values) {
        if (!values.is_disabled(from.row)) { return; }
        values.metadata->disabled->flip(from.row, false);
        if (const column* const arrival = to.home != nullptr ? to.home->find(values.id) : nullptr) {
            set_disabled(to, *arrival, true);
        }
    });
}

TESSERA_DETAIL_NOINLINE void carry_sparse_stamps(location from, location to) noexcept {
    for (const column& sparse_column : from.home->sparse_columns) {
        if (!sparse_column.is_present(from.row)) { continue; }
        const column& arrival = *to.home->find_sparse(sparse_column.id);
        for (const stamp_kind which : {stamp_written, stamp_added}) {
            const stamp_track* const left = sparse_column.stamps(which);
            stamp_track* const kept = arrival.stamps(which);
            if (left != nullptr && kept != nullptr) { kept->put_alone(to.row, left->of(from.row)); }
        }
    }
}

TESSERA_DETAIL_NOINLINE void evict_all_sparse(location at) noexcept {
    for (const column& sparse_column : at.home->sparse_columns) {
        if (sparse_column.metadata->present->mask.test(at.row)) { sparse_column.evict(at.row); }
    }
}

TESSERA_DETAIL_BODY void move_bits(const store& data, location from, location to) noexcept {
    from.home->special->mask.words[from.row / block_rows] &= ~bit_of(from.row);
    if (from.has_disabled()) [[unlikely]] { move_enable_bits(from, to); }
    if (to.home == nullptr) { return evict_all_sparse(from); }
    if (data.sparse_carriers.load(std::memory_order_relaxed) != 0) [[unlikely]] {
        carry_sparse_stamps(from, to);
    }
    const block_index block = from.row / block_rows;
    const std::uint64_t bit = bit_of(from.row);
    for (const column& sparse_column : from.home->sparse_columns) {
        row_flags& present = *sparse_column.metadata->present;
        if ((present.mask.words[block] & bit) == 0) { continue; }
        present.flip(from.row, false);
        const column* arrival = to.home->sparse_columns.data();
        while (arrival->id != sparse_column.id) { ++arrival; }
        arrival->metadata->present->flip(to.row, true);
        to.mark_special();
    }
}

TESSERA_DETAIL_BODY void carry_stamps(std::uint64_t carried, const row_move& move,
                                      const edge* path) noexcept {
    const gap left{move.from.home, move.from.row};
    carry_stamps(carried, &left, 1, move.last, move.to, path);
}

TESSERA_DETAIL_BODY void note_created(const store& data, chunk& home, row_index row) noexcept {
    data.note_membership({&home, row});
    bool stamps_each_row = false;
    for (const column& values : home.table().subspan(1)) {
        if (values.metadata == nullptr) { continue; }
        note_added(data, values, row);
        for (const stamp_track* track : values.metadata->stamps) {
            stamps_each_row = stamps_each_row || (track != nullptr && track->rows != nullptr);
        }
    }
    if (!stamps_each_row) { home.stamped_block = block_time(row, data.clock.now()); }
}

TESSERA_DETAIL_BODY void depart(store& data, location from, chunk& open, const edge& path) {
    const row_move move{from, last_row(*path.source), {&open, open.size}};
    fit_bits(move, &data.chunks);
    move_metadata(data, move, &path);
    note_added(data, move.to, path);
}

TESSERA_DETAIL_BODY void note_switched(const store& data, location at, const column& switched,
                                       bool enabled) noexcept {
    data.note_membership(at);
    if (!enabled) { return; }
    // Consumers skipped the row while it was off, so coming back counts as a write.
    at.home->for_each_column([&](const column& values) {
        const bool revealed = &values == &switched || switched.id == entity_column_id;
        if (revealed && values.is_present(at.row)) {
            values.note_alone(stamp_written, at.row, data.clock.now());
        }
    });
}

} // namespace tessera::detail
