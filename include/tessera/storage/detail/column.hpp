// One component's values in one chunk, with the bits and stamps that go with them.
#pragma once

#include <tessera/storage/detail/component_registry.hpp>

namespace tessera::detail {

/// What the `data` of a sparse column with values points to.
struct sparse_rows {
    const entity* entities = nullptr; ///< the chunk's
    sparse_pool* pool = nullptr;

    [[nodiscard]] TESSERA_DETAIL_INLINE void* value(std::size_t row) const noexcept {
        return pool->cell_of(entities[row]);
    }
};

/// What a column carries besides values. Each part is null until something needs it.
struct column_metadata {
    component_record* component = nullptr;
    row_flags* present = nullptr; ///< set in sparse columns, and only there
    row_flags* disabled = nullptr;
    stamp_track* stamps[stamp_kinds] = {};
    sparse_rows sparse;
};

/// A table column holds a value in every row. A sparse column has one, in its component's pool, for
/// the rows that `present` has. Enable bits and stamps work in one way for both.
struct column {
    const component_type* type;
    std::byte* data;
    column_metadata* metadata;
    std::uint32_t stride; ///< zero for a tag, and for a sparse component
    component_id id;

    [[nodiscard]] TESSERA_DETAIL_INLINE std::byte* cell(row_index row) const noexcept {
        return data + std::size_t{row} * stride;
    }
    [[nodiscard]] void* value(row_index row) const noexcept {
        return type->sparse && type->size != 0 ? metadata->sparse.value(row) : cell(row);
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE stamp_track* stamps(stamp_kind which) const noexcept {
        return metadata != nullptr ? metadata->stamps[which] : nullptr;
    }
    /// Null if no row is disabled.
    [[nodiscard]] TESSERA_DETAIL_INLINE const row_mask* disabled_rows() const noexcept {
        const row_flags* flags = metadata != nullptr ? metadata->disabled : nullptr;
        return flags != nullptr && flags->count != 0 ? &flags->mask : nullptr;
    }
    /// Null for a table column, where every row is present.
    [[nodiscard]] TESSERA_DETAIL_INLINE const row_mask* present_rows() const noexcept {
        return metadata != nullptr && metadata->present != nullptr ? &metadata->present->mask
                                                                   : nullptr;
    }
    [[nodiscard]] bool is_disabled(row_index row) const noexcept {
        const row_mask* rows = disabled_rows();
        return rows != nullptr && rows->test(row);
    }
    [[nodiscard]] bool is_present(row_index row) const noexcept {
        const row_mask* rows = present_rows();
        return rows == nullptr || rows->test(row);
    }

    /// Stamps a row, if anybody watches this kind of stamp.
    void note(stamp_kind which, row_index row, stamp when) const noexcept {
        if (stamp_track* track = stamps(which)) {
            track->put(row, when);
            metadata->component->latest[which].raise(when);
        }
    }
    /// The same, and quicker, while no other thread uses the world.
    TESSERA_DETAIL_INLINE void note_alone(stamp_kind which, row_index row,
                                          stamp when) const noexcept {
        stamp_track* const track = stamps(which);
        if (track != nullptr && track->put_alone(row, when)) {
            metadata->component->latest[which].raise_alone(when);
        }
    }
    void note(stamp_kind which, row_range rows, const row_mask* mask, stamp when) const noexcept {
        if (stamp_track* track = stamps(which)) {
            track->raise(rows, mask, when);
            metadata->component->latest[which].raise(when);
        }
    }

    /// Clears a sparse column's bits in a row that has a value.
    TESSERA_DETAIL_INLINE void mark_absent(row_index row) const noexcept {
        metadata->present->flip(row, false);
        if (metadata->disabled != nullptr) [[unlikely]] { metadata->disabled->set(row, false); }
    }
    /// Destroys a sparse column's value in a row that has one.
    void evict(row_index row) const noexcept {
        mark_absent(row);
        if (type->size == 0) { return; }
        void* const doomed = metadata->sparse.value(row);
        destroy_values(*type, doomed);
        metadata->sparse.pool->give_back(metadata->sparse.entities[row], doomed);
    }

    /// Destroys the values of the first `count` rows, which are all there are, and clears their
    /// bits.
    void clear(row_index count) const noexcept {
        if (type->sparse) {
            for (row_index row = 0; row < count && metadata->present->count != 0; ++row) {
                if (metadata->present->mask.test(row)) { evict(row); }
            }
        } else {
            destroy_values(*type, data, count);
            if (disabled_rows() != nullptr) { *metadata->disabled = {}; }
        }
    }
};

} // namespace tessera::detail
