// The typed changes, for arguments that stand for more components: bundles, and types with needs.
//
// Each overload here is chosen over the one of its name in typed_changes.hpp or bulk_changes.hpp
// only for such arguments, so other types pay nothing.
#pragma once

#include <tessera/storage/bundle.hpp>
#include <tessera/world/detail/bulk_changes.hpp>
#include <tessera/world/detail/needs.hpp>

namespace tessera::detail {

/// A tuple that has been given a name is surely meant as one component.
template <class T>
inline constexpr bool is_stray_tuple = false;
template <class... Ts>
inline constexpr bool is_stray_tuple<std::tuple<Ts...>> = !has_name_trait<std::tuple<Ts...>>;

template <class... Ts>
TESSERA_DETAIL_INLINE void warn_of_tuples([[maybe_unused]] const world_state& state) {
    if constexpr (has_bundle<Ts...>) {
        [&]<class... Parts>(type_list<Parts...>) {
            warn_of_tuples<Parts...>(state);
        }(flattened<Ts...>{});
    } else if constexpr ((is_stray_tuple<Ts> || ...)) {
        for (const component_type* type : {is_stray_tuple<Ts> ? &type_of<Ts> : nullptr...}) {
            if (type == nullptr) { continue; }
            state.warnings.warn({type->name, " was given as one component, so no query for its "
                                             "elements will match"},
                                "Give several components as a tessera::bundle. If it is meant as "
                                "one, wrap it in a struct.");
        }
    }
}

template <class... Ts>
concept expands = has_bundle<Ts...> || lacks_needs<Ts...>;

template <class T>
concept is_plain_copy = std::is_trivially_copyable_v<T> && std::is_copy_constructible_v<T>;

template <class... Ts>
constexpr const change_key& creation_key(type_list<Ts...> /*given*/) noexcept {
    if constexpr (has_bundle<Ts...>) {
        return creation_key(flattened<Ts...>{});
    } else if constexpr (lacks_needs<Ts...>) {
        return creation_key(completed_types<Ts...>{});
    } else {
        return adding<Ts...>;
    }
}

template <class... Ts>
constexpr const change_key& removal_key(type_list<Ts...> /*removed*/) noexcept {
    return removing<Ts...>;
}

/// Adds all that an entity has when it is created from values of these types.
template <class... Ts>
TESSERA_DETAIL_PER_MODULE inline constexpr const change_key& creating =
    creation_key(type_list<Ts...>{});

template <class... Ts>
    requires expands<Ts...>
entity create_typed(world_state& state, Ts&... values) {
    const auto create = [&](auto&... all) { return create_typed(state, all...); };
    if constexpr (has_bundle<Ts...>) {
        return detail::with_parts(create, values...);
    } else {
        return detail::with_needs_typed(create, values...);
    }
}

/// Whether a living entity has any of `All` that is not among `Given`.
template <class... Given, class... All>
[[nodiscard]] bool has_any_besides(location at, type_list<All...> /*all*/) noexcept {
    return ((!is_one_of<All, Given...> && at.find<All>() != nullptr) || ...);
}

template <class... Ts>
    requires expands<Ts...>
void add_typed(world_state& state, entity handle, Ts&... values) {
    const auto add = [&](auto&... all) { add_typed(state, handle, all...); };
    if constexpr (has_bundle<Ts...>) {
        detail::with_parts(add, values...);
    } else {
        require_components<Ts...>();
        (refuse_if_link<Ts>(), ...);
        source_of(state, handle, "add");
        if (!has_any_besides<Ts...>(state.locate(handle), completed_types<Ts...>{})) {
            return detail::with_needs_typed(add, values...);
        }
        const component_id ids[] = {id_of(state, type_of<Ts>)...};
        void* const list[] = {detail::address_of(values)...};
        change_with_needs(state, handle, {ids, sizeof...(Ts)}, list);
    }
}

template <class... Ts>
    requires has_bundle<Ts...>
void remove_typed(world_state& state, entity handle) {
    [&]<class... Parts>(type_list<Parts...>) {
        remove_typed<Parts...>(state, handle);
    }(flattened<Ts...>{});
}

template <class... Ts>
    requires expands<Ts...>
void create_copies(world_state& state, std::size_t count, entity* out, const Ts&... values) {
    if constexpr (has_bundle<Ts...>) {
        detail::with_parts([&](auto&... parts) { create_copies(state, count, out, parts...); },
                           values...);
    } else {
        // A needed value that is not plain bytes is made anew for each entity. It may be move-only,
        // or own something that copies would share.
        const auto create = [&]<class... All>(const All&... all) {
            if constexpr (((is_one_of<All, Ts...> || is_plain_copy<All>) && ...)) {
                create_copies(state, count, out, all...);
            } else {
                create_singly(state, adding<All...>, count, out, [&](std::size_t /*i*/) {
                    return create_typed(state, staged<Ts>{state.memory, values}.get()...);
                });
            }
        };
        detail::with_needs_typed(create, values...);
    }
}

template <class... Ts>
    requires expands<Ts...>
void create_from_arrays(world_state& state, std::size_t count, entity* out, const Ts*... arrays) {
    reserve_around(state, creating<Ts...>, count, out, arrays...);
    create_singly(state, creating<Ts...>, count, out, [&](std::size_t i) {
        return create_typed(state, staged<Ts>{state.memory, arrays[i]}.get()...);
    });
}

template <class... Ts>
    requires expands<Ts...>
void add_copies(world_state& state, bulk_targets& chosen, const Ts&... values) {
    if constexpr (has_bundle<Ts...>) {
        detail::with_parts([&](auto&... parts) { add_copies(state, chosen, parts...); }, values...);
    } else {
        add_to_targets(state, chosen, adding<Ts...>, {}, [&](entity each) {
            add_typed(state, each, staged<Ts>{state.memory, values}.get()...);
        });
    }
}

} // namespace tessera::detail
