// Terms that follow relations, for queries and for the parameters of systems and groups.
//
// With several targets an entity is visited once for each link, oldest first. The terms of one
// relation speak of the same link. An entity at the far end counts only if the query would see it:
// by default, not while it is disabled or a prefab.
#pragma once

#include <tessera/query/query.hpp>
#include <tessera/scene/detail/linked_matches.hpp>
#include <tessera/scene/detail/term_paths.hpp>

namespace tessera {

/// The entity is the source of at least one link of the relation.
template <class Relation>
struct related {};
/// The entity is the source of no link of the relation.
template <class Relation>
struct unrelated {};

/// The entity has a link, and `each` hands out its target as an `entity`. As a parameter of a
/// system or a group, it is that entity.
template <class Relation>
struct target : detail::reached_by<target<Relation>> {
    using detail::reached_by<target>::reached_by;
};

/// The entity has a link, and `each` hands out its data as a `const Relation&`. As a parameter of a
/// system or a group, it has `->` and `*`.
template <class Relation>
struct link_data : detail::reached_by<link_data<Relation>> {
    using detail::reached_by<link_data>::reached_by;
};

/// The entity has a link whose target matches `Term`: `const T`, `with`, `without`, `maybe`,
/// `changed` or another relation term. `each` hands out what that term does. As a parameter of a
/// system or a group, it has `->` and `*`. If the query also writes `T`, this is a copy from before
/// the pass.
template <class Relation, class Term>
struct via : detail::reached_by<via<Relation, Term>> {
    using detail::reached_by<via>::reached_by;
};

/// An ancestor has the component `T`, which is const, and `each` hands out the nearest one's.
/// `Relation` is `child_of`, or any other that is exclusive. As a parameter of a system or a group,
/// it has `->` and `*`. If the query also writes `T`, this is a copy from before the pass.
template <class T, class Relation>
struct up : detail::reached_by<up<T, Relation>> {
    using detail::reached_by<up>::reached_by;
};

/// A relation term that need not find anything. `each` hands out a pointer, which is then null. As
/// a parameter of a system or a group, it acts as that pointer.
template <class Term>
    requires detail::is_far_term<Term>
struct maybe<Term> : detail::reached_by<maybe<Term>> {
    using detail::reached_by<maybe>::reached_by;
};

} // namespace tessera

/// A target can be the key of an index.
template <class Relation>
struct std::hash<tessera::target<Relation>> : std::hash<tessera::entity> {};
