// What an entity has, and why a query does not match it, as text.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/query/detail/mismatch.hpp>
#endif
#include <tessera/inspect/detail/text.hpp>

#include <tessera/inspect/detail/fmt_ranges.hpp>

#include <algorithm>
#include <vector>

namespace tessera::detail {

/// `value_text` returns ` = value` for a component whose value is to be shown, or nothing.
[[nodiscard]] inline std::string
entity_text(const world_state& state, entity handle,
            function_ref<std::string(const component_type&)> value_text) {
    const row_ref at = row_of(state, handle);
    if (!at) { return fmt::format("{} (not alive)", text_of(handle)); }
    const auto disabled_note = [&](column_ref values) {
        return values.is_disabled(at.row) ? " (disabled)" : "";
    };
    std::string components;
    at.for_each_component([&](column_ref values) {
        append_item(components, fmt::format("{}{}{}", values.type().name, value_text(values.type()),
                                            disabled_note(values)));
    });
    return fmt::format("{} {{{}}}{}", text_of(handle), components,
                       disabled_note(at.home.handles()));
}

[[nodiscard]] inline std::string mismatch_text(const world_state& state, const filter& wanted,
                                               entity handle) {
    std::vector<std::string> reasons;
    for_each_mismatch(state, wanted, handle, [&](const mismatch& why) {
        std::string reason =
            fmt::format("{}{}{}", why.before, component_names(state, why.components), why.after);
        if (std::ranges::find(reasons, reason) == reasons.end()) {
            reasons.push_back(std::move(reason));
        }
    });
    return fmt::to_string(fmt::join(reasons, "; "));
}

} // namespace tessera::detail
