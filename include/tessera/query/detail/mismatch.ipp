// Finds the first reason that a query does not match an entity.
#pragma once

#include <tessera/query/detail/mismatch.hpp>

namespace tessera::detail {

/// A clause in three parts, of which the second is the name of a type.
struct mismatch {
    std::string_view before;
    std::string_view type{};
    std::string_view after{};
};

[[nodiscard]] inline mismatch find_mismatch(const store& data, const filter& wanted, entity handle,
                                            component_id asked) noexcept {
    if (is_pending(handle)) { return {"its commands have not applied, so it is not alive"}; }
    const location at = data.locate(handle);
    if (at.home == nullptr) { return {"it is not alive"}; }
    if (at.home->owner->hidden && !wanted.options.include_prefabs) { return {"it is a prefab"}; }
    if (at.home->columns()->is_disabled(at.row) && !wanted.options.include_disabled) {
        return {"it is disabled"};
    }

    const auto name = [&](component_id id) { return data.components[id].type->name; };
    const auto counts = [&](component_id id) {
        const column* const values = at.find(id);
        return values != nullptr &&
               presence{*values, wanted.options.ignore_enable_bits}.test(at.row);
    };
    const auto lacks = [&](component_id id) {
        return at.find(id) != nullptr ? mismatch{"its ", name(id), " is disabled"}
                                      : mismatch{"it has no ", name(id)};
    };
    const auto is_stale = [&](component_id id, stamp_kind which) {
        const stamp_track* const track = at.find(id)->stamps(which);
        return track == nullptr ||
               track->newer(at.row / block_rows, bit_of(at.row), wanted.since[which]) == 0;
    };

    for (const component_id id : wanted.all) {
        if (!counts(id)) { return lacks(id); }
    }
    for (const component_id id : wanted.none) {
        if (counts(id)) { return {"it has ", name(id), ", which the query excludes"}; }
    }
    for (const id_span group : wanted.any) {
        bool found = false;
        for (const component_id id : group) { found = found || counts(id); }
        if (!found) {
            return {"it has no enabled ", name(group[0]), ", nor another of that any_of"};
        }
    }
    for (const component_id id : wanted.changed) {
        if (is_stale(id, stamp_written)) { return {"its ", name(id), " has not changed"}; }
    }
    for (const component_id id : wanted.added) {
        if (is_stale(id, stamp_added)) { return {"its ", name(id), " is not new"}; }
    }
    return lacks(asked);
}

TESSERA_DETAIL_COLD_BODY void refuse_mismatch(const store& data, const filter& wanted,
                                              entity handle, const component_type& asked) {
    const mismatch why = find_mismatch(data, wanted, handle, data.components.find(asked));
    fail({"a query was asked for the ", asked.name, " of ", handle,
          ", which does not match: ", why.before, why.type, why.after},
         "Check with contains first, or use try_get.");
}

} // namespace tessera::detail
