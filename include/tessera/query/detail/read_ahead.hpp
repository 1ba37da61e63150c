// Prefetching for a pass whose values do not fit in the cache.
#pragma once

#include <tessera/query/detail/matcher.hpp>

namespace tessera::detail {

/// The processor's own prefetcher starts anew at each column of each chunk, and takes much of a
/// column to get up to speed. This runs ahead of a pass, from one chunk into the next.
class read_ahead {
public:
    /// `next` follows `home` in the pass, or is false.
    read_ahead(slice<const data_term> terms, chunk_ref home, chunk_ref next) noexcept;

    /// Asks for some rows. Those past the chunk's end are the next one's.
    TESSERA_DETAIL_INLINE void ask(row_range rows) const noexcept {
        const std::size_t side = rows.first >= sizes_[0] ? 1 : 0;
        const std::size_t first = rows.first - side * sizes_[0];
        const std::size_t last = smaller<std::size_t>(first + rows.size(), sizes_[side]);
        for (std::size_t at = 0; at < count_; ++at) {
            const stream& each = streams_[at];
            const std::size_t end = last * each.stride;
            std::size_t byte = first * each.stride;
            for (; byte + 3 * cache_line < end; byte += 4 * cache_line) {
                const std::byte* const line = each.values[side] + byte;
                TESSERA_DETAIL_PREFETCH(line);
                TESSERA_DETAIL_PREFETCH(line + cache_line);
                TESSERA_DETAIL_PREFETCH(line + 2 * cache_line);
                TESSERA_DETAIL_PREFETCH(line + 3 * cache_line);
            }
            for (; byte < end; byte += cache_line) {
                TESSERA_DETAIL_PREFETCH(each.values[side] + byte);
            }
        }
    }

    /// Shows `visit` the rows of `chosen` a block at a time, each after asking for a later one.
    template <class Visitor>
    TESSERA_DETAIL_INLINE void by_blocks(matched_rows& chosen, Visitor visit) const {
        constexpr row_index lead = 8 * block_rows;
        const row_range all = chosen.rows;
        for (row_index first = all.first; first < all.last; first = chosen.rows.last) {
            chosen.rows = {first, smaller(first + block_rows, all.last)};
            ask({first + lead, first + lead + block_rows});
            visit();
        }
    }

private:
    static constexpr std::size_t most_streams = 8;

    struct stream {
        const std::byte* values[2]; ///< in this chunk and in the next
        std::size_t stride;
    };

    stream streams_[most_streams];
    std::size_t count_ = 0;
    std::size_t sizes_[2];
};

inline read_ahead::read_ahead(slice<const data_term> terms, chunk_ref home, chunk_ref next) noexcept
    : sizes_{home.size(), next ? next.size() : 0} {
    for (const data_term& each : terms) {
        const column* const values = home.raw().find(each.id, each.hint_slot);
        // A function may use only a small part of a large value.
        if (values == nullptr || values->stride == 0 || values->stride > cache_line) { continue; }
        bool is_known = false;
        for (std::size_t at = 0; at < count_; ++at) {
            is_known = is_known || streams_[at].values[0] == values->data;
        }
        if (is_known || count_ == most_streams) { continue; }
        const column* const later = next ? next.raw().find(each.id, each.hint_slot) : nullptr;
        if (later == nullptr) { sizes_[1] = 0; }
        streams_[count_++] = {{values->data, later != nullptr ? later->data : nullptr},
                              values->stride};
    }
}

} // namespace tessera::detail
