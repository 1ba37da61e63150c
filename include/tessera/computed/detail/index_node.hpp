// Keeps the entities of an index in a bucket for each key.
#pragma once

#include <tessera/computed/detail/keyed_node.hpp>

#include <unordered_map>

namespace tessera::detail {

template <class Key>
class index_node : public keyed_node<Key> {
    static_assert(
        is_hashable<Key> && is_comparable<Key>(),
        "tessera: the key of an index needs an operator== and a std::hash; give it those, "
        "or return its members as a std::tuple");

public:
    [[nodiscard]] entity_span find(const Key& key) const {
        const auto found = buckets_.find(key);
        return found != buckets_.end() ? found->second.members.view() : entity_span{};
    }
    [[nodiscard]] std::size_t key_count() const noexcept { return buckets_.size(); }

protected:
    index_node(world_state& state, const group_source& source, slice<const term_entry> terms,
               std::nullptr_t /*options*/)
        : keyed_node<Key>{state, source, terms}, buckets_{&state.memory}, spare_{state.memory},
          edited_{state.memory}, tail_{state.memory} {}
    ~index_node() = default;

    /// An entity with several visits has the key of each. It may leave or join with one key twice.
    template <class RowsOf, class... Kept>
    bool revise(refresh_request request, const RowsOf& rows_of, Kept&... kept) {
        if (request.failed) { buckets_.clear(); }
        const auto offer = [](auto& keys, std::size_t /*first*/, auto next) {
            keys.push_back(std::move(next));
        };
        auto& changes = this->gather(request, rows_of, key_equal{}, offer, kept...);
        std::sort(changes.joining.begin(), changes.joining.end(),
                  [](const entry& a, const entry& b) { return by_index(a.handle, b.handle); });
        edited_.clear();
        for (const entry& each : changes.leaving) {
            bucket& from = edit(each);
            entity* const found =
                std::lower_bound(from.members.begin(), from.members.end(), each.handle, by_index);
            *found = {found->index(), 0};
            from.intact =
                smaller(from.intact, static_cast<std::size_t>(found - from.members.data()));
        }
        for (const entry& each : changes.joining) {
            bucket& to = edit(each);
            if (to.members.size() == to.old_size || to.members.back() != each.handle) {
                to.members.push_back(each.handle);
            }
        }
        for (auto* each : edited_) {
            close(each->second);
            if (each->second.members.empty()) { spare_.push_back(buckets_.extract(each->first)); }
        }
        if (request.everything) { this->recycled().trim(); }
        return !edited_.empty();
    }

private:
    using entry = keyed_entity<Key>;

    /// While it is edited, those who leave have generation zero, and those who join are appended.
    struct bucket {
        explicit bucket(memory_resource& memory) noexcept : members{memory} {}

        buffer<entity> members;
        std::size_t old_size = 0;
        std::size_t intact = 0; ///< nobody before this position leaves
        bool edited = false;
        [[no_unique_address]] view_copy_for<Key> views{}; ///< those in its key
    };

    static constexpr auto by_index = [](entity a, entity b) { return a.index() < b.index(); };

    auto open_bucket(const Key& key) {
        if (spare_.empty()) { return buckets_.try_emplace(key, this->recycled()).first; }
        auto reused = std::move(spare_.back());
        spare_.pop_back();
        reused.key() = key;
        return buckets_.insert(std::move(reused)).position;
    }

    bucket& edit(const entry& member) {
        auto found = buckets_.find(member.key);
        if (found == buckets_.end()) {
            found = open_bucket(member.key);
            found->second.views = member.views;
        }
        bucket& target = found->second;
        if (!std::exchange(target.edited, true)) {
            edited_.push_back(address_of(*found));
            target.intact = target.old_size = target.members.size();
        }
        return target;
    }

    /// Closes the gaps, and merges in from the back those who joined.
    void close(bucket& target) {
        entity* const first = target.members.data();
        tail_.clear();
        tail_.append(target.members.view().subspan(target.old_size));
        entity* kept = std::remove_if(first + target.intact, first + target.old_size,
                                      [](entity each) { return each.generation() == 0; });
        target.members.set_size(static_cast<std::size_t>(kept - first) + tail_.size());
        for (entity* out = target.members.end(); !tail_.empty(); tail_.pop_back()) {
            entity* const after = std::upper_bound(first, kept, tail_.back(), by_index);
            out = std::move_backward(after, std::exchange(kept, after), out);
            *--out = tail_.back();
        }
        target.edited = false;
        // Another bucket can then use the memory, as when a crowd walks from cell to cell.
        const std::size_t enough = larger<std::size_t>(std::bit_ceil(target.members.size()), 4);
        if (target.members.capacity() > 4 * enough) { target.members.reallocate(enough); }
    }

    using bucket_map = std::pmr::unordered_map<Key, bucket, key_hash, key_equal>;

    bucket_map buckets_;
    /// So that keys come and go without allocating.
    object_buffer<typename bucket_map::node_type> spare_;
    buffer<std::pair<const Key, bucket>*> edited_;
    buffer<entity> tail_;
};

} // namespace tessera::detail
