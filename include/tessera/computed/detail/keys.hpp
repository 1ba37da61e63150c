// How the keys of indexes and sorted groups are compared and hashed.
#pragma once

#include <tessera/base/detail/utility.hpp>
#include <tessera/computed/detail/comparable.hpp>
#include <tessera/computed/detail/view_parts.hpp>

#include <string> // declares std::hash and std::less, at a fraction of the cost of <functional>

namespace tessera::detail {

/// The key in a form that compares a C string by its text. A null one comes before any other.
template <class Key>
[[nodiscard]] TESSERA_DETAIL_INLINE decltype(auto) by_content(const Key& key) {
    if constexpr (!has_c_string<Key>) {
        return key;
    } else if constexpr (is_tuple<Key>) {
        return std::apply(
            [](const auto&... parts) {
                return std::tuple<decltype(detail::by_content(parts))...>{
                    detail::by_content(parts)...};
            },
            key);
    } else {
        return std::pair{key != nullptr, std::string_view{key != nullptr ? key : ""}};
    }
}

struct key_equal {
    template <class Key>
    [[nodiscard]] bool operator()(const Key& a, const Key& b) const {
        return detail::by_content(a) == detail::by_content(b);
    }
};

template <class Key>
concept has_std_hash = !has_c_string<Key> && requires(const Key& key) { std::hash<Key>{}(key); };

template <class Key>
inline constexpr bool is_hashable = has_std_hash<Key> || has_c_string<Key>;
template <template <class...> class Tuple, class... Ts>
    requires is_tuple<Tuple<Ts...>>
inline constexpr bool is_hashable<Tuple<Ts...>> =
    has_std_hash<Tuple<Ts...>> || (is_hashable<std::remove_cvref_t<Ts>> && ...);

/// `std::hash`, and for C strings, pairs and tuples too.
struct key_hash {
    template <class Key>
    [[nodiscard]] std::size_t operator()(const Key& key) const noexcept(std::is_scalar_v<Key>) {
        if constexpr (has_std_hash<Key>) {
            return std::hash<Key>{}(key);
        } else if constexpr (is_tuple<Key>) {
            std::uint64_t hash = 0;
            std::apply(
                [&](const auto&... parts) { ((hash = hash_mix(hash, (*this)(parts))), ...); }, key);
            return static_cast<std::size_t>(hash);
        } else if constexpr (has_c_string<Key>) {
            return (*this)(detail::by_content(key));
        } else {
            return 0; // the index has refused the type
        }
    }
};

/// Whether `a` comes before `b`. The standard orders take a C string by its text.
template <class Compare, class Key>
[[nodiscard]] TESSERA_DETAIL_INLINE bool key_precedes(const Compare& compare, const Key& a,
                                                      const Key& b) {
    if constexpr (has_c_string<Key> && is_one_of<Compare, std::less<>, std::less<Key>>) {
        return detail::by_content(a) < detail::by_content(b);
    } else if constexpr (has_c_string<Key> &&
                         is_one_of<Compare, std::greater<>, std::greater<Key>>) {
        return detail::by_content(b) < detail::by_content(a);
    } else if constexpr (std::is_invocable_v<const Compare&, const Key&, const Key&>) {
        return static_cast<bool>(compare(a, b));
    } else {
        return false; // the group has refused the type
    }
}

} // namespace tessera::detail
