// When the rows of one column were last written.
#pragma once

#include <tessera/storage/detail/row_mask.hpp>
#include <tessera/storage/stamps.hpp>

#include <atomic>

namespace tessera::detail {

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
    stamp_cell every_block; ///< a floor under `blocks`, so that a pass stamps a full chunk at once
    stamp* rows = nullptr;
    stamp_cell blocks[most_blocks];

    [[nodiscard]] stamp of_block(block_index block) const noexcept {
        return larger(every_block.get(), blocks[block].get());
    }
    [[nodiscard]] stamp of(row_index row) const noexcept {
        return rows != nullptr ? rows[row] : of_block(row / block_rows);
    }

    /// Whether `put` would change nothing.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool has(row_index row, stamp now) const noexcept {
        return rows == nullptr && blocks[row / block_rows].get() == now;
    }

    /// Gives a row its stamp, whatever the row's last occupant had.
    void put(row_index row, stamp when) noexcept {
        if (rows != nullptr) { rows[row] = when; }
        blocks[row / block_rows].raise(when);
        latest.raise(when);
    }

    /// As `put`, while no other thread uses the track. Returns false if the block had that stamp or
    /// a later one, as the summaries above it then have.
    TESSERA_DETAIL_INLINE bool put_alone(row_index row, stamp when) noexcept {
        if (rows != nullptr) [[unlikely]] { rows[row] = when; }
        stamp_cell& block = blocks[row / block_rows];
        if (block.get() >= when) [[likely]] { return false; }
        block.raise_alone(when);
        latest.raise_alone(when);
        return true;
    }

    /// Stamps those of `range` that `mask` has, or all of them if it is null.
    TESSERA_DETAIL_NOINLINE void raise(row_range range, const row_mask* mask, stamp when) noexcept {
        if (range.empty()) { return; }
        const bool by_blocks = mask == nullptr && rows == nullptr && range.first % block_rows == 0;
        if (by_blocks && range.size() == most_rows) {
            latest.raise_alone(when);
            return every_block.raise_alone(when);
        }
        latest.raise(when);
        if (by_blocks) {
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

    /// Which of the blocks of the first `size` rows were stamped after `since`, one bit each.
    [[nodiscard]] std::uint64_t newer_blocks(row_index size, stamp since) const noexcept {
        if (latest.get() <= since || size == 0) { return 0; }
        const block_index count = row_range{0, size}.last_block();
        const std::uint64_t in_use = row_range{0, count}.bits_in(0);
        if (every_block.get() > since) { return in_use; }
        static_assert(most_blocks % 8 == 0);
        std::uint64_t found = 0;
        for (block_index first = 0; first < count; first += 8) {
            // Written out, since compilers do not unroll a loop of atomic loads.
            const stamp_cell* const cells = blocks + first;
            const auto sign = [&](unsigned at) { return (since - cells[at].get()) >> 63U << at; };
            found |= (sign(0) | sign(1) | sign(2) | sign(3) | sign(4) | sign(5) | sign(6) | sign(7))
                     << first;
        }
        return found & in_use;
    }

    /// Which of a block's `candidates` were stamped after `since`.
    [[nodiscard]] std::uint64_t newer(block_index block, std::uint64_t candidates,
                                      stamp since) const noexcept {
        if (of_block(block) <= since) { return 0; }
        for (std::uint64_t bits = candidates; rows != nullptr && bits != 0; bits &= bits - 1) {
            const row_index row =
                block * block_rows + static_cast<row_index>(std::countr_zero(bits));
            if (rows[row] <= since) { candidates &= ~bit_of(row); }
        }
        return candidates;
    }
};

/// What is stamped. `written` on the entity column means membership: a row was filled,
/// vacated, enabled or disabled, or gained or lost a sparse component.
enum stamp_kind : std::uint8_t { stamp_written, stamp_added, stamp_kinds };

} // namespace tessera::detail
