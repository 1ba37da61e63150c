// The terms of a query as a table, made at compile time.
#pragma once

#include <tessera/query/terms.hpp>
#include <tessera/storage/detail/chunk.hpp>

namespace tessera::detail {

/// A term that hands something to the callable.
struct data_term {
    component_id id; ///< `no_component` for a far term
    bool writes;
    bool optional;
    bool is_mut;
    std::uint8_t hint_slot;
};

/// Leaves out no entity for being disabled or a prefab.
inline constexpr query_options every_row{true, true, true};

/// The last three are for terms that read other entities, which join.hpp describes.
enum class role : std::uint8_t {
    data,
    optional,
    with,
    without,
    any,
    changed,
    added,
    far_data,
    far_filter,
    far_changed
};

struct far_path;

template <class Term>
inline constexpr bool is_far_term = false;

/// One component of one term.
struct term_entry {
    const component_type* type = nullptr;
    role kind = role::with;
    bool writes = false;
    bool opens_group = false; ///< it is the first of an `any_of`, or a table's first far term
    bool is_mut = false;      ///< the callable stamps the rows that it writes, and the pass none
    const far_path* path = nullptr; ///< set for a far term
    entity sought{};                ///< for a path that has to end at one entity

    /// Whether the query looks at the component's values or at their stamps.
    [[nodiscard]] constexpr bool reads_value() const noexcept {
        return kind == role::data || kind == role::optional || kind == role::changed;
    }
    /// Whether it does so on other entities.
    [[nodiscard]] constexpr bool reads_far_value() const noexcept {
        return kind == role::far_data || kind == role::far_changed;
    }
};

template <class... Ts>
std::index_sequence_for<Ts...> indexes_of(type_list<Ts...>);

template <role Kind, class... Ts>
struct term_of {
    static_assert(!(std::is_reference_v<Ts> || ...),
                  "tessera: a term is a type without &; write T or const T");
    static_assert(!is_one_of<entity, std::remove_cvref_t<Ts>...>,
                  "tessera: entity is not a term; take it as the first parameter of the callable");

    static constexpr role kind = Kind;
    static constexpr bool has_data = Kind == role::data || Kind == role::optional;
    static constexpr std::size_t width = sizeof...(Ts);
    /// With their const.
    using components = type_list<Ts...>;

    static constexpr term_entry* describe(term_entry* out) noexcept {
        [[maybe_unused]] const term_entry* const first = out;
        ((*out = {&type_of<std::remove_cvref_t<Ts>>, Kind, has_data && !std::is_const_v<Ts>,
                  Kind == role::any && out == first},
          ++out),
         ...);
        return out;
    }
};

/// A term that has data names its `component`, and the `argument` that a callable gets. If that is
/// no plain reference or pointer, it also has `static argument fetch(const binding&, row)`.
template <class T>
struct term : term_of<role::data, T> {
    using component = T;
    using argument = T&;
};
template <class T>
struct term<maybe<T>> : term_of<role::optional, T> {
    using component = T;
    using argument = T*;
};
template <class T>
struct term<const maybe<T>> : term<maybe<const T>> {};
template <class... Ts>
struct term<with<Ts...>> : term_of<role::with, Ts...> {};
template <class... Ts>
struct term<without<Ts...>> : term_of<role::without, Ts...> {};
template <class... Ts>
struct term<any_of<Ts...>> : term_of<role::any, Ts...> {
    static_assert(sizeof...(Ts) != 0, "tessera: any_of needs at least one component");
};
template <class T>
struct term<changed<T>> : term_of<role::changed, T> {};
template <class T>
struct term<added<T>> : term_of<role::added, T> {};

template <class Term>
concept fetches_itself = !std::is_same_v<Term, entity> && requires { &term<Term>::fetch; };

/// The terms that hand something to the callable, in order.
template <class... Terms>
using data_terms =
    decltype((type_list<>{} + ... +
              std::conditional_t<term<Terms>::has_data, type_list<Terms>, type_list<>>{}));

template <class... Terms>
struct term_table {
    static constexpr std::size_t size = (term<Terms>::width + ... + 0);

    constexpr term_table() noexcept {
        [[maybe_unused]] term_entry* out = entries;
        ((out = term<Terms>::describe(out)), ...);
        for (out = entries; out != entries + size && out->path == nullptr;) { ++out; }
        out->opens_group = true;
    }
    [[nodiscard]] constexpr slice<const term_entry> view() const noexcept {
        return {entries, size};
    }

    term_entry entries[size + 1];
};

template <class... Terms>
TESSERA_DETAIL_PER_MODULE inline constexpr term_table<Terms...> table_of{};

/// That of a query's terms, or of those in a `type_list`.
template <template <class...> class List, class... Terms>
[[nodiscard]] slice<const term_entry> entries_of_list(const List<Terms...>* /*type*/) noexcept {
    return table_of<Terms...>.view();
}

} // namespace tessera::detail
