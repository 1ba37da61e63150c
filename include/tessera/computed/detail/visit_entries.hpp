// The entries that each row held at the last refresh, where a row can have several.
#pragma once

#include <tessera/computed/detail/group_node.hpp>

#include <algorithm>
#include <vector>

namespace tessera::detail {

/// For a function that reads other entities. The sources of one target lie scattered over many
/// blocks, so it replaces the entries of single rows.
template <class Entry>
class visit_entries {
public:
    explicit visit_entries(memory_resource& memory) noexcept
        : leaving{&memory}, joining{&memory}, chunks_{&memory}, next_{&memory} {}

    std::pmr::vector<Entry> leaving;
    std::pmr::vector<Entry> joining;

    /// Starts a refresh. With `forget`, as if no row had ever had an entry.
    void begin(bool forget) noexcept {
        leaving.clear();
        joining.clear();
        if (forget) { chunks_.clear(); }
    }

    /// Has `join_row(row)` append to `joining` for each stale row that is offered.
    template <class JoinRow, class Same>
    void replace(const stale_blocks& stale, const JoinRow& join_row, const Same& same) {
        if (stale.index >= chunks_.size()) { chunks_.resize(stale.index + 1); }
        auto& blocks = chunks_[stale.index];
        for_each_bit(stale.blocks, [&](block_index block) {
            if (block >= blocks.size()) { blocks.resize(block + 1); }
            auto old = blocks[block].begin();
            next_.clear();
            const std::uint64_t renewed = stale.stale_rows_in(block);
            const std::uint64_t staying = stale.rows_in(block) & ~renewed;
            for (row_index row = block * block_rows; row < (block + 1) * block_rows; ++row) {
                const bool stays = (staying & bit_of(row)) != 0;
                const std::size_t first_leaving = leaving.size();
                for (; old != blocks[block].end() && old->row == row; ++old) {
                    stays ? next_.push_back(std::move(*old))
                          : leaving.push_back(std::move(old->entry));
                }
                if ((renewed & bit_of(row)) == 0) { continue; }
                const std::size_t first_joining = joining.size();
                join_row(row);
                keep(row, first_leaving, first_joining, same);
            }
            blocks[block].clear();
            for (kept_entry& each : next_) { blocks[block].push_back(std::move(each)); }
        });
    }

private:
    struct kept_entry {
        Entry entry;
        row_index row;
    };

    /// Notes a row's new entries. If they are the old ones again, none leaves and none joins.
    template <class Same>
    void keep(row_index row, std::size_t first_leaving, std::size_t first_joining,
              const Same& same) {
        const auto left = leaving.begin() + static_cast<std::ptrdiff_t>(first_leaving);
        const auto joined = joining.begin() + static_cast<std::ptrdiff_t>(first_joining);
        for (auto each = joined; each != joining.end(); ++each) { next_.push_back({*each, row}); }
        if (std::equal(left, leaving.end(), joined, joining.end(), same)) {
            leaving.erase(left, leaving.end());
            joining.erase(joined, joining.end());
        }
    }

    std::pmr::vector<std::pmr::vector<std::pmr::vector<kept_entry>>> chunks_; ///< and then by block
    std::pmr::vector<kept_entry> next_;
};

} // namespace tessera::detail
