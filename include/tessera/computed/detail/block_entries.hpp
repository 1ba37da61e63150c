// What each row held at the last refresh, and how that differs from now.
#pragma once

#include <tessera/computed/detail/group_node.hpp>

#include <vector>

namespace tessera::detail {

/// One `Entry` for some of the rows of each block. An entity that has only moved to another row is
/// reported as both leaving and joining.
template <class Entry>
class block_entries {
public:
    explicit block_entries(memory_resource& memory) noexcept
        : leaving{&memory}, joining{&memory}, chunks_{&memory}, next_{&memory} {}

    std::pmr::vector<Entry> leaving;
    std::pmr::vector<Entry> joining;

    /// Starts a refresh. With `forget`, as if no row had ever had an entry.
    void begin(bool forget) noexcept {
        leaving.clear();
        joining.clear();
        if (forget) { chunks_.clear(); }
    }

    /// Gives a block entries for the rows in `bits`, from `entry_of(row)`.
    template <class EntryOf, class Same>
    void replace(chunk_index index, block_index block, std::uint64_t bits, const EntryOf& entry_of,
                 const Same& same) {
        if (bits == 0 && (index >= chunks_.size() || block >= chunks_[index].size())) { return; }
        kept_block& kept = open(index, block);
        auto old = kept.entries.begin();
        next_.clear();
        for_each_bit(kept.bits | bits, [&](row_index bit) {
            Entry* const before = (kept.bits & bit_of(bit)) != 0 ? &*old++ : nullptr;
            if ((bits & bit_of(bit)) != 0) {
                next_.push_back(entry_of(block * block_rows + bit));
                if (before != nullptr && same(*before, next_.back())) { return; }
                joining.push_back(next_.back());
            }
            if (before != nullptr) { leaving.push_back(std::move(*before)); }
        });
        kept.entries.clear();
        if (kept.entries.capacity() < next_.size()) {
            kept.entries.reserve(std::bit_ceil(next_.size()));
        }
        for (Entry& each : next_) { kept.entries.push_back(std::move(each)); }
        kept.bits = bits;
    }

    void clear(const stale_blocks& stale) {
        if (stale.index >= chunks_.size()) { return; }
        for_each_bit(stale.blocks, [&](block_index block) {
            if (block >= chunks_[stale.index].size()) { return; }
            kept_block& kept = chunks_[stale.index][block];
            for (Entry& each : kept.entries) { leaving.push_back(std::move(each)); }
            kept.entries.clear();
            kept.bits = 0;
        });
    }

private:
    struct kept_block {
        std::pmr::vector<Entry> entries;
        std::uint64_t bits = 0;
    };

    kept_block& open(chunk_index index, block_index block) {
        if (index >= chunks_.size()) { chunks_.resize(index + 1); }
        std::pmr::vector<kept_block>& blocks = chunks_[index];
        while (block >= blocks.size()) {
            blocks.push_back({std::pmr::vector<Entry>{next_.get_allocator()}});
        }
        return blocks[block];
    }

    std::pmr::vector<std::pmr::vector<kept_block>> chunks_;
    std::pmr::vector<Entry> next_;
};

} // namespace tessera::detail
