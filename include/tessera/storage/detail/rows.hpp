// Moving and erasing one row. The archetype's last row fills the gap.
#pragma once

#include <tessera/storage/detail/row_metadata.hpp>

namespace tessera::detail {

/// Puts the entity at `last` in the gap that `leaver` makes, which may be that same row.
TESSERA_DETAIL_INLINE void fill_gap(const store& data, entity leaver, location left,
                                    location last) noexcept {
    const entity filler = last.home->entities()[last.row];
    left.home->entities()[left.row] = filler;
    data.entities.records[filler.index()].place = data.entities.records[leaver.index()].place;
}

/// Moves an entity's values to a new row of `open`. The added columns are left unset, and metadata
/// are the caller's business.
TESSERA_DETAIL_INLINE row_index move_values(store& data, entity handle, location from, chunk& open,
                                            const edge& path) noexcept {
    const location last = last_row(*path.source);
    const row_index row = data.push_rows(open);
    data.pop_rows(*last.home);
    fill_gap(data, handle, from, last);
    open.entities()[row] = handle;
    data.entities.move(handle, open, row);
    const gap left{from.home, from.row};
    take_steps(path.steps, &left, 1, last, {&open, row});
    return row;
}

/// Moves `next(0)`, `next(1)` and so on along an edge, a column at a time, and returns the new
/// rows. It stops at an entity that is not in the edge's source, where a chunk ends, or where it
/// would have to allocate. Without `Marked`, neither archetype is.
template <bool Marked, class Next>
row_range move_run(store& data, const edge& path, chunk& open, std::size_t wanted,
                   Next next) noexcept {
    const archetype* const source = path.source;
    const location last = last_row(*source);
    const row_index first = open.size;
    const std::size_t most = smaller<std::size_t>(smaller<std::size_t>(wanted, block_rows),
                                                  smaller(last.row + 1, open.capacity - first));
    [[maybe_unused]] const bool is_watched = data.is_watched();
    gap gaps[block_rows];
    row_index count = 0;
    for (; count < most; ++count) {
        const entity handle = next(count);
        const location from = data.locate(handle);
        if (from.home == nullptr || from.home->owner != source) { break; }
        if constexpr (Marked) {
            const location filler{last.home, last.row - count};
            if (from.is_special() || filler.is_special()) {
                const row_move move{from, filler, {&open, first + count}};
                if (!fit_bits(move, nullptr)) { break; }
                move_bits(data, move);
            }
            if (is_watched) { data.note_membership(from); }
        }
        gaps[count] = {from.home, from.row};
        fill_gap(data, handle, from, {last.home, last.row - count});
        open.entities()[first + count] = handle;
        data.entities.move(handle, open, first + count);
    }
    if (count != 0) {
        data.push_rows(open, count);
        data.pop_rows(*last.home, count);
        take_steps(path.steps, gaps, count, last, {&open, first});
    }
    if (Marked && is_watched && count != 0) {
        if (const std::uint64_t carried = source->carried.load(std::memory_order_relaxed)) {
            carry_stamps(carried, gaps, count, last, {&open, first}, &path);
        }
        data.note_membership(*last.home, {last.row + 1 - count, last.row + 1});
        data.note_membership(open, {first, first + count});
        for (std::size_t i = 0; i < path.added.size(); ++i) {
            for (const stamp_kind which : {stamp_written, stamp_added}) {
                open.columns()[path.added_columns[i]].note(which, {first, first + count}, nullptr,
                                                           data.clock.now());
            }
        }
    }
    return {first, first + count};
}

/// Destroys an entity and its table values.
TESSERA_DETAIL_INLINE void erase_values(store& data, entity handle, location from) noexcept {
    const archetype& source = *from.home->owner;
    const location last = last_row(source);
    data.pop_rows(*last.home);
    fill_gap(data, handle, from, last);
    data.entities.retire(handle);
    const gap left{from.home, from.row};
    for (const column_step* step = source.steps.data(); step->stride != 0; ++step) {
        take_step<false>(*step, &left, 1, last, {});
    }
}

/// Does all that can fail before the row at `from` leaves, for `to` if that is not null.
TESSERA_DETAIL_INLINE void prepare_departure(store& data, location from, chunk* to) {
    if (from.home->owner->has_metadata) {
        fit_bits({from, last_row(*from.home->owner), {to, 0}}, &data.chunks);
    }
}

/// Moves an entity with its metadata, after `prepare_departure`. The added columns are left unset.
TESSERA_DETAIL_INLINE location move_row(store& data, entity handle, location from, chunk& open,
                                        const edge& path) noexcept {
    if (path.source->has_metadata || path.target->has_metadata) {
        move_metadata(data, {from, last_row(*path.source), {&open, open.size}}, &path);
    }
    return {&open, move_values(data, handle, from, open, path)};
}

/// Destroys a living entity. It allocates only if the row that fills the gap brings bits that the
/// gap's chunk has not had before.
TESSERA_DETAIL_INLINE void erase_row(store& data, entity handle, location from) {
    const archetype& source = *from.home->owner;
    if (source.has_metadata && needs_metadata(data, from, last_row(source))) {
        const row_move move{from, last_row(source), {}}; // in here, since it lives on the stack
        fit_bits(move, &data.chunks);
        move_metadata(data, move, nullptr);
    }
    erase_values(data, handle, from);
}

} // namespace tessera::detail
