// Keeps the entities of a sorted group in order.
#pragma once

#include <tessera/computed/detail/keyed_node.hpp>

namespace tessera::detail {

template <class Key, class Compare>
class sorted_node : public keyed_node<Key> {
    static_assert(std::is_invocable_v<const Compare&, const Key&, const Key&>,
                  "tessera: the keys of a sorted group cannot be compared; give them an operator<, "
                  "or give the group a function that compares two of them");

public:
    [[nodiscard]] std::size_t size() const noexcept { return sorted_.size(); }

    /// Lays the first `count` out side by side, if no reader has yet.
    [[nodiscard]] entity_span prefix(std::size_t count) {
        count = smaller(count, size());
        const scoped_lock lock{this->guard()};
        if (std::exchange(flat_version_, this->version()) != this->version()) { flat_.clear(); }
        if (flat_.size() < count) {
            flat_.make_room(size() - flat_.size()); // so that a longer prefix moves no shorter one
            sorted_.extend_prefix(flat_, count);
        }
        return flat_.view().first(count);
    }

protected:
    sorted_node(world_state& state, const group_source& source, slice<const term_entry> terms,
                Compare compare)
        : keyed_node<Key>{state, source, terms}, sorted_{state.memory, std::move(compare)},
          flat_{state.memory} {}
    ~sorted_node() = default;

    /// An entity with several visits has the key that comes first.
    template <class RowsOf, class... Kept>
    bool revise(refresh_request request, const RowsOf& rows_of, Kept&... kept) {
        if (request.failed) { sorted_.clear(); }
        const auto are_tied = [this](const Key& a, const Key& b) { return sorted_.are_tied(a, b); };
        const auto offer = [this](auto& keys, std::size_t first, auto next) {
            if (keys.size() == first) {
                keys.push_back(std::move(next));
            } else if (sorted_.precedes(next.key, keys.back().key)) {
                keys.back() = std::move(next);
            }
        };
        auto& changes = this->gather(request, rows_of, are_tied, offer, kept...);
        return sorted_.replace(changes.leaving, changes.joining);
    }

private:
    sorted_list<Key, Compare> sorted_;
    buffer<entity> flat_;
    std::uint64_t flat_version_ = 0;
};

} // namespace tessera::detail
