// Whether copying a type would compile.
//
// `std::is_copy_constructible` says yes for a container of move-only values, and for any struct
// that holds one. Every component's copy function is instantiated, so taking its word would stop
// such a struct from being a component. This looks inside containers, wrappers and aggregates.
#pragma once

#include <tessera/base/detail/parts.hpp>
#include <tessera/storage/component_traits.hpp>

namespace tessera::detail {

template <class T, int Depth = part_search_depth>
constexpr bool is_copyable() noexcept;

/// A member whose copy constructor is missing or hidden shows in its aggregate's, so the question
/// leaves it out there. It may be an anonymous union, or a base that only the aggregate can copy.
template <int Depth, bool InAggregate>
struct prevents_copy {
    template <class Part>
    static constexpr bool holds =
        !is_copyable<Part, Depth>() && (!InAggregate || std::is_copy_constructible_v<Part>);
};

template <class T, int Depth>
constexpr bool is_copyable() noexcept {
    if constexpr (requires { component_traits<T>::copyable; }) {
        return component_traits<T>::copyable;
    } else if constexpr (!std::is_array_v<T> && !std::is_copy_constructible_v<T>) {
        return false;
    } else if constexpr (std::is_trivially_copy_constructible_v<T> || Depth == 0) {
        return true;
    } else {
        return !any_part<T, prevents_copy<Depth - 1, std::is_aggregate_v<T>>>();
    }
}

} // namespace tessera::detail
