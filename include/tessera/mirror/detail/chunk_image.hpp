// What a mirror last saw in one chunk, and the slot that it gave each row.
#pragma once

#include <tessera/mirror/detail/batch_table.hpp>

namespace tessera::detail {

/// The range of one batch's slots that holds that batch's rows of one chunk.
struct segment {
    batch_state* batch = nullptr; ///< null if the segment is not in use
    std::uint32_t first_slot = 0;
    std::uint32_t first_instance = 0;
    std::uint32_t capacity = 0;
    std::uint32_t held = 0;
    std::uint32_t shown = 0;
    std::uint32_t cursor = 0; ///< for whichever pass is walking the rows
    bool placed = false;      ///< it owns a range
    bool moved = false;       ///< the range is new, so no row has a slot in it
    bool in_row_order = true; ///< each row's slot is its own number

    [[nodiscard]] short_index* slot_rows() const noexcept {
        return batch->slot_rows.data() + first_slot;
    }
};

/// A row keeps its slot while its render id stays the same, whoever occupies it. So a spawn or a
/// death costs the rows that it touched, however the batches are mixed.
struct chunk_image : seen_chunk, pinned {
    /// Where the values of one row go.
    struct row_slot {
        short_index segment = no_index;
        short_index slot = no_index;
    };

    explicit chunk_image(memory_resource& memory) noexcept
        : seen_chunk{{}, buffer<entity>{memory}}, segments{memory}, row_slots{memory} {}

    segment* sole = nullptr; ///< set if one segment has every row, and its slots are the rows
    std::uint64_t walk = 0;  ///< the last that met the chunk
    row_index size = 0;
    bool has_fresh = false;
    bool redraw = false; ///< which rows are drawn, or from which slots, has changed
    std::uint64_t blocks_without_slots = 0;
    buffer<segment> segments;
    buffer<row_slot> row_slots;
    row_mask shown{};
    row_mask fresh{}; ///< shown rows whose slots do not hold their values yet

    /// Forgets the chunk, without telling the batches.
    void clear() noexcept {
        size = 0;
        sole = nullptr;
        walk = blocks_without_slots = 0;
        has_fresh = false;
        segments.clear();
        row_slots.clear();
        shown = fresh = {};
    }

    void mark_uploaded() noexcept {
        if (std::exchange(has_fresh, false)) { fresh = {}; }
    }

    /// Catches up with `blocks` of the chunk, which now has these occupants and ids. `matching` is
    /// the rows to draw; null means all. Rows that changed batch are left without a slot.
    void scan(batch_table& batches, std::span<const entity> now, const render_id* ids,
              const row_mask* matching, std::uint64_t blocks) {
        const row_range rows{0, static_cast<row_index>(now.size())};
        const row_range affected{0, larger(size, rows.last)};
        row_slots.pad_to(rows.last, {});
        occupants.pad_to(rows.last, {});
        for (std::size_t at = 0; at < segments.size(); ++at) {
            if (batch_state* batch = segments[at].batch) {
                batch->open_segment = static_cast<short_index>(at);
            }
        }
        first_unused_ = 0;
        const block_index first_resized =
            size == rows.last ? most_blocks : smaller(size, rows.last) / block_rows;
        for (block_index block = 0; block < affected.last_block(); ++block) {
            if ((blocks & bit_of(block)) == 0 && block < first_resized) { continue; }
            std::uint64_t drawn = block < rows.last_block() ? rows.bits_in(block) : 0;
            if (drawn != 0 && matching != nullptr) { drawn &= matching->words[block]; }
            scan_block(batches, now, ids, block, drawn);
        }
        size = rows.last;
        close_segments();
        find_sole();
    }

    /// Gives a slot to each row that lacks one. Every segment has been placed.
    void assign_slots() noexcept {
        for (segment& each : segments) {
            each.cursor = 0;
            if (!each.moved) { continue; }
            std::memset(each.slot_rows(), 0xFF, each.capacity * sizeof(short_index));
            each.in_row_order = true;
            blocks_without_slots = whole_block;
        }
        for (; blocks_without_slots != 0; blocks_without_slots &= blocks_without_slots - 1) {
            const row_index first = lowest(blocks_without_slots) * block_rows;
            for (row_index row = first; row < smaller(first + block_rows, size); ++row) {
                assign_slot(row);
            }
        }
        for (segment& each : segments) { each.moved = false; }
        find_sole();
    }

    [[nodiscard]] static row_index lowest(std::uint64_t bits) noexcept {
        return static_cast<row_index>(std::countr_zero(bits));
    }

private:
    std::size_t first_unused_ = 0; ///< in a scan, every segment before this one is in use

    void scan_block(batch_table& batches, std::span<const entity> now, const render_id* ids,
                    block_index block, std::uint64_t drawn) {
        const row_index first = block * block_rows;
        const auto end =
            static_cast<row_index>(smaller<std::size_t>(first + block_rows, row_slots.size()));
        const std::uint64_t was_drawn = std::exchange(shown.words[block], drawn);
        std::uint64_t regrouped = was_drawn ^ drawn;
        std::uint64_t replaced = 0;
        for (row_index row = first; row < end; ++row) {
            const bool exists = row < now.size();
            const short_index held_by = row_slots[row].segment;
            if (exists && occupants[row] != now[row]) {
                occupants[row] = now[row];
                replaced |= bit_of(row);
            }
            if (held_by == no_index ? exists : !exists || segments[held_by].batch->id != ids[row]) {
                regrouped |= bit_of(row);
            }
        }
        for (std::uint64_t bits = regrouped; bits != 0; bits &= bits - 1) {
            const row_index row = first + lowest(bits);
            const bool exists = row < now.size();
            row_slot& place = row_slots[row];
            if (place.segment != no_index) {
                segment& home = segments[place.segment];
                home.shown -= (was_drawn & bit_of(row)) != 0 ? 1U : 0U;
                if (!exists || home.batch->id != ids[row]) { leave(home, place); }
            }
            if (!exists) { continue; }
            if (place.segment == no_index) { join(batches.find_or_add(ids[row]), place); }
            segments[place.segment].shown += shown.test(row) ? 1U : 0U;
        }
        fresh.words[block] = (regrouped | replaced) & drawn;
        has_fresh = has_fresh || fresh.words[block] != 0;
        if (regrouped != 0) {
            blocks_without_slots |= bit_of(block);
            redraw = true;
        }
    }

    static void leave(segment& home, row_slot& place) noexcept {
        if (place.slot != no_index) { home.slot_rows()[place.slot] = no_index; }
        --home.held;
        --home.batch->held;
        place = {};
    }

    void join(batch_state& batch, row_slot& place) {
        if (batch.open_segment == no_index) {
            std::size_t& at = first_unused_;
            while (at < segments.size() && segments[at].batch != nullptr) { ++at; }
            segments.pad_to(at + 1, {});
            segments[at].batch = &batch;
            batch.open_segment = static_cast<short_index>(at);
        }
        place.segment = batch.open_segment;
        ++segments[place.segment].held;
        ++batch.held;
    }

    /// Frees the ranges of the segments that emptied or overflowed.
    void close_segments() noexcept {
        for (segment& each : segments) {
            if (each.batch == nullptr) { continue; }
            each.batch->open_segment = no_index;
            if (each.placed && (each.held == 0 || each.held > each.capacity)) {
                each.batch->ranges.give_back(each.first_slot, each.capacity);
                each.placed = false;
            }
            if (each.held == 0) { each = {}; }
        }
    }

    void find_sole() noexcept {
        segment* const first = size != 0 ? &segments[row_slots[0].segment] : nullptr;
        sole = first != nullptr && first->held == size && first->in_row_order ? first : nullptr;
    }

    void assign_slot(row_index row) noexcept {
        row_slot& place = row_slots[row];
        segment& home = segments[place.segment];
        short_index* const rows = home.slot_rows();
        if (place.slot == no_index || home.moved) {
            while (rows[home.cursor] != no_index) { ++home.cursor; }
            place.slot = static_cast<short_index>(home.cursor);
            home.in_row_order = home.in_row_order && place.slot == row;
            fresh.words[row / block_rows] |= shown.words[row / block_rows] & bit_of(row);
            has_fresh = redraw = true;
        }
        rows[place.slot] = shown.test(row) ? static_cast<short_index>(row) : hidden_row;
    }
};

} // namespace tessera::detail
