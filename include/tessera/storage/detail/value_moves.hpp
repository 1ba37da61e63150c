// Taking values out of a column, and filling their gaps from its end.
#pragma once

#include <tessera/storage/detail/archetype.hpp>

namespace tessera::detail {

/// A row that has been left. Unlike a `location`, it costs nothing to declare an array of them.
struct gap {
    chunk* home;
    std::size_t row;
};

/// Each shifter sends the value in `cell` to `arrival`, or drops it if that is null, and puts
/// `filler`, which may be the same, in its place.
///
/// This one is for plain values of one to two `Piece`s.
template <std::size_t Piece>
struct piece_shifter {
    std::size_t size;

    TESSERA_DETAIL_INLINE void operator()(std::byte* arrival, std::byte* cell,
                                          const std::byte* filler) const noexcept {
        if (arrival != nullptr) { copy(arrival, cell); }
        copy(cell, filler);
    }
    TESSERA_DETAIL_INLINE void copy(std::byte* to, const std::byte* from) const noexcept {
        std::byte head[Piece];
        std::byte tail[Piece];
        std::memcpy(head, from, Piece);
        std::memcpy(tail, from + size - Piece, Piece);
        std::memcpy(to, head, Piece);
        std::memcpy(to + size - Piece, tail, Piece);
    }
};

/// For any value.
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

/// Shifts one column for `count` rows in turn. Their fillers are the rows from `last` backwards,
/// and they arrive in the rows from `to` onwards, unless `Moves` is false.
template <bool Moves, class Shifter>
TESSERA_DETAIL_INLINE void shift_column(column_step step, const gap* gaps, row_index count,
                                        location last, location to, Shifter shift) noexcept {
    const std::size_t size = step.stride;
    std::byte* const fillers = last.home->columns()[step.from].data + last.row * size;
    std::byte* arrivals = nullptr;
    if constexpr (Moves) { arrivals = to.home->columns()[step.to].data + to.row * size; }
    for (std::size_t i = 0; i < count; ++i) {
        std::byte* const arrival = Moves ? arrivals + i * size : nullptr;
        TESSERA_DETAIL_ASSUME(!Moves || arrival != nullptr);
        shift(arrival, gaps[i].home->columns()[step.from].data + gaps[i].row * size,
              fillers - i * size);
    }
}

/// As `shift_column`, with the best shifter for the column's type.
template <bool Moves>
TESSERA_DETAIL_INLINE void take_step(const column_step& step, const gap* gaps, row_index count,
                                     location last, location to) noexcept {
    if (step.piece == 8) [[likely]] {
        shift_column<Moves>(step, gaps, count, last, to, piece_shifter<8>{step.stride});
    } else if (step.piece == 4) {
        shift_column<Moves>(step, gaps, count, last, to, piece_shifter<4>{step.stride});
    } else {
        const component_type& type = *last.home->columns()[step.from].type;
        shift_column<Moves>(step, gaps, count, last, to,
                            [&](std::byte* arrival, std::byte* cell, std::byte* filler) {
                                shift_value(type, arrival, cell, filler);
                            });
    }
}

/// Moves the values of the rows at `gaps` along an edge's steps.
TESSERA_DETAIL_INLINE void take_steps(const column_step* steps, const gap* gaps, row_index count,
                                      location last, location to) noexcept {
    for (; steps->to != no_column; ++steps) { take_step<true>(*steps, gaps, count, last, to); }
    for (; steps->stride != 0; ++steps) { take_step<false>(*steps, gaps, count, last, to); }
}

} // namespace tessera::detail
