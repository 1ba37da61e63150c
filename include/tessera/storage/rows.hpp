// Moving and erasing one row. The archetype's last row fills the gap.
#pragma once

#include <tessera/storage/store.hpp>

namespace tessera::detail {

[[nodiscard]] TESSERA_DETAIL_INLINE location last_row(const archetype& of) noexcept {
    return {of.tail, of.tail->size - 1};
}

/// Sends a value to `arrival`, unless that is null, and puts `filler`, which may be the same, in
/// its place. The value's size is from one to two `Piece`s.
template <std::size_t Piece>
TESSERA_DETAIL_INLINE void shift_pieces(std::byte* arrival, std::byte* cell,
                                        const std::byte* filler, std::size_t size) noexcept {
    const auto copy = [size](std::byte* to, const std::byte* from) {
        std::byte head[Piece];
        std::byte tail[Piece];
        std::memcpy(head, from, Piece);
        std::memcpy(tail, from + size - Piece, Piece);
        std::memcpy(to, head, Piece);
        std::memcpy(to + size - Piece, tail, Piece);
    };
    if (arrival != nullptr) { copy(arrival, cell); }
    copy(cell, filler);
}

TESSERA_DETAIL_NOINLINE void shift_value(const component_type& type, std::byte* arrival,
                                         std::byte* cell, std::byte* filler) noexcept {
    const auto relocate = [&](std::byte* to, std::byte* from) {
        if (type.relocate != nullptr) {
            type.relocate(type, to, from, 1);
        } else {
            copy_bytes(to, from, type.size);
        }
    };
    if (arrival != nullptr) {
        relocate(arrival, cell);
    } else {
        destroy_values(type, cell);
    }
    if (filler != cell) { relocate(cell, filler); }
}

/// Takes a row out of its archetype. Values go to `to` along `steps`, or are destroyed. Marks are
/// the caller's business.
template <bool Moves>
TESSERA_DETAIL_INLINE void vacate_row(store& data, location from, location to,
                                      const column_step* steps) noexcept {
    archetype& source = *from.home->owner;
    const location last = last_row(source);
    const entity moved = last.home->entities()[last.row];
    from.home->entities()[from.row] = moved;
    data.entities.move(moved, *from.home, from.row);
    const bool bytewise = source.bytewise;
    for (const column_step* const end = steps + source.steps.size(); steps != end; ++steps) {
        const std::size_t size = steps->stride;
        std::byte* const cell = from.home->columns()[steps->from].data + from.row * size;
        std::byte* const filler = last.home->columns()[steps->from].data + last.row * size;
        std::byte* arrival = nullptr;
        if (Moves && steps->to != no_column) {
            arrival = to.home->columns()[steps->to].data + to.row * size;
            TESSERA_DETAIL_ASSUME(arrival != nullptr);
        }
        if (bytewise && size - 8 <= 8) [[likely]] {
            shift_pieces<8>(arrival, cell, filler, size);
        } else if (bytewise && size - 4 < 4) {
            shift_pieces<4>(arrival, cell, filler, size);
        } else {
            shift_value(*from.home->columns()[steps->from].type, arrival, cell, filler);
        }
    }
    data.pop_row(source);
}

/// Moves an entity's values to a new row of `open`. The added columns are left unset.
TESSERA_DETAIL_INLINE row_index move_values(store& data, entity handle, location from, chunk& open,
                                            const edge& path) noexcept {
    const row_index row = data.push_rows(open);
    open.entities()[row] = handle;
    vacate_row<true>(data, from, {&open, row}, path.steps);
    data.entities.move(handle, open, row);
    return row;
}

/// Destroys an entity and its table values.
TESSERA_DETAIL_INLINE void erase_values(store& data, entity handle, location from) noexcept {
    vacate_row<false>(data, from, {}, from.home->owner->steps.data());
    data.entities.retire(handle);
}

/// Gives `to` the guests and enable bits that the row at `from` would bring with it.
TESSERA_DETAIL_NOINLINE void prepare_marks(store& data, location from, chunk& to) {
    if (from.home == &to) { return; }
    from.home->for_each_column([&](const column& values) {
        if (values.marks == nullptr || !values.is_present(from.row)) { return; }
        if (values.type->sparse) { data.chunks.guest(to, values.id); }
        if (!values.is_disabled(from.row)) { return; }
        column* const arrival = to.find(values.id);
        if (arrival != nullptr && arrival->disabled_rows() == nullptr) {
            data.chunks.allow_disabling(to, *arrival);
        }
    });
}

/// Takes a row's enable bits, stamps and sparse values to a vacant row. What has no column there,
/// or everything if `to.home` is null, is dropped.
TESSERA_DETAIL_NOINLINE void move_marks(const store& data, location from, location to) noexcept {
    from.home->for_each_column([&](const column& values) {
        if (values.marks == nullptr || !values.is_present(from.row)) { return; }
        const column_marks& marks = *values.marks;
        const bool was_disabled = marks.disabled != nullptr && marks.disabled->set(from.row, false);
        const column* const arrival = to.home != nullptr ? to.home->find(values.id) : nullptr;
        if (arrival == nullptr) {
            if (marks.present != nullptr) { values.evict(from.row); }
            return;
        }
        if (marks.present != nullptr) {
            marks.present->set(from.row, false);
            arrival->marks->present->set(to.row, true);
            if (values.stride != 0) { arrival->pointer(to.row) = values.pointer(from.row); }
        }
        if (was_disabled) { arrival->marks->disabled->set(to.row, true); }
        for (const fact which : {fact_written, fact_added}) {
            stamp_track* const track = arrival->stamps(which);
            if (track != nullptr && marks.stamps[which] != nullptr) {
                track->put(to.row, marks.stamps[which]->of(from.row));
            }
        }
    });
    data.note_membership(*from.home, {from.row, from.row + 1});
}

/// Does all that can fail before the row at `from` leaves, for `to` if that is not null.
inline void prepare_departure(store& data, location from, chunk* to) {
    const archetype& source = *from.home->owner;
    if (!source.marked) { return; }
    if (to != nullptr) { prepare_marks(data, from, *to); }
    prepare_marks(data, last_row(source), *from.home);
}

inline void depart_marks(const store& data, location from, location to) noexcept {
    const archetype& source = *from.home->owner;
    if (!source.marked) { return; }
    move_marks(data, from, to);
    const location last = last_row(source);
    if (last.home != from.home || last.row != from.row) { move_marks(data, last, from); }
}

/// Moves an entity with its marks, after `prepare_departure`. The added columns are left unset.
TESSERA_DETAIL_NOINLINE location move_row(store& data, entity handle, location from, chunk& open,
                                          const edge& path) noexcept {
    depart_marks(data, from, {&open, open.size});
    const row_index row = move_values(data, handle, from, open, path);
    data.note_membership(open, {row, row + 1});
    return {&open, row};
}

/// Destroys a living entity. It allocates only if the row that fills the gap brings marks that the
/// gap's chunk has not had before.
TESSERA_DETAIL_NOINLINE void erase_row(store& data, entity handle) {
    const location from = data.locate(handle);
    prepare_departure(data, from, nullptr);
    depart_marks(data, from, {});
    erase_values(data, handle, from);
}

TESSERA_DETAIL_NOINLINE void note_switched(const store& data, location at, const column& switched,
                                           bool enabled) noexcept {
    data.note_membership(*at.home, {at.row, at.row + 1});
    if (!enabled) { return; }
    // Consumers skipped the row while it was off, so coming back counts as a write.
    at.home->for_each_column([&](const column& values) {
        const bool revealed = &values == &switched || switched.id == entity_column_id;
        if (revealed && values.is_present(at.row)) {
            values.note(fact_written, at.row, data.clock.now());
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
    if (switched.marks->stamps[fact_written] != nullptr || at.home->columns()->marks != nullptr) {
        note_switched(data, at, switched, enabled);
    }
}

} // namespace tessera::detail
