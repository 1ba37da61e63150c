// Completing some components with those that they need.
//
// Both forms go through the components in order, and append what each needs, unless it is there
// already. So a given value beats a needed one, and a direct need beats an indirect one.
#pragma once

#include <tessera/world/detail/typed_changes.hpp>

namespace tessera::detail {

/// A tuple of a reference to the value, or an empty one if its type is among `Present`.
template <class... Present, class T>
[[nodiscard]] auto if_missing(T& value) noexcept {
    if constexpr (is_one_of<T, std::remove_const_t<Present>...>) {
        return std::tuple<>{};
    } else {
        return std::tie(value);
    }
}

template <std::size_t Index, class... Ts>
using component_at = std::remove_const_t<std::tuple_element_t<Index, std::tuple<Ts...>>>;

/// Calls `use` with the values and then all that they need. None of them is a bundle.
template <std::size_t Next = 0, class Use, class... Ts>
decltype(auto) with_needs_typed(Use use, Ts&... values) {
    if constexpr (Next == sizeof...(Ts)) {
        return use(values...);
    } else if constexpr (!has_needs<component_at<Next, Ts...>>) {
        return detail::with_needs_typed<Next + 1>(use, values...);
    } else {
        auto needed = component_traits<component_at<Next, Ts...>>::needs();
        const auto missing = detail::with_parts(
            [](auto&... parts) { return std::tuple_cat(detail::if_missing<Ts...>(parts)...); },
            needed);
        return std::apply(
            [&](auto&... more) {
                return detail::with_needs_typed<Next + 1>(use, values..., more...);
            },
            missing);
    }
}

/// A `type_list` of some components and all that they need.
template <class... Ts>
using completed_types = decltype(detail::with_needs_typed(list_types{}, std::declval<Ts&>()...));

/// Whether one of the components needs another that is not among them.
template <class... Ts>
concept lacks_needs =
    (has_needs<Ts> || ...) && !std::is_same_v<completed_types<Ts...>, type_list<Ts...>>;

/// Calls `use` with the components and then all that they need, except what `holder` has. That may
/// be null.
void with_needs(world_state& state, entity holder, id_span ids, value_list values,
                function_ref<void(id_span, value_list)> use);

/// As `create_entity`, with what the components need.
entity create_with_needs(world_state& state, id_span ids, value_list values);

/// As `change_entity`, with what the added components need.
void change_with_needs(world_state& state, entity handle, id_span added, value_list values,
                       id_span removed = {});

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/needs.ipp>
#endif
