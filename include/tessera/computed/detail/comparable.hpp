// Whether comparing two values would compile.
//
// `std::equality_comparable` says yes for a container of values that have no `==`. This looks
// inside containers, optionals, pairs, tuples and variants.
#pragma once

#include <tessera/storage/detail/copyable.hpp>

#include <concepts>

namespace tessera::detail {

template <class T, int Depth = copy_search_depth>
constexpr bool is_comparable() noexcept;

template <class T, int Depth>
inline constexpr bool has_comparable_arguments = true;
template <template <class...> class Wrapper, class... Ts, int Depth>
inline constexpr bool has_comparable_arguments<Wrapper<Ts...>, Depth> =
    (is_comparable<std::remove_cvref_t<Ts>, Depth>() && ...);

template <class T, int Depth>
constexpr bool is_comparable() noexcept {
    constexpr bool is_array = requires {
        typename T::value_type;
        std::tuple_size<T>::value;
    };
    if constexpr (!requires(const T& value) {
                      { value == value } -> std::convertible_to<bool>;
                  }) {
        return false;
    } else if constexpr (Depth != 0 && (owns_elements<T> || is_array)) {
        return is_comparable<std::remove_cv_t<typename T::value_type>, Depth - 1>();
    } else if constexpr (Depth != 0 && is_tuple_or_variant<T>) {
        return has_comparable_arguments<T, Depth - 1>;
    } else {
        return true;
    }
}

/// False where the type cannot say.
template <class T>
[[nodiscard]] bool known_equal(const T& a, const T& b) {
    if constexpr (is_comparable<T>()) {
        return a == b;
    } else {
        return false;
    }
}

} // namespace tessera::detail
