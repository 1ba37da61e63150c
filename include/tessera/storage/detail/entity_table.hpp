// Gives out handles, and knows where each entity lives.
#pragma once

#include <tessera/storage/detail/chunk.hpp>

namespace tessera::detail {

struct entity_record {
    static constexpr std::uint32_t vacant = 1U << 31U;

    entity_record() = default;
    TESSERA_DETAIL_INLINE entity_record(std::uint32_t its_generation,
                                        std::uint32_t its_place) noexcept
        : place{its_place}, generation{its_generation} {}

    // They lie as in a handle, so that one load checks both.
    /// The chunk's index above the row; or `vacant` and the index of the next free slot.
    std::uint32_t place;
    /// The occupant's generation or, in a vacant slot, the next occupant's. Never zero.
    std::uint32_t generation;

    [[nodiscard]] TESSERA_DETAIL_INLINE chunk_index home() const noexcept {
        return place >> row_bits;
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE row_index row() const noexcept {
        return place & (most_rows - 1);
    }
};

/// The slot freed last is reused first. A slot whose generation has run out is never reused.
struct entity_table {
    static constexpr std::uint32_t no_slot = first_pending_index - 1;
    static constexpr std::uint32_t last_generation = 0xFFFFFFFFU;

    explicit entity_table(memory_resource& memory) noexcept : records{memory} {}

    buffer<entity_record> records;
    std::uint32_t first_free = no_slot;
    std::uint32_t free_count = 0;
    std::size_t living = 0;

    /// Null if the entity is not alive.
    [[nodiscard]] TESSERA_DETAIL_INLINE const entity_record* find(entity handle) const noexcept {
        if (handle.index() >= records.size()) [[unlikely]] { return nullptr; }
        const entity_record& record = records[handle.index()];
        // An index never has the bit that marks a slot as vacant, so one test covers both.
        const std::uint64_t bits = std::uint64_t{record.generation} << 32U | record.place;
        if (((bits ^ handle.bits()) >> 31U) != 0) [[unlikely]] { return nullptr; }
        TESSERA_DETAIL_ASSUME(records.data() != nullptr);
        return &record;
    }

    TESSERA_DETAIL_INLINE void prefetch(entity handle) const noexcept {
        if (handle.index() < records.size()) { TESSERA_DETAIL_PREFETCH(&records[handle.index()]); }
    }

    /// After this, `count` handles can be issued without failing.
    TESSERA_DETAIL_INLINE void make_room(std::size_t count) {
        if (count > free_count + records.capacity() - records.size()) [[unlikely]] { grow(count); }
    }

    /// The handle that will be issued next.
    [[nodiscard]] entity next() const noexcept {
        return free_count == 0 ? entity{static_cast<std::uint32_t>(records.size()), 1}
                               : entity{first_free, records[first_free].generation};
    }

    TESSERA_DETAIL_INLINE entity issue(const chunk& home, row_index row) noexcept {
        ++living;
        if (free_count == 0) {
            const auto index = static_cast<std::uint32_t>(records.size());
            records.set_size(std::size_t{index} + 1);
            records[index] = {1, place_of(home, row)};
            return {index, 1};
        }
        const std::uint32_t index = first_free;
        entity_record& record = records[index];
        first_free = record.place & ~entity_record::vacant;
        --free_count;
        record.place = place_of(home, row);
        return {index, record.generation};
    }

    /// Issues a handle for each row, into the chunk's entity column.
    void issue(const chunk& home, row_range rows) noexcept {
        entity* const handles = home.entities();
        for (; !rows.empty() && free_count != 0; ++rows.first) {
            handles[rows.first] = issue(home, rows.first);
        }
        const auto index = static_cast<std::uint32_t>(records.size());
        const std::uint32_t place = place_of(home, rows.first);
        const row_index count = rows.size();
        entity_record* const added = records.end();
        entity* const issued = handles + rows.first;
        for (row_index i = 0; i < count; ++i) { added[i] = {1, place + i}; }
        for (row_index i = 0; i < count; ++i) { issued[i] = {index + i, 1}; }
        records.set_size(std::size_t{index} + count);
        living += count;
    }

    TESSERA_DETAIL_INLINE void move(entity handle, const chunk& home,
                                    row_index row) const noexcept {
        records[handle.index()].place = place_of(home, row);
    }

    TESSERA_DETAIL_INLINE void retire(entity handle) noexcept {
        --living;
        entity_record& record = records[handle.index()];
        if (handle.generation() == last_generation) [[unlikely]] {
            record.place = entity_record::vacant | no_slot;
            return;
        }
        record = {handle.generation() + 1, entity_record::vacant | first_free};
        first_free = handle.index();
        ++free_count;
    }

private:
    TESSERA_DETAIL_INLINE static std::uint32_t place_of(const chunk& home, row_index row) noexcept {
        return home.index << row_bits | row;
    }

    TESSERA_DETAIL_COLD void grow(std::size_t count) {
        if (count - free_count > no_slot - records.size()) {
            fail(
                {"there is no room for ", count, " more entities: a world has ", no_slot, " slots"},
                "Destroy some first, or spread them over several worlds.");
        }
        const std::size_t wanted =
            larger(records.size() + count - free_count, records.capacity() * 2);
        records.reallocate(smaller<std::size_t>(wanted, no_slot));
    }
};

} // namespace tessera::detail
