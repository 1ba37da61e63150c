// When the rows of one column were last written.
#pragma once

#include <tessera/storage/row_mask.hpp>

#include <atomic>

namespace tessera {

/// A moment in one world's history. Stamps only grow, and zero is before everything.
using stamp = std::uint64_t;

namespace detail {

/// Writers take `now`. A consumer keeps the result of `tick`: every later write is greater.
class stamp_clock {
public:
    [[nodiscard]] stamp now() const noexcept { return now_.load(std::memory_order_relaxed); }
    stamp tick() noexcept { return now_.fetch_add(1, std::memory_order_relaxed); }

private:
    std::atomic<stamp> now_{1};
};

/// A stamp that parallel systems may share.
class stamp_cell {
public:
    [[nodiscard]] stamp get() const noexcept { return value_.load(std::memory_order_relaxed); }

    void raise(stamp when) noexcept {
        stamp seen = get();
        while (seen < when &&
               !value_.compare_exchange_weak(seen, when, std::memory_order_relaxed)) {}
    }
    /// For a cell that no other thread is writing.
    void raise_alone(stamp when) noexcept {
        value_.store(larger(get(), when), std::memory_order_relaxed);
    }

private:
    std::atomic<stamp> value_{0};
};

/// One stamp a block, a summary above them and, where a type is tracked exactly, one a row below.
struct stamp_track {
    stamp_cell latest;
    stamp* rows = nullptr;
    stamp_cell blocks[most_blocks];

    [[nodiscard]] stamp of(row_index row) const noexcept {
        return rows != nullptr ? rows[row] : blocks[row / block_rows].get();
    }

    /// Gives a row its stamp, whatever the row's last occupant had.
    void put(row_index row, stamp when) noexcept {
        if (rows != nullptr) { rows[row] = when; }
        blocks[row / block_rows].raise(when);
        latest.raise(when);
    }

    /// Stamps those of `range` that `mask` has, or all of them if it is null.
    TESSERA_DETAIL_NOINLINE void raise(row_range range, const row_mask* mask, stamp when) noexcept {
        if (range.empty()) { return; }
        latest.raise(when);
        if (mask == nullptr && rows == nullptr && range.first % block_rows == 0) {
            for (; range.size() >= block_rows; range.first += block_rows) {
                blocks[range.first_block()].raise_alone(when);
            }
        }
        for (block_index block = range.first_block(); block < range.last_block(); ++block) {
            std::uint64_t bits = range.bits_in(block);
            if (mask != nullptr) { bits &= mask->words[block]; }
            if (bits != 0) { blocks[block].raise(when); }
            for (; rows != nullptr && bits != 0; bits &= bits - 1) {
                stamp& row =
                    rows[block * block_rows + static_cast<row_index>(std::countr_zero(bits))];
                row = larger(row, when);
            }
        }
    }

    /// Which of a block's `candidates` were stamped after `since`.
    [[nodiscard]] std::uint64_t newer(block_index block, std::uint64_t candidates,
                                      stamp since) const noexcept {
        if (blocks[block].get() <= since) { return 0; }
        for (std::uint64_t bits = candidates; rows != nullptr && bits != 0; bits &= bits - 1) {
            const row_index row =
                block * block_rows + static_cast<row_index>(std::countr_zero(bits));
            if (rows[row] <= since) { candidates &= ~bit_of(row); }
        }
        return candidates;
    }
};

/// The facts that are stamped. `written` on the entity column means membership: a row was filled,
/// vacated, enabled or disabled, or gained or lost a sparse component.
enum fact : std::uint8_t { fact_written, fact_added, fact_count };

} // namespace detail
} // namespace tessera
