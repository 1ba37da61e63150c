// All that one entity has, and the world's resources.
#pragma once

#include <tessera/explorer/detail/request.hpp>
#include <tessera/explorer/detail/values.hpp>
#include <tessera/explorer/detail/write_tracker.hpp>

namespace tessera::detail::exploring {

[[nodiscard]] inline page_json show_component(const catalogue& names, const named_type& type,
                                              const void* value) {
    page_json shown = {{"name", type.name}, {"text", line_of(type, value)}};
    if (const field_type* const fields = fields_of(type)) {
        shown["fields"] = std::move(field_list{names, *fields, value}.fields);
    }
    return shown;
}

[[nodiscard]] inline page_json show_resources(const catalogue& names) {
    page_json list = page_json::array();
    for (const auto& [name, type] : names.components) {
        const void* const value = names.state.resources.reach(type.id, false);
        if (value != nullptr && !type.is_built_in()) {
            list.push_back(show_component(names, type, value));
        }
    }
    return {{"components", std::move(list)}};
}

/// For each relation that has an entity at one end, the first few entities at the other.
[[nodiscard]] inline page_json show_links(const catalogue& names, entity owner, side end) {
    constexpr std::size_t most_listed = 8;
    page_json list = page_json::array();
    for (const auto& [name, type] : names.relations) {
        const link_lists links{names.state, *type.relation};
        const list_ends all = links.list_of(owner, end);
        page_json others = page_json::array();
        for (entity holder = all.first;
             others.size() < smaller<std::uint64_t>(all.count, most_listed);) {
            const link_fields& link = links.listed(holder);
            others.push_back(
                names.mention(link.ends[end == side_source ? side_target : side_source]));
            if (type.relation->data != nullptr) { others.back()["data"] = handle_text(holder); }
            holder = link.lists[end].next;
        }
        if (all.count != 0) {
            list.push_back({{"name", name}, {"total", all.count}, {"entities", std::move(others)}});
        }
    }
    return list;
}

inline void show_entity(const catalogue& names, request& asked, write_tracker& writes) {
    const entity handle = asked.living("entity", names.source);
    if (asked.is_refused()) { return; }
    const write_tracker::tracked_values& tracked = writes.follow(handle);
    const row_ref at = row_of(names.state, handle);
    page_json components = page_json::array();
    for (const auto& [name, type] : names.components) {
        const column_ref values = type.id != no_component ? at.find(type.id) : column_ref{};
        if (!values) { continue; }
        page_json& shown =
            components.emplace_back(show_component(names, type, values.value(at.row)));
        shown["enabled"] = !values.is_disabled(at.row);
        const auto change = tracked.find(type.id);
        if (change != tracked.end() && !change->second.changed_by.empty()) {
            shown["changed_by"] = change->second.changed_by;
            shown["changed_in"] = change->second.changed_in;
        }
    }
    asked.answer = names.mention(handle);
    asked.answer["enabled"] = names.source.enabled(handle);
    asked.answer["components"] = std::move(components);
    asked.answer["targets"] = show_links(names, handle, side_source);
    asked.answer["sources"] = show_links(names, handle, side_target);
}

} // namespace tessera::detail::exploring
