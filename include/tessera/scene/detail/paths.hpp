// Following a path of names down the hierarchy.
#pragma once

#include <tessera/scene/detail/link_ranges.hpp>
#include <tessera/scene/link.hpp>
#include <tessera/scene/name.hpp>

namespace tessera::detail {

/// Empty for an entity that has none.
[[nodiscard]] inline std::string_view name_of(const world_state& state, entity named) {
    const name* const found = state.owner->try_get<const name>(named);
    return found != nullptr ? found->text() : std::string_view{};
}

[[nodiscard]] inline entity child_named(const world_state& state, entity parent,
                                        std::string_view wanted) {
    if (wanted.empty()) { return {}; }
    for (const entity child : linked_range{{state, relation_of<child_of>()}, parent, side_target}) {
        if (name_of(state, child) == wanted) { return child; }
    }
    return {};
}

/// Starts among the children of `from`. Null if the path leads nowhere.
[[nodiscard]] inline entity follow_path(const world_state& state, entity from,
                                        std::string_view names) {
    for (std::size_t slash = 0; from && slash != std::string_view::npos;) {
        slash = names.find('/');
        from = child_named(state, from, names.substr(0, slash));
        names.remove_prefix(slash + 1);
    }
    return from;
}

} // namespace tessera::detail
