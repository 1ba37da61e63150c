// Why an entity does not match a query.
#pragma once

#include <tessera/inspect/detail/text.hpp>

#include <tessera/inspect/detail/fmt_ranges.hpp>

#include <algorithm>
#include <vector>

namespace tessera {
namespace detail {

[[nodiscard]] inline std::string why_not(const store& data, const filter& wanted, entity handle) {
    const location at = data.locate(handle);
    if (at.home == nullptr) { return "it is not alive"; }

    std::vector<std::string> reasons;
    const auto blame = [&](std::string reason) {
        if (std::ranges::find(reasons, reason) == reasons.end()) {
            reasons.push_back(std::move(reason));
        }
    };
    const auto name = [&](component_id id) { return component_name(data, id); };
    const auto counts = [&](component_id id) {
        const column* const values = at.find(id);
        return values != nullptr &&
               presence{*values, wanted.options.ignore_enable_bits}.test(at.row);
    };
    const auto is_stale = [&](component_id id, stamp_kind which) {
        if (!counts(id)) { return false; }
        const stamp_track* const track = at.find(id)->stamps(which);
        return track == nullptr ||
               track->newer(at.row / block_rows, bit_of(at.row), wanted.since[which]) == 0;
    };

    if (at.home->columns()->is_disabled(at.row) && !wanted.options.include_disabled) {
        blame("it is disabled");
    }
    if (at.home->owner->hidden && !wanted.options.include_prefabs) { blame("it is a prefab"); }
    for (const component_id id : wanted.all) {
        if (counts(id)) { continue; }
        blame(at.find(id) != nullptr ? fmt::format("its {} is disabled", name(id))
                                     : fmt::format("it has no {}", name(id)));
    }
    for (const id_span group : wanted.any) {
        if (std::ranges::any_of(group, counts)) { continue; }
        const bool has_one =
            std::ranges::any_of(group, [&](component_id id) { return at.find(id) != nullptr; });
        blame(fmt::format("it has none of {}{}", component_names(data, group),
                          has_one ? " enabled" : ""));
    }
    for (const component_id id : wanted.none) {
        if (counts(id)) { blame(fmt::format("it has {}", name(id))); }
    }
    for (const component_id id : wanted.changed) {
        if (is_stale(id, stamp_written)) { blame(fmt::format("its {} has not changed", name(id))); }
    }
    for (const component_id id : wanted.added) {
        if (is_stale(id, stamp_added)) { blame(fmt::format("its {} is not new", name(id))); }
    }
    return fmt::to_string(fmt::join(reasons, "; "));
}

} // namespace detail

/// Every reason that the entity does not match, as in "it has no velocity; it has frozen". Empty if
/// it matches. It starts no pass, so a `changed` term loses nothing.
template <class... Terms>
[[nodiscard]] std::string why_not(const query<Terms...>& asked, entity handle) {
    const detail::query_core& core = detail::query_access::core(asked);
    return detail::why_not(core.state(), core.wanted(), handle);
}

/// The same for a temp or run-time query.
template <detail::described_query Query>
[[nodiscard]] std::string why_not(const Query& asked, entity handle) {
    const auto bottom = asked.archetypes();
    return detail::why_not(bottom.state(), bottom.wanted(), handle);
}

} // namespace tessera
