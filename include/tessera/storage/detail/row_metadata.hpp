// What goes with a row besides its table values: its bits and its stamps.
#pragma once

#include <tessera/storage/detail/store.hpp>
#include <tessera/storage/detail/value_moves.hpp>

namespace tessera::detail {

[[nodiscard]] TESSERA_DETAIL_INLINE location last_row(const archetype& of) noexcept {
    return {of.tail, of.tail->size - 1};
}

/// One row leaving its archetype, whose last row fills the gap.
struct row_move {
    location from;
    location last;
    location to; ///< `home` is null if the row is destroyed
};

/// Whether `to` has the sparse columns and the enable bits that a special row would bring with it.
/// Given a directory, it makes those that are missing.
bool fit_bits(location from, chunk& to, chunk_directory* maker);

/// True if `fit_bits` would surely find nothing to do for this row.
[[nodiscard]] TESSERA_DETAIL_INLINE bool fits_already(location from, const chunk& to) noexcept {
    if (!from.is_special()) { return true; }
    if (to.special == nullptr || from.has_disabled()) { return false; }
    const std::uint64_t may_lack = ~to.special->sparse_types | shared_sparse_bit;
    return (from.home->special->sparse_types & may_lack) == 0;
}

/// Fits both rows of a move. With a directory, it is all of the move that can fail.
TESSERA_DETAIL_INLINE bool fit_bits(const row_move& move, chunk_directory* maker) {
    return (move.to.home == nullptr || fits_already(move.from, *move.to.home) ||
            fit_bits(move.from, *move.to.home, maker)) &&
           (move.last.home == move.from.home || fits_already(move.last, *move.from.home) ||
            fit_bits(move.last, *move.from.home, maker));
}

/// Switches a row of a column that has enable bits. Returns whether that changed it.
TESSERA_DETAIL_INLINE bool set_disabled(location at, const column& values, bool disabled) noexcept {
    if (!values.metadata->disabled->set(at.row, disabled)) { return false; }
    if (disabled) {
        at.mark_special();
        at.home->special->disabled.words[at.row / block_rows] |= bit_of(at.row);
    }
    return true;
}

/// Takes a special row's bits to a vacant row. Those that have no column there are dropped. If
/// `to.home` is null all are, with the row's sparse values.
void move_bits(const store& data, location from, location to) noexcept;

/// The same for both rows of a move.
TESSERA_DETAIL_INLINE void move_bits(const store& data, const row_move& move) noexcept {
    if (move.from.is_special()) { move_bits(data, move.from, move.to); }
    // If the two are one row, it is no longer special.
    if (move.last.is_special()) { move_bits(data, move.last, move.from); }
}

/// As `shift_column`, for one kind of stamp of the column `at`. They go to `arrival`, from the row
/// `to` onwards, unless it is null.
TESSERA_DETAIL_INLINE void shift_stamps(column_index at, stamp_kind which, const gap* gaps,
                                        row_index count, location last, const column* arrival,
                                        row_index to) noexcept {
    const stamp_track* const fillers = last.home->columns()[at].stamps(which);
    if (fillers == nullptr) { return; }
    stamp_track* const kept = arrival != nullptr ? arrival->stamps(which) : nullptr;
    for (row_index i = 0; i < count; ++i) {
        const auto row = static_cast<row_index>(gaps[i].row);
        if (stamp_track* const left = gaps[i].home->columns()[at].stamps(which)) {
            if (kept != nullptr) { kept->put_alone(to + i, left->of(row)); }
            left->put_alone(row, fillers->of(last.row - i));
        }
    }
}

/// As `take_steps`, for the stamps of the `carried` columns. `path` is null if the rows are
/// destroyed.
TESSERA_DETAIL_INLINE void carry_stamps(std::uint64_t carried, const gap* gaps, row_index count,
                                        location last, location to, const edge* path) noexcept {
    for (auto at = static_cast<column_index>(std::countr_zero(carried));;) {
        const column_index destination = path != nullptr ? path->destinations[at] : no_column;
        const column* const arrival =
            destination != no_column ? to.home->columns() + destination : nullptr;
        shift_stamps(at, stamp_written, gaps, count, last, arrival, to.row);
        shift_stamps(at, stamp_added, gaps, count, last, arrival, to.row);
        if (at >= 63) [[unlikely]] {
            if (++at == last.home->column_count) { return; }
        } else {
            carried &= carried - 1;
            if (carried == 0) { return; }
            at = static_cast<column_index>(std::countr_zero(carried));
        }
    }
}

/// The same for one move.
void carry_stamps(std::uint64_t carried, const row_move& move, const edge* path) noexcept;

/// Moves the bits and stamps of both rows, which have room where they go, and stamps the three
/// places. It comes before their values move. `path` is null if the row is destroyed.
TESSERA_DETAIL_INLINE void move_metadata(const store& data, const row_move& move,
                                         const edge* path) noexcept {
    if (const std::uint64_t carried =
            move.from.home->owner->carried.load(std::memory_order_relaxed)) {
        carry_stamps(carried, move, path);
    }
    move_bits(data, move);
    if (data.components[entity_column_id].watchers[stamp_written].load(std::memory_order_relaxed) ==
        0) {
        return;
    }
    if (path != nullptr) { data.note_membership(move.to); }
    data.note_membership(move.from);
    data.note_membership(move.last);
}

/// False if a move has no bit to take along and no stamp to leave.
[[nodiscard]] TESSERA_DETAIL_INLINE bool needs_metadata(const store& data, location from,
                                                        location last) noexcept {
    return data.is_watched() ||
           (from.home->owner->has_metadata && (from.is_special() || last.is_special()));
}

/// Stamps a value that a row has just gained.
TESSERA_DETAIL_INLINE void note_added(const store& data, const column& values,
                                      row_index row) noexcept {
    if (values.metadata == nullptr) { return; }
    values.note_alone(stamp_written, row, data.clock.now());
    values.note_alone(stamp_added, row, data.clock.now());
}

/// Stamps those that it has gained along an edge with no sparse or replaced ones.
TESSERA_DETAIL_INLINE void note_added(const store& data, location at, const edge& path) noexcept {
    for (std::size_t i = 0; i < path.added.size(); ++i) {
        note_added(data, at.home->columns()[path.added_columns[i]], at.row);
    }
}

/// Stamps a new entity's row and its table values, and sets `stamped_block` if it can.
void note_created(const store& data, chunk& home, row_index row) noexcept;

/// All that a move along an edge needs besides its values. It may fail before it changes anything.
void depart(store& data, location from, chunk& open, const edge& path);

void note_switched(const store& data, location at, const column& switched, bool enabled) noexcept;

/// Switches a component of a row or, given the entity column, the whole row.
TESSERA_DETAIL_INLINE void set_enabled(store& data, location at, column& switched, bool enabled) {
    if (switched.metadata == nullptr || switched.metadata->disabled == nullptr ||
        at.home->special == nullptr) [[unlikely]] {
        if (enabled) { return; }
        data.chunks.allow_disabling(*at.home, switched);
    }
    if (!set_disabled(at, switched, !enabled)) { return; }
    if (switched.metadata->stamps[stamp_written] != nullptr ||
        at.home->columns()->metadata != nullptr) [[unlikely]] {
        note_switched(data, at, switched, enabled);
    }
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/row_metadata.ipp>
#endif
