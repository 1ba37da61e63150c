// Entities in the order of a key.
#pragma once

#include <tessera/computed/detail/sorted_node.hpp>

namespace tessera {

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
    /// All its entities, in order. The span lasts until the group has changed and is asked for its
    /// entities again.
    [[nodiscard]] std::span<const entity> entities() const { return top(~std::size_t{0}); }

private:
    using node_type = detail::sorted_node<Key, Compare>;
};

/// The key's type is what the key function returns.
template <class Source, detail::has_signature KeyFunction>
sorted_group(Source&&, KeyFunction)
    -> sorted_group<typename detail::row_function<KeyFunction>::result>;
/// The key's type is what the key function returns, whatever the comparison takes.
template <class Source, detail::has_signature KeyFunction, class Compare, class... Inputs>
sorted_group(Source&&, KeyFunction, Compare, Inputs&&...)
    -> sorted_group<typename detail::row_function<KeyFunction>::result, Compare>;

} // namespace tessera
