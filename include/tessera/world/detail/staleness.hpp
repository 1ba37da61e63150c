// The ground of the delta seam: which blocks and rows were stamped after a moment.
//
// Each question is about a kind of stamp that somebody watches. `stamp_written` on a chunk's
// `handles` means membership: a row was filled, vacated or switched, or gained or lost a sparse
// component. Stamps belong to rows, so a consumer that must know who left keeps its own members.
#pragma once

#include <tessera/world/detail/columns.hpp>

namespace tessera::detail {

/// Whether any value of a component in the whole world is stale. It takes constant time.
[[nodiscard]] inline bool is_stale(const store& data, component_id id, stamp since,
                                   stamp_kind which = stamp_written) noexcept {
    return data.components[id].latest[which].get() > since;
}

/// Whether the membership of any of an archetype's rows is stale. It takes constant time.
[[nodiscard]] inline bool is_stale(archetype_ref type, stamp since) noexcept {
    return type.raw().membership.get() > since;
}

/// What has been stamped in one column since a moment. Nothing has if there is no column.
class stale_rows {
public:
    TESSERA_DETAIL_INLINE stale_rows(column_ref values, stamp since,
                                     stamp_kind which = stamp_written) noexcept
        : track_{values ? values.raw().stamps(which) : nullptr}, since_{since} {}

    /// False if nobody watches the column, which then has no stamps to go by.
    [[nodiscard]] bool is_watched() const noexcept { return track_ != nullptr; }
    /// It takes constant time, and counts rows that have been vacated since.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool any() const noexcept {
        return track_ != nullptr && track_->latest.get() > since_;
    }
    /// One bit for each stale block among the first `size` rows.
    [[nodiscard]] std::uint64_t blocks(row_index size) const noexcept {
        return track_ != nullptr ? track_->newer_blocks(size, since_) : 0;
    }
    /// The stale ones among some rows of a block: all or none, unless the type is tracked exactly.
    [[nodiscard]] std::uint64_t among(block_index block, std::uint64_t rows) const noexcept {
        return track_ != nullptr ? track_->newer(block, rows, since_) : 0;
    }

private:
    const stamp_track* track_;
    stamp since_;
};

} // namespace tessera::detail
