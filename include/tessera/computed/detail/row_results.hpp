// What an aggregate's function last gave for each row, where that function reads other entities.
#pragma once

#include <tessera/base/detail/object_buffer.hpp>
#include <tessera/computed/detail/view_parts.hpp>
#include <tessera/query/detail/delta.hpp>

#include <optional>

namespace tessera::detail {

/// The sources of one target lie scattered over many blocks, and an aggregate folds whole blocks.
/// With these it calls its function for the sources alone, and not for their neighbours.
template <class Result>
class row_results {
public:
    explicit row_results(memory_resource& memory) noexcept : chunks_{memory} {}

    /// Returns a callable from a row to its result. Only if the row is stale does that call
    /// `visit_row(row, receive)`, and `merge` what it receives.
    template <class VisitRow, class Merge>
    [[nodiscard]] auto over_rows(const stale_blocks& stale, VisitRow visit_row, Merge merge) {
        while (stale.index >= chunks_.size()) { chunks_.emplace_back(chunks_.memory()); }
        auto& kept = chunks_[stale.index];
        while (kept.size() < stale.home.size()) { kept.emplace_back(); }
        for_each_bit(stale.blocks, [&](block_index block) {
            // What a view shows may have moved.
            for_each_bit(has_views<Result> ? stale.rows_in(block) : stale.stale_rows_in(block),
                         [&](row_index bit) { kept[block * block_rows + bit].reset(); });
        });
        return [visit_row, merge, rows = kept.data()](std::size_t row) -> Result {
            std::optional<Result>& all = rows[row];
            if (!all) {
                visit_row(row, [&](auto given) {
                    auto next = static_cast<Result>(std::move(given));
                    all.emplace(all ? merge(std::move(*all), std::move(next)) : std::move(next));
                });
            }
            return *all; // NOLINT(bugprone-unchecked-optional-access): a match has a visit
        };
    }

private:
    object_buffer<object_buffer<std::optional<Result>>> chunks_;
};

} // namespace tessera::detail
