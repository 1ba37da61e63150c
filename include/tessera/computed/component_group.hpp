// An entity group that hands out its members' components.
#pragma once

#include <tessera/computed/entity_group.hpp>

namespace tessera {

/// The entities that match `Terms`, as for a query, and pass a predicate. It keeps rows and not
/// pointers, so nothing dangles after a structural change. To `on_changed` and to the computeds
/// that take it, a write to a member's components is a change too.
template <class... Terms>
class component_group : public entity_group {
    using loops = detail::row_loops<detail::data_terms<Terms...>>;

public:
    /// All the entities that match, among those of a world, a query, or another group.
    explicit component_group(const detail::group_source& source)
        : component_group{source, detail::every_entity{}} {}
    /// The matches in `source` that pass `predicate`, which takes what it needs of one entity.
    /// `inputs` are the computeds among its parameters.
    template <class Predicate, class... Inputs>
    component_group(const detail::group_source& source, Predicate predicate, Inputs&&... inputs)
        : entity_group{build(source, std::move(predicate), inputs...)} {}

    /// Calls `function` for each entity that is a member when it begins, with a reference for each
    /// component term and a pointer for each `maybe`. It may take the entity first.
    template <class Function>
    void each(Function&& function) const {
        detail::binding bound[loops::width + 1];
        node<detail::member_node>().pass(
            reader(), bound, [&](detail::chunk_ref home, const detail::matched_rows& chosen) {
                loops::each(home, chosen, bound, function);
            });
    }

    /// Calls `function` for each run of members in neighbouring rows, with a span for each
    /// component term. It may take a span of the entities first.
    template <class Function>
    void each_batch(Function&& function) const {
        detail::binding bound[loops::width + 1];
        node<detail::member_node>().pass(
            reader(), bound, [&](detail::chunk_ref home, const detail::matched_rows& chosen) {
                loops::each_batch(home, chosen, bound, function);
            });
    }

private:
    template <class Predicate, class... Inputs>
    static detail::node_ref build(detail::group_source source, Predicate predicate,
                                  Inputs&... inputs) {
        const detail::slice<const detail::term_entry> own = detail::table_of<Terms...>.view();
        const detail::buffer<detail::term_entry> all = source.joined_with(own);
        source.terms = all.view();
        return detail::make_group<detail::member_node>(source, std::move(predicate),
                                                       std::optional{own}, inputs...);
    }
};

template <class... Terms>
struct system_parameter<component_group<Terms...>>
    : detail::held_parameter<component_group<Terms...>> {
    using access = access_set<query<Terms...>>;
    /// The pieces of a split system would all write the same members.
    static constexpr bool splittable = detail::only_reads(detail::entries_of<access>());

    using detail::held_parameter<component_group<Terms...>>::held_parameter;
};

} // namespace tessera
