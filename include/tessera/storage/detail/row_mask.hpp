// Rows, blocks of rows, and sets of rows within one chunk.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <bit>
#include <cstdint>

namespace tessera::detail {

using row_index = std::uint32_t;
using block_index = std::uint32_t;

inline constexpr unsigned row_bits = 12;
inline constexpr row_index most_rows = 1U << row_bits;
inline constexpr row_index block_rows = 64;
inline constexpr block_index most_blocks = most_rows / block_rows;
inline constexpr std::uint64_t whole_block = ~std::uint64_t{0};

[[nodiscard]] TESSERA_DETAIL_INLINE constexpr std::uint64_t bit_of(row_index row) noexcept {
    return std::uint64_t{1} << (row % block_rows);
}

/// Visits the position of each set bit, from the lowest.
template <class Visitor>
TESSERA_DETAIL_INLINE void for_each_bit(std::uint64_t bits, Visitor visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
    }
}

/// The rows from `first` up to, but not including, `last`.
struct row_range {
    row_index first = 0;
    row_index last = 0;

    [[nodiscard]] TESSERA_DETAIL_INLINE bool empty() const noexcept { return first >= last; }
    [[nodiscard]] TESSERA_DETAIL_INLINE row_index size() const noexcept { return last - first; }
    [[nodiscard]] block_index first_block() const noexcept { return first / block_rows; }
    [[nodiscard]] block_index last_block() const noexcept {
        return (last + block_rows - 1) / block_rows;
    }

    /// Which rows of one of its blocks the range covers.
    [[nodiscard]] std::uint64_t bits_in(block_index block) const noexcept {
        std::uint64_t bits = whole_block;
        if (block == first / block_rows) { bits &= ~(bit_of(first) - 1); }
        if (block == last / block_rows) { bits &= bit_of(last) - 1; }
        return bits;
    }
};

/// One bit a row. It starts unset, since most passes never fill it in.
struct row_mask {
    std::uint64_t words[most_blocks];

    [[nodiscard]] TESSERA_DETAIL_INLINE bool test(row_index row) const noexcept {
        return (words[row / block_rows] >> (row % block_rows) & 1U) != 0;
    }

    /// The first of `rows` whose bit equals `wanted`, or `rows.last`.
    [[nodiscard]] row_index find(bool wanted, row_range rows) const noexcept {
        const std::uint64_t flip = wanted ? 0 : whole_block;
        for (row_index row = rows.first; row < rows.last; row = (row | (block_rows - 1)) + 1) {
            if (const std::uint64_t bits = (words[row / block_rows] ^ flip) >> (row % block_rows)) {
                return smaller(row + static_cast<row_index>(std::countr_zero(bits)), rows.last);
            }
        }
        return rows.last;
    }

    /// The first unbroken run of set rows among `rows`; empty if there is none.
    [[nodiscard]] row_range first_run(row_range rows) const noexcept {
        const row_index first = find(true, rows);
        return {first, find(false, {first, rows.last})};
    }

    [[nodiscard]] row_index count(row_range rows) const noexcept {
        int total = 0;
        for (block_index block = rows.first_block(); block < rows.last_block(); ++block) {
            total += std::popcount(words[block] & rows.bits_in(block));
        }
        return static_cast<row_index>(total);
    }
};

/// A mask that knows whether any bit is set. The bits of vacant rows are always clear.
struct row_flags {
    row_index count = 0;
    row_mask mask{};

    /// Returns whether that changed the bit.
    TESSERA_DETAIL_INLINE bool set(row_index row, bool value) noexcept {
        if (mask.test(row) == value) { return false; }
        flip(row, value);
        return true;
    }
    /// For a bit that is known to differ.
    TESSERA_DETAIL_INLINE void flip(row_index row, bool value) noexcept {
        mask.words[row / block_rows] ^= bit_of(row);
        count = value ? count + 1 : count - 1;
    }
};

} // namespace tessera::detail
