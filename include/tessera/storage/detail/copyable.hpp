// Whether copying a type would compile.
//
// `std::is_copy_constructible` says yes for a container of move-only values, and for any struct
// that holds one. Every component's copy function is instantiated, so taking its word would stop
// such a struct from being a component. This looks inside containers, wrappers and aggregates.
#pragma once

#include <tessera/storage/component_traits.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace tessera::detail {

/// Deep enough for real types, and it ends the search in one that contains itself.
inline constexpr int copy_search_depth = 6;
inline constexpr std::size_t copy_search_fields = 32;

template <class T, int Depth = copy_search_depth>
constexpr bool is_copyable() noexcept;

struct any_field {
    template <class Field>
    operator Field() const;
};

template <int Depth>
struct copyable_field {
    template <class Field>
        requires(is_copyable<Field, Depth>())
    operator Field() const;
    template <class Field>
        requires(!is_copyable<Field, Depth>())
    operator Field() const = delete;
};

template <class Field, std::size_t>
using repeated = Field;

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
template <class T, class Field, std::size_t... Is>
constexpr bool takes_fields(std::index_sequence<Is...> /*count*/) noexcept {
    return requires { T{repeated<Field, Is>{}...}; };
}
#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

template <class T, int Depth, std::size_t Count = 0>
constexpr bool has_copyable_fields() noexcept {
    constexpr std::make_index_sequence<Count> these;
    if constexpr (takes_fields<T, any_field>(these) &&
                  (Count == copy_search_fields ||
                   !takes_fields<T, any_field>(std::make_index_sequence<Count + 1>{}))) {
        return takes_fields<T, copyable_field<Depth>>(these);
    } else if constexpr (Count == copy_search_fields) {
        return true;
    } else {
        return has_copyable_fields<T, Depth, Count + 1>();
    }
}

template <class T, int Depth>
inline constexpr bool has_copyable_arguments = true;
template <template <class...> class Wrapper, class... Ts, int Depth>
inline constexpr bool has_copyable_arguments<Wrapper<Ts...>, Depth> =
    (is_copyable<std::remove_cv_t<Ts>, Depth>() && ...);

template <class T>
concept owns_elements = requires { sizeof(typename T::value_type); } &&
                        (requires { typename T::allocator_type; } ||
                         requires { typename T::container_type; } ||
                         requires(T& maybe) { maybe.has_value(); });

template <class T>
concept is_tuple_or_variant = requires { std::tuple_size<T>::value; } ||
                              requires(T& either) { either.valueless_by_exception(); };

template <class T, int Depth>
constexpr bool is_copyable() noexcept {
    constexpr bool searched = Depth != 0 && !std::is_trivially_copy_constructible_v<T>;
    if constexpr (requires { component_traits<T>::copyable; }) {
        return component_traits<T>::copyable;
    } else if constexpr (!std::is_copy_constructible_v<T>) {
        return false;
    } else if constexpr (searched && owns_elements<T>) {
        return is_copyable<std::remove_cv_t<typename T::value_type>, Depth - 1>();
    } else if constexpr (searched && std::is_aggregate_v<T>) {
        return has_copyable_fields<T, Depth - 1>();
    } else if constexpr (searched && is_tuple_or_variant<T>) {
        return has_copyable_arguments<T, Depth - 1>;
    } else {
        return true;
    }
}

} // namespace tessera::detail
