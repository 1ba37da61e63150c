// The columns that the jobs of a pass share, and how many of their rows stay in the cache.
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
        batch_rows_ = rows_in(batch_bytes);
        long_batch_rows_ = rows_in(long_batch_bytes);
    }

    /// How many rows stay in the first-level cache. It is a power of two, and at least a block.
    [[nodiscard]] row_index batch_rows() const noexcept { return batch_rows_; }
    /// The same for the second level, for a pass that pays more to start a batch.
    [[nodiscard]] row_index long_batch_rows() const noexcept { return long_batch_rows_; }

private:
    /// Half of a small first-level data cache.
    static constexpr std::size_t batch_bytes = std::size_t{16} << 10U;
    /// Half of a second-level cache. Each batch restarts the prefetcher, so fewer are better.
    static constexpr std::size_t long_batch_bytes = std::size_t{256} << 10U;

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
};

} // namespace tessera::detail
