// Entities in the order of a key.
#pragma once

#include <tessera/computed/detail/keyed_node.hpp>

#include <functional>

namespace tessera {
namespace detail {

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
    sorted_node(world_state& state, const group_source& source, std::span<const term_entry> terms,
                Compare compare)
        : keyed_node<Key>{state, source, terms}, sorted_{state.memory, std::move(compare)},
          flat_{state.memory} {}
    ~sorted_node() = default;

    template <class RowsOf>
    bool revise(refresh_request request, const RowsOf& rows_of) {
        if (request.failed) { sorted_.clear(); }
        auto& changes = this->gather(request, rows_of, [this](const Key& a, const Key& b) {
            return sorted_.are_tied(a, b);
        });
        return sorted_.replace(changes.leaving, changes.joining);
    }

private:
    sorted_list<Key, Compare> sorted_;
    buffer<entity> flat_;
    std::uint64_t flat_version_ = 0;
};

} // namespace detail

/// Entities sorted by a key. Equal keys go by entity index, so ties never trade places. A refresh
/// looks only at the blocks that changed, and the group has changed only if its order has.
template <class Key, class Compare = std::less<>>
class sorted_group : public computed_base {
public:
    /// `source` is a world, a query, or an entity or component group. `key` takes what it needs of
    /// one entity, as the predicate of an `entity_group` does. `compare` must not change its mind.
    template <class KeyFunction, class... Inputs>
    sorted_group(const detail::group_source& source, KeyFunction key, Compare compare = {},
                 Inputs&&... inputs)
        : computed_base{detail::make_group<node_type>(source, std::move(key), std::move(compare),
                                                      inputs...)} {}

    /// How many entities it has.
    [[nodiscard]] std::size_t size() const { return fresh<node_type>().size(); }
    /// Whether it has none.
    [[nodiscard]] bool empty() const { return size() == 0; }

    /// The first `count`, or all if there are fewer. The span lasts until the group has changed and
    /// is asked for its entities again.
    [[nodiscard]] std::span<const entity> top(std::size_t count) const {
        return fresh<node_type>().prefix(count);
    }
    /// All of them, as `top`.
    [[nodiscard]] std::span<const entity> entities() const { return top(~std::size_t{0}); }

private:
    using node_type = detail::sorted_node<Key, Compare>;
};

template <class Source, detail::has_signature KeyFunction>
sorted_group(Source&&, KeyFunction)
    -> sorted_group<typename detail::row_function<KeyFunction>::result>;
template <class Source, detail::has_signature KeyFunction, class Compare, class... Inputs>
sorted_group(Source&&, KeyFunction, Compare, Inputs&&...)
    -> sorted_group<typename detail::row_function<KeyFunction>::result, Compare>;

} // namespace tessera
