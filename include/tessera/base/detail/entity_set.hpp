// A set of entities with constant-time lookup.
#pragma once

#include <tessera/base/detail/slot_table.hpp>
#include <tessera/base/entity.hpp>

namespace tessera::detail {

using entity_span = std::span<const entity>;

[[nodiscard]] constexpr bool has_lower_index(entity a, entity b) noexcept {
    return a.index() != b.index() ? a.index() < b.index() : a.generation() < b.generation();
}

/// It holds at most one entity of each index.
class entity_set {
public:
    static constexpr std::uint32_t absent = 0xFFFFFFFFU;

    explicit entity_set(memory_resource& memory) noexcept : members_{memory}, places_{memory} {}

    /// In the order they were inserted, until one is erased.
    [[nodiscard]] entity_span members() const noexcept { return members_.view(); }
    [[nodiscard]] std::size_t size() const noexcept { return members_.size(); }
    [[nodiscard]] bool empty() const noexcept { return members_.empty(); }

    /// Its position in `members`, or `absent`.
    [[nodiscard]] std::uint32_t place_of(entity handle) const noexcept {
        const std::uint32_t place = places_.find(handle.index()) - 1;
        return place != absent && members_[place] == handle ? place : absent;
    }
    [[nodiscard]] bool contains(entity handle) const noexcept { return place_of(handle) != absent; }

    /// Replaces any entity of the same index. Returns false if this one was there already.
    bool insert(entity handle) {
        if (const std::uint32_t place = places_.find(handle.index()); place != 0) {
            return std::exchange(members_[place - 1], handle) != handle;
        }
        members_.make_room(1);
        places_.claim(handle.index());
        members_.push_back(handle);
        places_[handle.index()] = static_cast<std::uint32_t>(members_.size());
        return true;
    }

    /// Returns whether it was there. The last member takes its place.
    bool erase(entity handle) noexcept {
        const std::uint32_t place = place_of(handle);
        if (place == absent) { return false; }
        members_[place] = members_.back();
        places_[members_[place].index()] = place + 1;
        members_.pop_back();
        places_[handle.index()] = 0;
        places_.release(handle.index());
        return true;
    }

    /// Keeps the order of the rest.
    template <class Predicate>
    void erase_if(Predicate doomed) noexcept {
        std::uint32_t kept = 0;
        members_.erase_if([&](entity each) {
            const bool goes = doomed(each);
            places_[each.index()] = goes ? 0 : ++kept;
            if (goes) { places_.release(each.index()); }
            return goes;
        });
    }

    void clear() noexcept {
        erase_if([](entity /*each*/) { return true; });
    }

    void swap(entity_set& other) noexcept {
        members_.swap(other.members_);
        places_.swap(other.places_);
    }

    /// Puts the members from `first` on in the order of their indexes.
    void sort_from(std::size_t first) noexcept {
        members_.sort(has_lower_index, first);
        for (std::size_t at = first; at < size(); ++at) {
            places_[members_[at].index()] = static_cast<std::uint32_t>(at + 1);
        }
    }

    /// Appends the members by ascending index.
    void append_sorted(buffer<entity>& out) const {
        out.make_room(size());
        places_.for_each([&](std::uint32_t place) { out.push_back(members_[place - 1]); });
    }

    void shrink_to_fit() {
        members_.shrink_to_fit();
        places_.shrink_to_fit();
    }

private:
    buffer<entity> members_;
    slot_table<std::uint32_t> places_; ///< one more than the position
};

} // namespace tessera::detail
