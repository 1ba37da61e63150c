// What goes with a row besides its table values: its bits and its stamps.
#pragma once

#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

[[nodiscard]] TESSERA_DETAIL_INLINE location last_row(const archetype& of) noexcept {
    return {of.tail, of.tail->size - 1};
}

/// One row leaving its archetype, whose last row fills the gap.
struct row_move {
    location from;
    location last;
    location to; ///< `home` is null if the row is destroyed

    [[nodiscard]] TESSERA_DETAIL_INLINE bool leaves_gap() const noexcept {
        return last.row != from.row || last.home != from.home;
    }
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

TESSERA_DETAIL_INLINE void carry_stamps(const column& values, row_index from, const column& arrival,
                                        row_index to) noexcept {
    if (values.metadata == nullptr || arrival.metadata == nullptr) { return; }
    const auto carry = [&](const stamp_track* track, stamp_track* kept) {
        if (track != nullptr && kept != nullptr) { kept->put_alone(to, track->of(from)); }
    };
    carry(values.metadata->stamps[stamp_written], arrival.metadata->stamps[stamp_written]);
    carry(values.metadata->stamps[stamp_added], arrival.metadata->stamps[stamp_added]);
}

/// Takes a special row's bits to a vacant row. Those that have no column there are dropped. If
/// `to.home` is null all are, with the row's sparse values.
void move_bits(const store& data, location from, location to) noexcept;

/// Takes the stamps of a row's `carried` columns along an edge or, if that is null, within its
/// archetype.
TESSERA_DETAIL_INLINE void carry_stamps(std::uint64_t carried, location from, location to,
                                        const edge* path) noexcept {
    for (auto at = static_cast<column_index>(std::countr_zero(carried));;) {
        const column_index destination = path != nullptr ? path->destinations[at] : at;
        if (destination != no_column) {
            carry_stamps(from.home->columns()[at], from.row, to.home->columns()[destination],
                         to.row);
        }
        if (at >= 63) [[unlikely]] {
            if (++at == from.home->column_count) { return; }
        } else {
            carried &= carried - 1;
            if (carried == 0) { return; }
            at = static_cast<column_index>(std::countr_zero(carried));
        }
    }
}

/// The same for both rows of a move.
void carry_stamps(std::uint64_t carried, const row_move& move, const edge* path) noexcept;

/// Moves the bits and stamps of both rows, which have room where they go. It comes before their
/// values move. `path` is null if the row is destroyed.
TESSERA_DETAIL_INLINE void carry_metadata(const store& data, const row_move& move,
                                          const edge* path) noexcept {
    if (const std::uint64_t carried =
            move.from.home->owner->carried.load(std::memory_order_relaxed)) {
        carry_stamps(carried, move, path);
    }
    if (move.from.is_special()) { move_bits(data, move.from, move.to); }
    // If the two are one row, it is no longer special.
    if (move.last.is_special()) { move_bits(data, move.last, move.from); }
}

/// The same, and stamps the three places.
TESSERA_DETAIL_INLINE void move_metadata(const store& data, const row_move& move,
                                         const edge* path) noexcept {
    carry_metadata(data, move, path);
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
