// Joins the terms of a group to those of its source.
#pragma once

#include <tessera/computed/detail/group_node.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY buffer<term_entry>
group_source::joined_with(slice<const term_entry> more) const {
    buffer<term_entry> all{state.memory};
    for (term_entry each : terms) {
        if (each.kind == role::data) { each = {each.type, role::with}; }
        if (each.kind == role::far_data) { each.kind = role::far_filter; }
        if (each.kind != role::optional) { all.push_back(each); }
    }
    // After a list of terms, it limits those of them that follow its relation.
    if (chosen_link.path != nullptr) { all.push_back(chosen_link); }
    all.append(more);
    if (chosen_link.path != nullptr) { all.push_back(chosen_link); }
    for (const term_entry& each : all) {
        if (each.kind != role::changed && each.kind != role::added &&
            each.kind != role::far_changed) {
            continue;
        }
        fail({"a group was given a changed or added term for ", each.type->name},
             "Use tessera::with: a group finds its own changes, and on_added tells of them.");
    }
    return all;
}

} // namespace tessera::detail
