// Entities and component types as text. Only their world knows what they are.
#pragma once

#include <tessera/inspect/detail/entity_text.hpp>

namespace tessera {

/// An entity and its components, as in `12v3 {position = (1, 2), frozen}`. It shows the values of
/// `Shown`, which have fmt formatters, and only the names of the others.
template <class... Shown>
[[nodiscard]] std::string describe(const world& source, entity handle) {
    static_assert((fmt::is_formattable<Shown>::value && ...),
                  "tessera: describe shows the values only of types that have a fmt::formatter");
    return detail::entity_text(
        detail::state_of(source), handle, [&]([[maybe_unused]] const detail::component_type& type) {
            std::string text;
            ((detail::is_same_type(type, detail::type_of<std::remove_cv_t<Shown>>)
                  ? void(text = fmt::format(" = {}", source.get<Shown>(handle)))
                  : void()),
             ...);
            return text;
        });
}

/// A component type, as in `position (12 bytes, table)` or `burning (tag, sparse)`.
[[nodiscard]] inline std::string describe(const world& source, component_id id) {
    const detail::world_state& state = detail::state_of(source);
    if (!state.components.knows(id)) { return std::string{detail::component_name(state, id)}; }
    const detail::component_type& type = *state.components[id].type;
    const std::string size =
        type.size == 0 ? "tag" : fmt::format("{} byte{}", type.size, type.size == 1 ? "" : "s");
    return fmt::format("{} ({}, {})", type.name, size, type.sparse ? "sparse" : "table");
}

} // namespace tessera
