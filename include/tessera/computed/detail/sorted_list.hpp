// Entities in the order of their keys, kept in short leaves so that a change moves few of them.
#pragma once

#include <tessera/base/detail/object_buffer.hpp>
#include <tessera/base/entity.hpp>
#include <tessera/computed/detail/keys.hpp>
#include <tessera/computed/detail/view_copy.hpp>

#include <algorithm>

namespace tessera::detail {

template <class Key>
struct keyed_entity {
    Key key;
    entity handle;
    [[no_unique_address]] view_copy_for<Key> views{};
};

/// Equal keys go by entity index, so the order does not depend on the changes that led to it.
template <class Key, class Compare>
class sorted_list {
public:
    using entry = keyed_entity<Key>;
    using entries = object_buffer<entry>;

    sorted_list(memory_resource& memory, Compare compare)
        : compare_{std::move(compare)}, leaves_{memory}, rebuilt_{memory}, spare_{memory},
          merged_{memory}, vacated_{memory} {}

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE bool precedes(const Key& a, const Key& b) const {
        return detail::key_precedes(compare_, a, b);
    }
    [[nodiscard]] bool are_tied(const Key& a, const Key& b) const {
        return !precedes(a, b) && !precedes(b, a);
    }

    /// Removes `leaving`, which are all in the list, and inserts `joining`, which it moves from.
    /// Returns whether the sequence of entities differs. If it throws, only `clear` may follow.
    bool replace(slice<entry> leaving, slice<entry> joining) {
        if (leaving.empty() && joining.empty()) { return false; }
        std::sort(leaving.begin(), leaving.end(), order());
        std::sort(joining.begin(), joining.end(), order());
        const bool same_entities =
            std::equal(leaving.begin(), leaving.end(), joining.begin(), joining.end(),
                       [](const entry& a, const entry& b) { return a.handle == b.handle; });
        size_ = size_ - leaving.size() + joining.size();
        vacated_.clear();
        edit changes{leaving, joining, vacated_.extend(2 * leaving.size()), same_entities};

        if (leaves_.empty()) { leaves_.push_back(take_leaf()); }
        for (entries* leaf = leaves_.begin(); leaf != leaves_.end(); ++leaf) {
            for (const entries* const next = merged_.empty() ? next_edited(leaf, changes) : leaf;
                 leaf != next; ++leaf) {
                changes.survivors += leaf->size();
                rebuilt_.push_back(std::move(*leaf));
            }
            const bool is_last = leaf + 1 == leaves_.end();
            merge(*leaf, changes, is_last);
            leaf->clear();
            spare_.push_back(std::move(*leaf));
            if (is_last || merged_.size() >= leaf_size / 4) { cut_into_leaves(); }
        }
        leaves_.swap(rebuilt_);
        rebuilt_.clear();

        const std::size_t* const gaps = vacated_.data();
        const std::size_t count = leaving.size();
        return !same_entities || !std::equal(gaps, gaps + count, gaps + count);
    }

    /// Appends to `out`, which holds the first entities already, until it has `count` or more.
    void extend_prefix(buffer<entity>& out, std::size_t count) const {
        std::size_t position = 0;
        for (entries* leaf = leaves_.begin(); leaf != leaves_.end() && position < count; ++leaf) {
            if (position == out.size()) {
                entity* next = out.extend(leaf->size());
                for (const entry& each : *leaf) { *next++ = each.handle; }
            }
            position += leaf->size();
        }
    }

    void clear() noexcept {
        leaves_.clear();
        rebuilt_.clear();
        merged_.clear();
        size_ = 0;
    }

private:
    static constexpr std::size_t leaf_size = 256;
    using leaf_list = object_buffer<entries>;

    struct edit {
        slice<entry> leaving;
        slice<entry> joining;
        /// How many unedited entries come before each that leaves, then before each that joins.
        std::size_t* gaps;
        bool notes_gaps;
        std::size_t left = 0;
        std::size_t joined = 0;
        std::size_t survivors = 0;
    };

    [[nodiscard]] auto order() const {
        return [this](const entry& a, const entry& b) {
            return precedes(a.key, b.key) ||
                   (a.handle.index() < b.handle.index() && !precedes(b.key, a.key));
        };
    }

    /// The first leaf from `from` on that the edit touches, or else the last.
    entries* next_edited(entries* from, const edit& changes) {
        return std::partition_point(from, leaves_.end() - 1, [&](const entries& leaf) {
            const auto is_beyond = [&](slice<entry> list, std::size_t at) {
                return at == list.size() || order()(leaf.back(), list[at]);
            };
            return is_beyond(changes.leaving, changes.left) &&
                   is_beyond(changes.joining, changes.joined);
        });
    }

    void merge(entries& leaf, edit& changes, bool is_last) {
        entry* next = leaf.begin();
        const auto take_until = [&](entry* end) {
            while (next != end) {
                const entity leaver = changes.left != changes.leaving.size()
                                          ? changes.leaving[changes.left].handle
                                          : entity{};
                entry* const found = std::find_if(
                    next, end, [leaver](const entry& each) { return each.handle == leaver; });
                merged_.append_moved(next, found);
                changes.survivors += static_cast<std::size_t>(found - next);
                next = found;
                if (found == end) { return; }
                changes.gaps[changes.left++] = changes.survivors;
                ++next;
            }
        };
        for (; changes.joined != changes.joining.size(); ++changes.joined) {
            entry& joiner = changes.joining[changes.joined];
            entry* const place = std::lower_bound(next, leaf.end(), joiner, order());
            if (place == leaf.end() && !is_last) { break; }
            take_until(place);
            if (changes.notes_gaps) {
                changes.gaps[changes.leaving.size() + changes.joined] = changes.survivors;
            }
            merged_.push_back(std::move(joiner));
        }
        take_until(leaf.end());
    }

    void cut_into_leaves() {
        entry* next = merged_.begin();
        std::size_t rest = merged_.size();
        for (std::size_t pieces = (rest + leaf_size - 1) / leaf_size; pieces != 0; --pieces) {
            const std::size_t count = rest / pieces;
            rebuilt_.push_back(take_leaf());
            rebuilt_.back().append_moved(next, next + count);
            next += count;
            rest -= count;
        }
        merged_.clear();
    }

    entries take_leaf() {
        if (spare_.empty()) { spare_.emplace_back(spare_.memory()); }
        entries leaf = std::move(spare_.back());
        spare_.pop_back();
        leaf.reserve(leaf_size);
        return leaf;
    }

    Compare compare_;
    leaf_list leaves_; ///< none is empty
    leaf_list rebuilt_;
    leaf_list spare_;
    entries merged_;
    buffer<std::size_t> vacated_;
    std::size_t size_ = 0;
};

} // namespace tessera::detail
