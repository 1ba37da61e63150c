// From a value to the entities that have it.
#pragma once

#include <tessera/computed/detail/index_node.hpp>

namespace tessera {

/// The entities that have each key. `Key` has `==` and `std::hash`, or is a pair or tuple of
/// such types. The index copies what a view in a key shows. A refresh looks only at the
/// blocks that changed.
template <class Key>
class value_index : public computed_base {
public:
    /// `source` is a world, a query, or an entity or component group. `key` takes what it needs of
    /// one entity, as the predicate of an `entity_group` does.
    template <class KeyFunction, class... Inputs>
    value_index(const detail::group_source& source, KeyFunction key, Inputs&&... inputs)
        : computed_base{detail::make_group<node_type>(source, std::move(key), nullptr, inputs...)} {
    }

    /// Those with this key, in the order of entity index. The span lasts until the next refresh.
    [[nodiscard]] std::span<const entity> find(const Key& key) const {
        return fresh<node_type>().find(key);
    }
    /// How many different keys there are.
    [[nodiscard]] std::size_t key_count() const { return fresh<node_type>().key_count(); }

private:
    using node_type = detail::index_node<Key>;
};

/// The key's type is what the key function returns.
template <class Source, detail::has_signature KeyFunction, class... Inputs>
value_index(Source&&, KeyFunction, Inputs&&...)
    -> value_index<typename detail::row_function<KeyFunction>::result>;

} // namespace tessera
