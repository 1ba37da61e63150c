// Finds the reasons that a query does not match an entity.
#pragma once

#include <tessera/query/detail/mismatch.hpp>
#include <tessera/world/detail/staleness.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY void for_each_mismatch(const store& data, const filter& wanted,
                                                entity handle,
                                                function_ref<void(const mismatch&)> visit) {
    const row_ref at = row_of(data, handle);
    if (!at) { return visit({"it is not alive"}); }
    if (at.home.handles().is_disabled(at.row) && !wanted.options.include_disabled) {
        visit({"it is disabled"});
    }
    if (at.home.owner().is_hidden() && !wanted.options.include_prefabs) {
        visit({"it is a prefab"});
    }

    const auto counts = [&](component_id id) {
        const column_ref values = at.find(id);
        return values && (wanted.options.ignore_enable_bits || !values.is_disabled(at.row));
    };
    for (const component_id& id : wanted.all) {
        if (counts(id)) { continue; }
        visit(at.find(id) ? mismatch{"its ", {&id, 1}, " is disabled"}
                          : mismatch{"it has no ", {&id, 1}});
    }
    for (const id_span group : wanted.any) {
        bool has_one = false;
        bool one_counts = false;
        for (const component_id id : group) {
            has_one = has_one || at.find(id);
            one_counts = one_counts || counts(id);
        }
        if (!one_counts) { visit({"it has none of ", group, has_one ? " enabled" : ""}); }
    }
    for (const component_id& id : wanted.none) {
        if (counts(id)) { visit({"it has ", {&id, 1}}); }
    }

    const auto check_stamps = [&](id_span ids, stamp_kind which, std::string_view complaint) {
        for (const component_id& id : ids) {
            const stale_rows stamped{at.find(id), wanted.since[which], which};
            if (counts(id) && stamped.among(at.row / block_rows, bit_of(at.row)) == 0) {
                visit({"its ", {&id, 1}, complaint});
            }
        }
    };
    check_stamps(wanted.changed, stamp_written, " has not changed");
    check_stamps(wanted.added, stamp_added, " is not new");
    if (wanted.far_terms != nullptr &&
        !wanted.far_terms->matches(at, wanted.since[stamp_written])) {
        visit({"its links lead to nothing that the query asks for"});
    }
}

TESSERA_DETAIL_COLD_BODY void refuse_mismatch(const store& data, const filter& wanted,
                                              entity handle, const component_type& asked,
                                              bool is_far) {
    // If the filter passes, what is missing is the optional component that was asked for.
    const component_id id = data.components.find(asked);
    const row_ref at = row_of(data, handle);
    mismatch why = at && at.find(id) ? mismatch{"its ", {&id, 1}, " is disabled"}
                                     : mismatch{"it has no ", {&id, 1}};
    if (is_far) { why = {"its links lead to none"}; }
    bool found = false;
    for_each_mismatch(data, wanted, handle, [&](const mismatch& each) {
        if (!std::exchange(found, true)) { why = each; }
    });
    if (is_pending(handle)) { why = {"its commands have not applied, so it is not alive"}; }
    fail({"a query was asked for the ", asked.name, " of ", handle, ", which does not match: ",
          why.before, why.components.empty() ? "" : data.components[why.components[0]].type->name,
          why.components.size() > 1 ? " or the rest of that any_of" : "", why.after},
         "Check with contains first, or use try_get.");
}

} // namespace tessera::detail
