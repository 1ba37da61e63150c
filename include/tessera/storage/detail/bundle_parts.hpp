// Taking bundles apart, into their values or their types.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <tuple>

namespace tessera {
template <class... Ts>
class bundle;
} // namespace tessera

namespace tessera::detail {

struct bundle_base {
    /// The `std::tuple` in which a bundle keeps its values.
    template <class Bundle>
    static constexpr auto&& contents_of(Bundle&& given) noexcept {
        return static_cast<Bundle&&>(given).parts_;
    }
};

template <class T>
concept is_bundle = std::is_base_of_v<bundle_base, std::remove_reference_t<T>>;

template <class... Ts>
concept has_bundle = (is_bundle<Ts> || ...);

/// A tuple of references to the components that one argument stands for.
template <class T>
[[nodiscard]] constexpr auto parts_of(T&& given) noexcept {
    if constexpr (is_bundle<T>) {
        return std::apply(
            []<class... Parts>(Parts&&... parts) {
                return std::tuple_cat(detail::parts_of(static_cast<Parts&&>(parts))...);
            },
            bundle_base::contents_of(static_cast<T&&>(given)));
    } else {
        return std::forward_as_tuple(static_cast<T&&>(given));
    }
}

/// Calls `use` with the arguments, each bundle replaced by its parts.
template <class Use, class... Ts>
constexpr decltype(auto) with_parts(Use use, Ts&&... given) {
    if constexpr (has_bundle<Ts...>) {
        return std::apply(use, std::tuple_cat(detail::parts_of(static_cast<Ts&&>(given))...));
    } else {
        return use(static_cast<Ts&&>(given)...);
    }
}

/// Returns a `type_list` of its arguments' types.
struct list_types {
    template <class... Ts>
    constexpr type_list<std::remove_const_t<Ts>...> operator()(Ts&... /*values*/) const noexcept {
        return {};
    }
};

template <class... Ts>
struct flattening {
    using type = type_list<Ts...>;
};
template <class... Ts>
    requires has_bundle<Ts...>
struct flattening<Ts...> {
    using type = decltype(detail::with_parts(list_types{}, std::declval<Ts&>()...));
};

/// A `type_list` of the types without `const`, each bundle replaced by its parts.
template <class... Ts>
using flattened = typename flattening<std::remove_cvref_t<Ts>...>::type;

} // namespace tessera::detail
