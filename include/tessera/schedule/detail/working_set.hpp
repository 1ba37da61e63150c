// The columns that the jobs of a pass share, and how to keep them in the cache.
#pragma once

#include <tessera/query/detail/query_core.hpp>

#include <bit>

namespace tessera::detail {

class working_set {
public:
    explicit working_set(const world_state& state) noexcept : state_{state}, ids_{state.memory} {}

    void include(const query_core& core) {
        for (const data_term& each : core.data()) {
            if (each.id == no_component || has(each.id)) { continue; }
            ids_.push_back(each.id);
            row_bytes_ += state_.components[each.id].type->size;
        }
        skips_rows_ = skips_rows_ || core.tracks_changes() || core.wanted().has_sparse;
        batch_rows_ = rows_in(batch_bytes);
        long_batch_rows_ = rows_in(long_batch_bytes);
    }

    /// How many rows stay in the first-level cache. It is a power of two, and at least a block.
    [[nodiscard]] row_index batch_rows() const noexcept { return batch_rows_; }
    /// The same for the second level, for a pass that pays more to start a batch.
    [[nodiscard]] row_index long_batch_rows() const noexcept { return long_batch_rows_; }

    /// Whether the pass is likely to wait for memory, and to use all that `read_ahead` brings.
    [[nodiscard]] bool is_worth_reading_ahead() const noexcept {
        return !skips_rows_ && entity_count(state_) * row_bytes_ > cached_bytes;
    }

    /// Asks for one share of the batch after `present`. With a share before each job, memory is not
    /// idle while the later jobs work on what the first has loaded. `next` follows `home`, if
    /// any does.
    void read_ahead(chunk_ref home, chunk_ref next, row_range present, std::size_t share,
                    std::size_t shares) const noexcept {
        const bool crosses = present.last == home.size() && next;
        const chunk_ref ahead = crosses ? next : home;
        const row_index start = crosses ? 0 : present.last;
        const std::size_t rows = smaller(batch_rows_, ahead.size() - start);
        const row_range own{start + static_cast<row_index>(rows * share / shares),
                            start + static_cast<row_index>(rows * (share + 1) / shares)};
        for (const component_id id : ids_) {
            const column_ref values = ahead.find(id);
            // A job may use only a small part of a large value.
            if (!values || values.type().size > cache_line) { continue; }
            const std::span bytes = values.bytes(own);
            for (std::size_t at = 0; at < bytes.size(); at += cache_line) {
                TESSERA_DETAIL_PREFETCH(&bytes[at]);
            }
        }
    }

private:
    /// Half of a small first-level data cache.
    static constexpr std::size_t batch_bytes = std::size_t{16} << 10U;
    /// Half of a small second-level cache.
    static constexpr std::size_t long_batch_bytes = std::size_t{128} << 10U;
    /// About a last-level cache. The processor's own prefetcher keeps up with what fits there.
    static constexpr std::size_t cached_bytes = std::size_t{8} << 20U;

    [[nodiscard]] row_index rows_in(std::size_t bytes) const noexcept {
        const std::size_t fitting = std::bit_floor(bytes / larger<std::size_t>(row_bytes_, 1));
        return larger(block_rows, static_cast<row_index>(smaller<std::size_t>(fitting, most_rows)));
    }

    [[nodiscard]] bool has(component_id id) const noexcept {
        for (const component_id each : ids_) {
            if (each == id) { return true; }
        }
        return false;
    }

    const world_state& state_;
    buffer<component_id> ids_;
    std::size_t row_bytes_ = 0;
    row_index batch_rows_ = most_rows;
    row_index long_batch_rows_ = most_rows;
    bool skips_rows_ = false;
};

} // namespace tessera::detail
