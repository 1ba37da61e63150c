// The entities that match a query and pass a predicate.
#pragma once

#include <tessera/computed/detail/member_node.hpp>

namespace tessera {

/// A set of entities. Reading it refreshes it, and a refresh looks only at the blocks that changed.
class entity_group : public computed_base {
public:
    /// All the entities of `source`: a world, a query, or another entity or component group.
    template <class Everyone = detail::every_entity> // so that only its users compile it
    explicit entity_group(const detail::group_source& source) : entity_group{source, Everyone{}} {}

    /// The entities of `source` that pass `predicate`. It takes, in any order: the `entity`; `const
    /// T&` for a component that the entity must have, and `const T*` for one that it may; `with`,
    /// `without` and `any_of` by value; and what a `computed` can take. `inputs` are the computeds
    /// among those.
    template <class Predicate, class... Inputs>
    entity_group(const detail::group_source& source, Predicate predicate, Inputs&&... inputs)
        : computed_base{detail::make_group<detail::member_node>(source, std::move(predicate),
                                                                std::nullopt, inputs...)} {}

    /// How many members it has.
    [[nodiscard]] std::size_t size() const { return members().size(); }
    /// Whether it has none.
    [[nodiscard]] bool empty() const { return size() == 0; }
    /// Whether the entity is a member. On a clean group it takes constant time.
    [[nodiscard]] bool contains(entity handle) const {
        return node<detail::member_node>().is_leaving(handle) || members().contains(handle);
    }
    /// The members, in the order of entity index. The span lasts until the group has changed and is
    /// asked for its entities again, so a loop over it may change the world.
    [[nodiscard]] std::span<const entity> entities() const { return members().entities(); }

    // Each observer takes an `entity`, or a `std::span<const entity>` to hear of a batch at once.

    /// Calls `observer` after the refresh that finds new members.
    template <class Observer>
    subscription on_added(Observer observer) {
        return subscribe(detail::group_events::added, std::move(observer));
    }
    /// Calls `observer` while a member that leaves still has its components: at once if it is being
    /// destroyed or losing one that the group needs, and else with the refresh. It is not called
    /// for one that has lost them in a restore.
    template <class Observer>
    subscription on_removing(Observer observer) {
        return subscribe(detail::group_events::removing, std::move(observer));
    }
    /// Calls `observer` after the refresh that finds members gone. They may be dead.
    template <class Observer>
    subscription on_removed(Observer observer) {
        return subscribe(detail::group_events::removed, std::move(observer));
    }

protected:
    explicit entity_group(detail::node_ref node) noexcept : computed_base{std::move(node)} {}

private:
    friend struct detail::handle_access;

    [[nodiscard]] detail::member_node& members() const { return fresh<detail::member_node>(); }
    [[nodiscard]] detail::group_source as_source() const {
        return node<detail::member_node>().as_source();
    }
    template <class Observer>
    subscription subscribe(detail::group_events::kind which, Observer observer) {
        return node<detail::member_node>().subscribe(which, std::move(observer));
    }
};

} // namespace tessera
