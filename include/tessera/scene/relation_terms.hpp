// Relation terms that are put together at run time, for scripts and editors.
#pragma once

#include <tessera/scene/terms.hpp>

namespace tessera::detail {

/// See `relation_terms`.
template <class Lazy>
class basic_relation_terms : pinned {
public:
    /// No terms.
    explicit basic_relation_terms(const world& over)
        : world_{borrow(over)}, terms_{state().memory}, steps_{state().memory}, paths_{state()} {}

    /// Asks the next term of each target of a relation.
    basic_relation_terms& via(component_id relation) & {
        return wrap(kind::follow, link_of(relation));
    }
    /// Lets an entity match even if the next term finds nothing.
    basic_relation_terms& maybe() & { return wrap(kind::optional, nullptr); }

    /// The entity has a component, which is one of a visit's values.
    basic_relation_terms& component(component_id id) & { return end(kind::value, id, has_value); }
    /// The entity has a component.
    basic_relation_terms& with(component_id id) & { return end(kind::value, id, only_filters); }
    /// The entity lacks a component.
    basic_relation_terms& without(component_id id) & { return end(kind::lacks, id, only_filters); }
    /// The entity is the source of a link.
    basic_relation_terms& related(component_id relation) & {
        return end(kind::linked, relation, only_filters, link_of(relation));
    }
    /// The entity is the source of no link.
    basic_relation_terms& unrelated(component_id relation) & {
        return end(kind::unlinked, relation, only_filters, link_of(relation));
    }
    /// The entity has a link, whose target is one of a visit's values.
    basic_relation_terms& target(component_id relation) & {
        return via(relation).end(kind::handle, relation, has_value);
    }
    /// The entity has a link, whose data is one of a visit's values. The relation is not empty.
    basic_relation_terms& link_data(component_id relation) &;
    /// An ancestor has a component, and the nearest one's is one of a visit's values.
    basic_relation_terms& up(component_id id) & {
        return end(kind::nearest, id, has_value, &type_of<link<child_of>>);
    }
    /// As `up`, along any exclusive relation.
    basic_relation_terms& up(component_id id, component_id relation) &;

    /// Calls `function(std::span<const entity>)` for each way in which an entity meets the terms:
    /// with several targets, once for each link. For each value, the span has the entity that it is
    /// on, or null. Structural changes are refused meanwhile.
    template <class Function>
    void each(entity source, Function&& function, query_options options = {}) const {
        visit(source, options, [&](std::span<const entity> owners) { function(owners); });
    }

    /// Lets it be the `links` of a description.
    operator borrowed_terms() const&;
    operator borrowed_terms() const&& = delete;

private:
    using kind = step_kind;
    static constexpr role has_value = role::far_data;
    static constexpr role only_filters = role::far_filter;

    [[nodiscard]] const world_state& state() const { return world_.state("a relation_terms"); }
    [[nodiscard]] const component_type* link_of(component_id relation) const {
        return relation_with_link(state(), relation).link;
    }
    basic_relation_terms& wrap(kind step, const component_type* link);
    basic_relation_terms& end(kind step, component_id id, role use,
                              const component_type* link = nullptr);
    basic_relation_terms& end(kind step, const component_type& type, role use,
                              const component_type* link);
    void require_complete() const;
    void visit(entity source, query_options options,
               function_ref<void(std::span<const entity>)> receive) const;

    world_link world_;
    buffer<term_entry> terms_;
    arena steps_;
    link_paths paths_;
    // The steps of a term that has not ended yet.
    link_step* first_ = nullptr;
    link_step* last_ = nullptr;
};

} // namespace tessera::detail

namespace tessera {

/// Terms for the `links` of a `query_description`. Each call adds the term of its name, but `via`
/// and `maybe` wrap the next one: `terms.via(attacks).component(position)`. A relation `R` is named
/// by the id of `link<R>`. It borrows the world, and a `temp_query` and its ranges borrow it.
using relation_terms = detail::basic_relation_terms<detail::lazy>;

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/relation_terms.ipp>
#endif
