// What each row held at the last refresh, and how that differs from now.
#pragma once

#include <tessera/base/detail/object_buffer.hpp>
#include <tessera/computed/detail/group_node.hpp>

#include <algorithm>

namespace tessera::detail {

/// Some entries for some of the rows of each block. An `Entry` is an entity, or has one as its
/// `handle`, and those of one entity lie together in every list. An entity that has only moved to
/// another row is reported as both leaving and joining.
template <class Entry>
class block_entries {
public:
    using list = object_buffer<Entry>;

    explicit block_entries(memory_resource& memory) noexcept
        : leaving{memory}, joining{memory}, chunks_{memory}, next_{memory}, leavers_{memory} {}

    list leaving;
    list joining;

    /// Starts a refresh. With `forget`, as if no row had ever had an entry.
    void begin(bool forget) noexcept {
        leaving.clear();
        joining.clear();
        if (forget) { chunks_.clear(); }
    }

    /// Gives each of a block's `rows` the entries that `append(row, list)` appends. The `staying`
    /// rows keep theirs, and the rest lose them.
    template <class Append, class Same>
    void replace(chunk_index index, block_index block, std::uint64_t rows, std::uint64_t staying,
                 const Append& append, const Same& same) {
        if (rows == 0 && find(index, block) == nullptr) { return; }
        kept_block& kept = open(index, block);
        Entry* old = kept.entries.begin();
        std::uint64_t filled = 0;
        next_.clear();
        for_each_bit(kept.rows | rows, [&](row_index bit) {
            Entry* const before = old;
            if ((kept.rows & bit_of(bit)) != 0) { old = end_of_entity(old, kept.entries); }
            const std::size_t first = next_.size();
            if ((staying & bit_of(bit)) != 0) {
                next_.append_moved(before, old);
            } else {
                if ((rows & bit_of(bit)) != 0) { append(block * block_rows + bit, next_); }
                if (!std::equal(before, old, next_.begin() + first, next_.end(), same)) {
                    leaving.append_moved(before, old);
                    for (std::size_t at = first; at < next_.size(); ++at) {
                        joining.emplace_back(std::as_const(next_[at]));
                    }
                }
            }
            filled |= next_.size() != first ? bit_of(bit) : 0;
        });
        kept.entries.clear();
        if (kept.entries.capacity() < next_.size()) {
            kept.entries.reserve(std::bit_ceil(next_.size()));
        }
        kept.entries.append_moved(next_.begin(), next_.end());
        kept.rows = filled;
    }

    /// The same where every row has one entry, from `entry_of(row)`.
    template <class EntryOf, class Same>
    void replace(chunk_index index, block_index block, std::uint64_t rows, const EntryOf& entry_of,
                 const Same& same) {
        kept_block* const kept = find(index, block);
        if (kept == nullptr || kept->rows != rows) {
            const auto append = [&](row_index row, list& out) { out.push_back(entry_of(row)); };
            return replace(index, block, rows, 0, append, same);
        }
        Entry* next = kept->entries.begin();
        for_each_bit(rows, [&](row_index bit) {
            Entry& old = *next++;
            Entry made = entry_of(block * block_rows + bit);
            if (same(old, made)) [[likely]] { return; }
            joining.emplace_back(std::as_const(made));
            leaving.push_back(std::move(old));
            old = std::move(made);
        });
    }

    void clear(const stale_blocks& stale) {
        for_each_bit(stale.blocks, [&](block_index block) {
            kept_block* const kept = find(stale.index, block);
            if (kept == nullptr) { return; }
            leaving.append_moved(kept->entries.begin(), kept->entries.end());
            kept->entries.clear();
            kept->rows = 0;
        });
    }

    /// Takes out of both lists the entities that have only moved.
    template <class Same>
    void drop_moves(const Same& same) {
        if (leaving.empty() || joining.empty()) { return; }
        leavers_.clear();
        leavers_.pad_to(std::bit_ceil(2 * leaving.size()), {});
        for (Entry* at = leaving.begin(); at != leaving.end(); at = end_of_entity(at, leaving)) {
            leaver(at->handle) = {at->handle, at};
        }
        for (Entry* next = joining.begin(); next != joining.end();) {
            Entry* joined = std::exchange(next, end_of_entity(next, joining));
            Entry* left = leaver(joined->handle).first;
            if (left == nullptr ||
                !std::equal(left, end_of_entity(left, leaving), joined, next, same)) {
                continue;
            }
            for (; joined != next; ++joined, ++left) { joined->handle = left->handle = {}; }
        }
        const auto is_dropped = [](const Entry& each) { return !each.handle; };
        leaving.erase_if(is_dropped);
        joining.erase_if(is_dropped);
    }

private:
    struct kept_block {
        list entries;
        std::uint64_t rows = 0; ///< those that have any
    };
    struct leaver_place {
        entity handle;
        Entry* first = nullptr; ///< in `leaving`
    };

    [[nodiscard]] static Entry* end_of_entity(Entry* first, const list& among) noexcept {
        Entry* at = first + 1;
        if constexpr (!std::is_same_v<Entry, entity>) {
            while (at != among.end() && at->handle == first->handle) { ++at; }
        }
        return at;
    }

    [[nodiscard]] kept_block* find(chunk_index index, block_index block) noexcept {
        return index < chunks_.size() && block < chunks_[index].size() ? &chunks_[index][block]
                                                                       : nullptr;
    }
    kept_block& open(chunk_index index, block_index block) {
        while (index >= chunks_.size()) { chunks_.emplace_back(chunks_.memory()); }
        object_buffer<kept_block>& blocks = chunks_[index];
        while (block >= blocks.size()) { blocks.push_back({list{chunks_.memory()}}); }
        return blocks[block];
    }

    /// An entity's slot in a hash table, or the vacant one where it belongs. Its size follows the
    /// number that leave, where that of an `entity_set` would follow the range of their indexes.
    [[nodiscard]] leaver_place& leaver(entity handle) const noexcept {
        for (auto at = static_cast<std::size_t>(hash_mix(1, handle.bits()) >> 32U);; ++at) {
            leaver_place& slot = leavers_[at & (leavers_.size() - 1)];
            if (!slot.handle || slot.handle == handle) { return slot; }
        }
    }

    object_buffer<object_buffer<kept_block>> chunks_;
    list next_;
    buffer<leaver_place> leavers_;
};

} // namespace tessera::detail
