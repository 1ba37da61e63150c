// Moving and erasing one row. The archetype's last row fills the gap.
#pragma once

#include <tessera/storage/detail/store.hpp>
#include <tessera/storage/detail/value_moves.hpp>

namespace tessera::detail {

[[nodiscard]] TESSERA_DETAIL_INLINE location last_row(const archetype& of) noexcept {
    return {of.tail, of.tail->size - 1};
}

/// Puts the entity at `last` in the gap that `leaver` makes, which may be that same row.
TESSERA_DETAIL_INLINE void fill_gap(const store& data, entity leaver, location left,
                                    location last) noexcept {
    const entity filler = last.home->entities()[last.row];
    left.home->entities()[left.row] = filler;
    data.entities.records[filler.index()].place = data.entities.records[leaver.index()].place;
}

/// Moves an entity's values to a new row of `open`. The added columns are left unset, and marks are
/// the caller's business.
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

/// As `move_values` for `next(0)`, `next(1)` and so on, but a column at a time. It stops at an
/// entity that is not in the edge's source, or where a chunk ends, and returns the new rows.
template <class Next>
row_range move_run(store& data, const edge& path, chunk& open, std::size_t wanted,
                   Next next) noexcept {
    const archetype* const source = path.source;
    const location last = last_row(*source);
    const row_index first = open.size;
    const std::size_t most = smaller<std::size_t>(smaller<std::size_t>(wanted, block_rows),
                                                  smaller(last.row + 1, open.capacity - first));
    gap gaps[block_rows];
    row_index count = 0;
    for (; count < most; ++count) {
        const entity handle = next(count);
        const location from = data.locate(handle);
        if (from.home == nullptr || from.home->owner != source) { break; }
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

/// Gives `to` the guests and enable bits that the row at `from` would bring with it.
inline void prepare_marks(store& data, location from, chunk& to) {
    if (from.home == &to) { return; }
    const auto prepare_bit = [&](const column& values) {
        if (!values.is_disabled(from.row)) { return; }
        column* const arrival = to.find(values.id);
        if (arrival != nullptr && arrival->disabled_rows() == nullptr) {
            data.chunks.allow_disabling(to, *arrival);
        }
    };
    for (const column& values : from.home->table()) { prepare_bit(values); }
    for (const column& guest : from.home->guests) {
        if (!guest.is_present(from.row)) { continue; }
        data.chunks.guest(to, guest.id);
        prepare_bit(guest);
    }
}

/// Takes one column's enable bit and stamps from a row to a row of `arrival`, unless that is null.
TESSERA_DETAIL_INLINE void carry_marks(const column_metadata& marks, row_index from,
                                       const column* arrival, row_index to) noexcept {
    const bool was_disabled = marks.disabled != nullptr && marks.disabled->set(from, false);
    if (arrival == nullptr || arrival->marks == nullptr) { return; }
    if (was_disabled) { arrival->marks->disabled->set(to, true); }
    for (const stamp_kind which : {stamp_written, stamp_added}) {
        stamp_track* const track = arrival->marks->stamps[which];
        if (track != nullptr && marks.stamps[which] != nullptr) {
            track->put(to, marks.stamps[which]->of(from));
        }
    }
}

/// Takes a row's enable bits, stamps and sparse values to a vacant row: along `path`, or within the
/// archetype if that is null. What has no column there, or everything if `to.home` is null, is
/// dropped.
TESSERA_DETAIL_NOINLINE void move_marks(const store& data, location from, location to,
                                        const edge* path) noexcept {
    for (column_index i = 0; i < from.home->column_count; ++i) {
        const column_metadata* const marks = from.home->columns()[i].marks;
        if (marks == nullptr) { continue; }
        const column_index destination = path != nullptr ? path->destinations[i] : i;
        const bool arrives = to.home != nullptr && destination != no_column;
        carry_marks(*marks, from.row, arrives ? to.home->columns() + destination : nullptr, to.row);
    }
    for (const column& guest : from.home->guests) {
        if (!guest.is_present(from.row)) { continue; }
        if (to.home == nullptr) {
            guest.evict(from.row);
            continue;
        }
        const column& arrival = *to.home->find_guest(guest.id);
        guest.marks->present->flip(from.row, false);
        arrival.marks->present->flip(to.row, true);
        if (guest.stride != 0) { arrival.pointer(to.row) = guest.pointer(from.row); }
        carry_marks(*guest.marks, from.row, &arrival, to.row);
    }
    data.note_membership(from);
}

/// Does all that can fail before the row at `from` leaves, for `to` if that is not null.
TESSERA_DETAIL_NOINLINE void prepare_departure(store& data, location from, chunk* to) {
    const archetype& source = *from.home->owner;
    if (!source.marked) { return; }
    if (to != nullptr) { prepare_marks(data, from, *to); }
    prepare_marks(data, last_row(source), *from.home);
}

inline void depart_marks(const store& data, location from, location to, const edge* path) noexcept {
    const archetype& source = *from.home->owner;
    if (!source.marked) { return; }
    move_marks(data, from, to, path);
    const location last = last_row(source);
    if (last.home != from.home || last.row != from.row) { move_marks(data, last, from, nullptr); }
}

/// Stamps the components that a row has gained along an edge with no sparse or replaced ones.
TESSERA_DETAIL_NOINLINE void note_added(const store& data, location at, const edge& path) noexcept {
    const stamp now = data.clock.now();
    for (std::size_t i = 0; i < path.added.size(); ++i) {
        const column& values = at.home->columns()[path.added_columns[i]];
        values.note(stamp_written, at.row, now);
        values.note(stamp_added, at.row, now);
    }
}

/// Moves an entity with its marks, after `prepare_departure`. The added columns are left unset.
TESSERA_DETAIL_NOINLINE location move_row(store& data, entity handle, location from, chunk& open,
                                          const edge& path) noexcept {
    depart_marks(data, from, {&open, open.size}, &path);
    const row_index row = move_values(data, handle, from, open, path);
    data.note_membership({&open, row});
    return {&open, row};
}

/// Destroys a living entity. It allocates only if the row that fills the gap brings marks that the
/// gap's chunk has not had before.
TESSERA_DETAIL_NOINLINE void erase_row(store& data, entity handle) {
    const location from = data.locate(handle);
    prepare_departure(data, from, nullptr);
    depart_marks(data, from, {}, nullptr);
    erase_values(data, handle, from);
}

TESSERA_DETAIL_NOINLINE void note_switched(const store& data, location at, const column& switched,
                                           bool enabled) noexcept {
    data.note_membership(at);
    if (!enabled) { return; }
    // Consumers skipped the row while it was off, so coming back counts as a write.
    at.home->for_each_column([&](const column& values) {
        const bool revealed = &values == &switched || switched.id == entity_column_id;
        if (revealed && values.is_present(at.row)) {
            values.note(stamp_written, at.row, data.clock.now());
        }
    });
}

/// Switches a component of a row or, given the entity column, the whole row.
TESSERA_DETAIL_INLINE void set_enabled(store& data, location at, column& switched, bool enabled) {
    if (switched.marks == nullptr || switched.marks->disabled == nullptr) [[unlikely]] {
        if (enabled) { return; }
        data.chunks.allow_disabling(*at.home, switched);
    }
    if (!switched.marks->disabled->set(at.row, !enabled)) { return; }
    if (switched.marks->stamps[stamp_written] != nullptr || at.home->columns()->marks != nullptr)
        [[unlikely]] {
        note_switched(data, at, switched, enabled);
    }
}

} // namespace tessera::detail
