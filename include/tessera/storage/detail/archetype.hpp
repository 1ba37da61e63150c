// The entities that have exactly one set of table components.
#pragma once

#include <tessera/storage/detail/chunk.hpp>

namespace tessera::detail {

inline constexpr column_index no_column = 0xFFFFFFFFU;

/// One column with values, on a row's way out of its archetype. In a list of them those that are
/// dropped come last, and a default one ends it.
struct column_step {
    column_index from = 0;
    column_index to = no_column; ///< `no_column` if the value is dropped
    std::uint32_t stride = 0;
    std::uint32_t piece = 0; ///< a plain value that two copies of this size cover; or zero
};

/// Rows are dense: the first `used` chunks hold them, and all but the last of those are full. The
/// chunks after them are spare.
struct archetype : pinned {
    explicit archetype(memory_resource& memory) noexcept
        : chunks{memory}, ids{memory}, steps{memory}, places{memory} {}

    chunk* tail = nullptr; ///< the last chunk in use; null when empty
    std::uint32_t used = 0;
    bool has_metadata = false;          ///< a column may have metadata, or a chunk sparse columns
    std::uint8_t observed = unobserved; ///< the `attention` of all its columns
    bool listed = false;                ///< it has entries in the `archetype_list`
    bool queued = false;                ///< it has been filled since that list was last read
    bool hidden = false; ///< a component of it hides its entities from ordinary queries
    buffer<chunk*> chunks;
    buffer<component_id> ids;  ///< ascending, from `entity_column_id`
    buffer<column_step> steps; ///< for destroying a row
    column_index first_observed = 0;
    column_index end_observed = 0;
    row_index full_rows = 0;
    /// A bit for each column whose stamps move with its rows. The last bit stands for all further
    /// ones.
    std::atomic<std::uint64_t> carried{0};
    std::uint64_t signature = 0;
    std::uint64_t hash = 0;

    stamp_cell membership; ///< the latest stamp of its entity columns

    // For the `archetype_list`.
    std::uint64_t order = 0; ///< ascends along the list
    /// For each of `ids`, where its entry is in that component's list.
    buffer<std::uint32_t> places;
    archetype* queued_before = nullptr;
    archetype* queued_after = nullptr;

    [[nodiscard]] std::size_t size() const noexcept {
        return tail == nullptr ? 0 : std::size_t{used - 1} * full_rows + tail->size;
    }
    [[nodiscard]] slice<chunk* const> used_chunks() const noexcept { return {chunks.data(), used}; }

    /// The chunk in use that follows the one at `position`, or null.
    [[nodiscard]] const chunk* chunk_after(std::size_t position) const noexcept {
        return position + 1 < used ? chunks[position + 1] : nullptr;
    }

    void find_observed(const component_registry& components) noexcept {
        observed = unobserved;
        first_observed = end_observed = 0;
        for (column_index at = 0; at < ids.size(); ++at) {
            if (components[ids[at]].observed == unobserved) { continue; }
            if (observed == unobserved) { first_observed = at; }
            end_observed = at + 1;
            observed |= components[ids[at]].observed;
        }
    }
    /// A stretch of `ids` that has all those that are observed.
    [[nodiscard]] TESSERA_DETAIL_INLINE std::span<const component_id>
    observed_ids() const noexcept {
        return {ids.data() + first_observed, ids.data() + end_observed};
    }

    void find_carried(const component_registry& components) noexcept {
        std::uint64_t found = 0;
        for (std::size_t at = 0; at < ids.size(); ++at) {
            found |= components[ids[at]].is_carried()
                         ? std::uint64_t{1} << smaller<std::size_t>(at, 63)
                         : 0;
        }
        carried.store(found, std::memory_order_relaxed);
    }

    [[nodiscard]] column_index column_of(component_id id) const noexcept {
        std::size_t at = 0;
        for (std::size_t width = ids.size(); width > 1;) {
            const std::size_t half = width / 2;
            at += ids[at + half] <= id ? half : 0;
            width -= half;
        }
        return ids[at] == id ? static_cast<column_index>(at) : no_column;
    }
    [[nodiscard]] bool has(component_id id) const noexcept {
        if ((signature & signature_bit(id)) == 0) { return false; }
        const bool shares_no_bit = (index_of(id) | index_of(ids.back())) < 64;
        return shares_no_bit || column_of(id) != no_column;
    }
};

} // namespace tessera::detail
