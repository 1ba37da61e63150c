// What each relation term means to a query, worked out at compile time.
#pragma once

#include <tessera/query/description.hpp>
#include <tessera/query/detail/far_loops.hpp>
#include <tessera/scene/detail/link_join.hpp>
#include <tessera/scene/link.hpp>

namespace tessera {
template <class Relation>
struct related;
template <class Relation>
struct unrelated;
template <class Relation>
struct target;
template <class Relation>
struct link_data;
template <class Relation, class Term>
struct via;
template <class T, class Relation = child_of>
struct up;
} // namespace tessera

namespace tessera::detail {

template <class Relation>
inline constexpr bool is_far_term<related<Relation>> = true;
template <class Relation>
inline constexpr bool is_far_term<unrelated<Relation>> = true;
template <class Relation>
inline constexpr bool is_far_term<target<Relation>> = true;
template <class Relation>
inline constexpr bool is_far_term<link_data<Relation>> = true;
template <class Relation, class Term>
inline constexpr bool is_far_term<via<Relation, Term>> = true;
template <class T, class Relation>
inline constexpr bool is_far_term<up<T, Relation>> = true;
template <class Term>
inline constexpr bool is_far_term<maybe<Term>> = is_far_term<Term>;
template <class Term>
inline constexpr bool is_far_term<changed<Term>> = is_far_term<Term>;

/// `Link` and `Rest` are void where there is none.
template <step_kind Kind, class Link, class Rest>
TESSERA_DETAIL_PER_MODULE inline constexpr link_step step_of = [] {
    link_step step{{&link_join::make, nullptr, nullptr}, Kind};
    if constexpr (!std::is_void_v<Link>) { step.link = &type_of<Link>; }
    if constexpr (!std::is_void_v<Rest>) { step.next = Rest::first_step(); }
    return step;
}();

/// The end of a path. `Value` is what it hands out, or void, and `Ts` are the components asked for.
template <step_kind Kind, class Link, class Value, class... Ts>
struct last_step {
    using value = Value;
    using components = type_list<Ts...>;
    static constexpr role kind = std::is_void_v<Value> ? role::far_filter : role::far_data;
    static constexpr bool is_optional = false;
    static constexpr bool several = false;
    static constexpr const far_path* first_step() noexcept { return &step_of<Kind, Link, void>; }
};

template <class Relation, class Rest>
struct following : Rest {
    static constexpr bool several = Rest::several || !is_exclusive<Relation>;
    static constexpr const far_path* first_step() noexcept {
        return &step_of<step_kind::follow, link<Relation>, Rest>;
    }
};

/// The path of a term that is asked of some entity.
template <class T>
struct term_path : last_step<step_kind::value, void, T, std::remove_const_t<T>> {
    static_assert(term<T>::kind == role::data && !fetches_itself<T>,
                  "tessera: across a link, a term is const T, with, without, maybe, changed or "
                  "another relation term");
};
template <class Term>
    requires is_far_term<Term>
struct term_path<const Term> : term_path<Term> {};
template <class... Ts>
struct term_path<with<Ts...>>
    : last_step<step_kind::value, void, void, std::remove_const_t<Ts>...> {};
template <class... Ts>
struct term_path<without<Ts...>>
    : last_step<step_kind::lacks, void, void, std::remove_const_t<Ts>...> {};
template <class Term>
struct term_path<maybe<Term>> : term_path<Term> {
    static_assert(term_path<Term>::kind == role::far_data,
                  "tessera: maybe takes a term that hands out a value");
    static constexpr bool is_optional = true;
    static constexpr const far_path* first_step() noexcept {
        return &step_of<step_kind::optional, void, term_path<Term>>;
    }
};
template <class Term>
struct term_path<changed<Term>> : term_path<Term> {
    static_assert(term_path<Term>::kind == role::far_data,
                  "tessera: changed takes a term that hands out a value; for a link, that is "
                  "changed<target<R>>");
    using value = void;
    static constexpr role kind = role::far_changed;
};

template <class Relation>
struct term_path<related<Relation>>
    : last_step<step_kind::linked, link<Relation>, void, link<Relation>> {};
template <class Relation>
struct term_path<unrelated<Relation>>
    : last_step<step_kind::unlinked, link<Relation>, void, link<Relation>> {};
template <class Relation>
struct term_path<target<Relation>>
    : following<Relation, last_step<step_kind::handle, void, const entity, link<Relation>>> {};
template <class Relation>
struct term_path<link_data<Relation>>
    : following<Relation, last_step<step_kind::link_data, void, const Relation, Relation>> {
    static_assert(!is_tag<Relation>, "tessera: the links of an empty relation have no data");
};
template <class Relation, class Term>
struct term_path<via<Relation, Term>> : following<Relation, term_path<Term>> {};
template <class T, class Relation>
struct term_path<up<T, Relation>>
    : last_step<step_kind::nearest, link<Relation>, T, std::remove_const_t<T>> {
    static_assert(is_exclusive<Relation>, "tessera: up climbs an exclusive relation");
    static_assert(term<T>::kind == role::data && !fetches_itself<T>,
                  "tessera: up takes one component, as in up<const team>");
};
template <class T, class Relation>
struct term_path<up<maybe<T>, Relation>> : term_path<maybe<up<T, Relation>>> {};
template <class T, class Relation>
struct term_path<up<changed<T>, Relation>> : term_path<changed<up<T, Relation>>> {};

template <class Path, class Components = typename Path::components>
struct far_term_of;

template <class Path, class... Ts>
struct far_term_of<Path, type_list<Ts...>> {
    static constexpr role kind = Path::kind;
    static constexpr bool has_data = kind == role::far_data;
    static constexpr std::size_t width = sizeof...(Ts);
    /// Those whose values it reads.
    using components =
        std::conditional_t<kind == role::far_filter, type_list<>, type_list<const Ts...>>;

    static constexpr term_entry* describe(term_entry* out) noexcept {
        ((*out++ = {.type = &type_of<Ts>, .kind = kind, .path = Path::first_step()}), ...);
        return out;
    }
};

template <class Term, class Path = term_path<Term>, class Value = typename Path::value>
struct relation_term : far_term_of<Path> {
    static_assert(std::is_const_v<Value>,
                  "tessera: a term only reads across a link, since many sources may share one "
                  "target; write const T, and change the target through commands or an event");

    using component = Term;
    using value = Value;
    using argument =
        std::conditional_t<Path::is_optional, Value*,
                           std::conditional_t<std::is_same_v<Value, const entity>, entity, Value&>>;
    static constexpr bool several = Path::several;

    TESSERA_DETAIL_INLINE static argument fetch(const binding& from, std::size_t /*row*/) noexcept {
        if constexpr (Path::is_optional) {
            return static_cast<Value*>(from.data);
        } else {
            return *static_cast<Value*>(from.data);
        }
    }
};
template <class Term, class Path>
struct relation_term<Term, Path, void> : far_term_of<Path> {};

template <class Term>
    requires is_far_term<Term>
struct term<Term> : relation_term<Term> {};
template <class Term>
    requires is_far_term<Term>
struct term<maybe<Term>> : relation_term<maybe<Term>> {};
template <class Term>
    requires is_far_term<Term>
struct term<changed<Term>> : relation_term<changed<Term>> {};

/// The component that an entity has for as long as it is the source of a link.
template <class Relation>
using source_mark =
    std::conditional_t<has_link_entities<Relation>, outgoing<Relation>, link<Relation>>;

// Asked of the entity in hand, these two read no other.
template <class Relation>
struct term<related<Relation>> : term<with<source_mark<Relation>>> {};
template <class Relation>
struct term<unrelated<Relation>> : term<without<source_mark<Relation>>> {};

/// A term by its path, even where a query has a quicker form of it.
template <class Term>
struct by_path {};
template <class Term>
struct term<by_path<Term>> : far_term_of<term_path<Term>> {
    static_assert(term_path<Term>::kind != role::far_changed,
                  "tessera: changed across a link needs a typed query");
};

/// What a type in a `type_pack` adds to the set's components, and to its far terms.
template <class T>
struct set_item {
    using components = std::conditional_t<is_far_term<T>, type_list<>, type_list<T>>;
    using terms = std::conditional_t<is_far_term<T>, type_list<by_path<T>>, type_list<>>;
};
template <class Relation>
struct set_item<related<Relation>> : set_item<source_mark<Relation>> {};

template <class... Ts>
struct set_with_far_terms {
    static set_members members() noexcept {
        return of(decltype((type_list<>{} + ... + typename set_item<Ts>::components{})){},
                  decltype((type_list<>{} + ... + typename set_item<Ts>::terms{})){});
    }

    template <class... Components, class... Terms>
    static set_members of(type_list<Components...> /*ids*/,
                          type_list<Terms...> /*terms*/) noexcept {
        set_members made{types_of<Components...>, sizeof...(Components)};
        made.far_terms = table_of<Terms...>.view();
        return made;
    }
};

/// What a parameter of a relation term holds.
template <class Value, bool IsOptional>
class reached {
public:
    /// From what `each` hands out for the term.
    reached(Value& value) noexcept : value_{detail::address_of(value)} {}

    /// The value.
    [[nodiscard]] Value& operator*() const noexcept { return *value_; }
    /// A member of the value.
    Value* operator->() const noexcept { return value_; }
    /// It can be passed wherever the value can.
    operator Value&() const noexcept { return *value_; }

private:
    Value* value_;
};

template <class Value>
class reached<Value, true> {
public:
    /// From what `each` hands out for the term.
    reached(Value* value) noexcept : value_{value} {}

    /// It can be tested, dereferenced and passed as a pointer, which is null if there is no value.
    operator Value*() const noexcept { return value_; }
    /// A member of the value, which has to be there.
    Value* operator->() const noexcept { return value_; }

private:
    Value* value_;
};

template <>
class reached<const entity, false> : public entity {
public:
    /// From what `each` hands out for the term.
    reached(entity handle) noexcept : entity{handle} {}

    /// The plain handle.
    [[nodiscard]] entity operator*() const noexcept { return *this; }
};

template <>
class reached<void, false> {};
template <>
class reached<void, true> {};

template <class Term>
using reached_by = reached<typename term_path<Term>::value, term_path<Term>::is_optional>;

} // namespace tessera::detail
