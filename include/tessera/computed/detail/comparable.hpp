// Whether comparing two values would compile.
//
// `std::equality_comparable` says yes for a container of values that have no `==`. This looks
// inside containers, optionals, pairs, tuples and variants.
#pragma once

#include <tessera/base/detail/parts.hpp>

#include <concepts>

namespace tessera::detail {

template <class T, int Depth = part_search_depth>
constexpr bool is_comparable() noexcept;

template <int Depth>
struct prevents_comparing {
    template <class Element>
    static constexpr bool holds = !is_comparable<std::remove_cvref_t<Element>, Depth>();
};

template <class T, int Depth>
constexpr bool is_comparable() noexcept {
    if constexpr (!requires(const T& value) {
                      { value == value } -> std::convertible_to<bool>;
                  }) {
        return false;
    } else if constexpr (Depth == 0) {
        return true;
    } else {
        return !any_element<T, prevents_comparing<Depth - 1>>();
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
