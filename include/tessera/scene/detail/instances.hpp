// Copying a subtree with overrides whose types are known, at once or by a command.
#pragma once

#include <tessera/scene/detail/paths.hpp>
#include <tessera/scene/detail/subtree_changes.hpp>

namespace tessera::detail {

/// What `for_child` returns.
template <class... Ts>
struct child_overrides {
    std::string_view path;
    bundle<Ts...> values;
};

template <class T>
inline constexpr bool is_for_child = false;
template <class... Ts>
inline constexpr bool is_for_child<child_overrides<Ts...>> = true;

[[nodiscard]] inline entity overridden_child(const world_state& state, entity of,
                                             std::string_view path) {
    const entity found = follow_path(state, of, path);
    if (!found) {
        fail({"instantiate was given overrides for \"", path, "\", but nothing below ", of,
              " has that path"},
             "Give for_child the tessera::name of one of the prefab's children, or several with "
             "'/' between.");
    }
    return found;
}

/// Lists one argument of `instantiate`, which is meant for the copy of `original`.
template <class T>
void list_overrides(world_state& state, override_list& list, entity original, T& given) {
    if constexpr (is_bundle<T>) {
        detail::with_parts(
            [&](auto&... parts) { (list_overrides(state, list, original, parts), ...); }, given);
    } else if constexpr (is_for_child<T>) {
        list_overrides(state, list, overridden_child(state, original, given.path), given.values);
    } else {
        require_components<T>();
        refuse_if_link<T>();
        warn_of_tuples<T>(state);
        list.entries.push_back({original, id_of(state, type_of<T>), detail::address_of(given)});
    }
}

/// The overrides do not live in the world.
template <class... Overrides>
void instantiate_now(world_state& state, entity pattern, std::span<entity> roots,
                     Overrides&... given) {
    copy_subtree(state, pattern, roots, true, [&]([[maybe_unused]] override_list& list) {
        (list_overrides(state, list, pattern, given), ...);
    });
}

/// Points the paths in one argument of `instantiate` at copies that last as long as its command.
template <class T>
void keep_paths(command_stream& stream, T& given) {
    if constexpr (is_bundle<T>) {
        detail::with_parts([&](auto&... parts) { (keep_paths(stream, parts), ...); }, given);
    } else if constexpr (is_for_child<T>) {
        given.path = stream.keep_text(given.path);
        keep_paths(stream, given.values);
    }
}

TESSERA_DETAIL_COLD void warn_of_lost_prefab(const world_state& state, entity pattern) {
    state.warnings.warn(
        {"instantiate was given a prefab that is dead or null (", pattern, "), so it made nothing"},
        "Make the prefab again after clear, and look its handle up again after a load.");
}

/// If the original has died by then, the pending entity resolves to that dead handle.
template <class... Overrides>
entity copy_subtree_later(commands& later, entity root, bool instantiates, Overrides... given) {
    command_stream& stream = stream_of(later);
    stream.check_target(root);
    // One that dies between now and the command's turn is no mistake: systems cannot see that.
    if (instantiates && !is_pending(root) && !is_alive(stream.state(), root)) {
        warn_of_lost_prefab(stream.state(), root);
    }
    (keep_paths(stream, given), ...);
    const entity copy = stream.issue();
    defer_made(later, {}, [&] {
        return [root, copy, instantiates, ... kept = std::move(given)](
                   world_state& state, pending_entities& pending) mutable {
            const entity original = pending.real(root);
            if (!is_alive(state, original)) {
                // A pending handle that was kept from an earlier frame names nothing.
                if (instantiates && root && !original) { warn_of_lost_prefab(state, original); }
                *pending.seek(copy) = original;
                return false;
            }
            const auto fill = [&](override_list& list) {
                (list_overrides(state, list, original, kept), ...);
                for (const override_list::entry& each : list.entries) {
                    resolve_references(pending, *state.components[each.id].type, each.value);
                }
            };
            copy_subtree(state, original, {pending.seek(copy), 1}, instantiates, fill);
            return true;
        };
    });
    return copy;
}

} // namespace tessera::detail

template <class... Ts>
struct tessera::component_traits<tessera::detail::child_overrides<Ts...>> {
    static_assert(!detail::is_for_child<detail::child_overrides<Ts...>>,
                  "tessera: for_child is an argument of instantiate, and no component");
};
