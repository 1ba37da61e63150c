// The component types of a relation.
#pragma once

#include <tessera/scene/detail/unlinking.hpp>
#include <tessera/scene/relation_traits.hpp>

namespace tessera {

/// One link of a relation, as a component to query or observe. The source has it if the relation
/// is exclusive and `Relation` is empty. Otherwise an entity of the link's own has it, beside the
/// data. Only `relate` makes one; removing it, or destroying its entity, breaks the link.
template <class Relation>
class link {
public:
    /// Only `relate` makes a link.
    link() = delete;

    /// Where the link comes from: for `child_of`, the child.
    [[nodiscard]] entity source() const noexcept { return fields_.ends[detail::side_source]; }
    /// Where it leads: for `child_of`, the parent.
    [[nodiscard]] entity target() const noexcept { return fields_.ends[detail::side_target]; }

private:
    friend struct component_traits<link>;
    detail::link_fields fields_;
};

namespace detail {

/// On a target: the links that lead to it.
template <class Relation>
struct incoming {
    list_ends list;
};
/// On a source: the links that come from it.
template <class Relation>
struct outgoing {
    list_ends list;
};

template <class Relation>
inline constexpr bool is_exclusive = requires { requires relation_traits<Relation>::exclusive; };
template <class Relation>
inline constexpr bool is_acyclic = requires { requires relation_traits<Relation>::acyclic; };
template <class Relation>
inline constexpr bool destroys_source = requires {
    requires relation_traits<Relation>::on_target_death == on_target_death::destroy_source;
};
template <class Relation>
inline constexpr bool has_link_entities = !is_exclusive<Relation> || !is_tag<Relation>;

template <class Relation>
[[nodiscard]] const relation_type& relation_of() noexcept {
    static_assert(is_exclusive<Relation> || !is_acyclic<Relation>,
                  "tessera: an acyclic relation must be exclusive too");
    static constexpr relation_type type{
        .name = component_name<Relation>(),
        .link = &type_of<link<Relation>>,
        .lists = {has_link_entities<Relation> ? &type_of<outgoing<Relation>> : nullptr,
                  &type_of<incoming<Relation>>},
        .data = is_tag<Relation> ? nullptr : &type_of<Relation>,
        .exclusive = is_exclusive<Relation>,
        .acyclic = is_acyclic<Relation>,
        .destroys_source = destroys_source<Relation>};
    return type;
}

/// Links are sparse, so relating entities moves no row and makes no archetype for them.
template <class Relation, bool IsList>
struct relation_part_traits {
    static constexpr auto storage = tessera::storage::sparse;
    static constexpr relation_hooks hooks{
        {add_dying_sources, end_links_of_dying, cut_held_links, prefetch_links_of, IsList},
        &relation_of<Relation>};
    static constexpr const void* relation_info = static_cast<const link_hooks*>(&hooks);
};

template <class Relation, side End>
struct list_traits : relation_part_traits<Relation, true> {
    template <class Ends>
    static void references(Ends& value, reference_visitor visit) {
        visit(value.list.first);
        visit(value.list.last);
    }
    static void on_remove(world& owner, entity_span dying) {
        release_ends(state_of(owner), relation_of<Relation>(), dying, End);
    }
};

} // namespace detail

template <class Relation>
struct component_traits<link<Relation>> : detail::relation_part_traits<Relation, false> {
    static void references(link<Relation>& value, reference_visitor visit) {
        for (entity& end : value.fields_.ends) { visit(end); }
        for (detail::list_node& node : value.fields_.lists) {
            visit(node.previous);
            visit(node.next);
        }
    }
    static void on_remove(world& owner, std::span<const entity> holders) {
        const detail::link_lists links{detail::state_of(owner), detail::relation_of<Relation>()};
        for (const entity holder : holders) { links.cut(holder); }
    }
};

template <class Relation>
struct component_traits<detail::incoming<Relation>>
    : detail::list_traits<Relation, detail::side_target> {};
template <class Relation>
struct component_traits<detail::outgoing<Relation>>
    : detail::list_traits<Relation, detail::side_source> {};

} // namespace tessera
