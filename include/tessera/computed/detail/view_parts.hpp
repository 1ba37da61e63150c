// Finds the views in a value: the parts that point at text or elements which it does not own.
#pragma once

#include <tessera/base/detail/members.hpp>
#include <tessera/base/detail/parts.hpp>

#include <span>
#include <string_view>
#include <tuple>

namespace tessera::detail {

template <class T>
inline constexpr bool is_string_view = false;
template <class Letter, class Traits>
inline constexpr bool is_string_view<std::basic_string_view<Letter, Traits>> = true;

template <class T>
inline constexpr bool is_span = false;
template <class Element, std::size_t Extent>
inline constexpr bool is_span<std::span<Element, Extent>> = true;

template <class T>
inline constexpr bool is_tuple = false;
template <class... Ts>
inline constexpr bool is_tuple<std::tuple<Ts...>> = true;
template <class First, class Second>
inline constexpr bool is_tuple<std::pair<First, Second>> = true;

/// A `const char*` counts as text alone or in a pair or tuple. In a user's type it is a pointer,
/// since that type may compare it as one.
template <class T>
inline constexpr bool has_c_string = std::is_same_v<T, const char*>;
template <template <class...> class Tuple, class... Ts>
    requires is_tuple<Tuple<Ts...>>
inline constexpr bool has_c_string<Tuple<Ts...>> = (has_c_string<Ts> || ...);

template <int Depth = part_search_depth>
struct holds_view {
    template <class T>
    static constexpr bool holds = [] {
        if constexpr (is_string_view<T> || is_span<T> || Depth == 0) {
            return is_string_view<T> || is_span<T>;
        } else {
            return any_part<T, holds_view<Depth - 1>>();
        }
    }();
};

template <class T>
inline constexpr bool has_views = has_c_string<T> || holds_view<>::holds<T>;

/// Whether `for_each_view` can get at the parts of a `T`.
template <class T>
constexpr bool can_open() noexcept {
    if constexpr (is_like_optional<T> || is_variant<T> || is_tuple<T> || is_std_array<T> ||
                  std::is_array_v<T>) {
        return true;
    } else if constexpr (is_container<T>) {
        return requires(const T& range) { range.begin(); };
    } else {
        return has_reachable_members<T>();
    }
}

/// Holds for a type with a view that cannot be reached, or whose elements cannot be copied as
/// bytes.
template <int Depth = part_search_depth>
struct hides_view {
    template <class T>
    static constexpr bool holds = [] {
        if constexpr (is_span<T>) {
            using element = typename T::value_type;
            return !std::is_const_v<typename T::element_type> ||
                   !std::is_trivially_copyable_v<element> || has_views<element>;
        } else if constexpr (is_string_view<T> || Depth == 0 || !holds_view<>::holds<T>) {
            return false;
        } else {
            return !can_open<T>() || any_part<T, hides_view<Depth - 1>>();
        }
    }();
};

template <class T>
inline constexpr bool has_copyable_views = has_views<T> && !hides_view<>::holds<T>;

/// Calls `action` with each view in a value, of a type that `has_copyable_views`. It may point the
/// view at an equal copy, so the value's const is only for the sake of sets and bit-fields.
template <bool WithCStrings = true, class T, class Action>
void for_each_view(const T& value, const Action& action) {
    [[maybe_unused]] const auto open = [&](const auto& part) {
        detail::for_each_view<WithCStrings && is_tuple<T>>(part, action);
    };
    if constexpr (is_string_view<T> || is_span<T> ||
                  (WithCStrings && std::is_same_v<T, const char*>)) {
        action(const_cast<T&>(value));
    } else if constexpr (is_tuple<T>) {
        std::apply([&](const auto&... parts) { (open(parts), ...); }, value);
    } else if constexpr (!holds_view<>::holds<T>) {
        return;
    } else if constexpr (is_like_optional<T>) {
        if (value.has_value()) { open(*value); }
    } else if constexpr (is_variant<T>) {
        visit(open, value);
    } else if constexpr (std::is_array_v<T> || is_std_array<T> || is_container<T>) {
        for (const auto& element : value) { open(element); }
    } else {
        detail::with_members(value, [&](const auto&... members) { (open(members), ...); });
    }
}

} // namespace tessera::detail
