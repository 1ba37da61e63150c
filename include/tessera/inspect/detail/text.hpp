// The wording that formatters and reports share.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/query/query.hpp>
#include <tessera/world/detail/columns.hpp>
#endif

#include <fmt/format.h>

#include <string>

namespace tessera::detail {

/// Adds an item to a list in text.
inline void append_item(std::string& list, std::string_view item,
                        std::string_view separator = ", ") {
    if (!list.empty()) { list += separator; }
    list += item;
}

[[nodiscard]] inline std::string_view component_name(const world_state& state, component_id id) {
    return state.components.knows(id) ? state.components[id].type->name : "(unknown component)";
}

[[nodiscard]] inline std::string component_names(const world_state& state, id_span ids) {
    std::string names;
    for (const component_id id : ids) { append_item(names, component_name(state, id)); }
    return names;
}

[[nodiscard]] inline std::string entities_text(std::size_t count) {
    return fmt::format("{} {}", count, count == 1 ? "entity" : "entities");
}

[[nodiscard]] inline std::string text_of(entity handle) {
    if (!handle) { return "null"; }
    if (is_pending(handle)) { return "pending"; }
    return fmt::format("{}v{}", handle.index(), handle.generation());
}

/// A temp or run-time query: its archetype layer knows its world and its filter.
template <class Query>
concept described_query = requires(const Query& asked) { asked.archetypes().wanted(); };

} // namespace tessera::detail
