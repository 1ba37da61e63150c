// The bodies of link_lists.hpp.
#pragma once

#include <tessera/scene/detail/link_lists.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY entity link_lists::holder_of(entity source, entity target) const {
    const list_ends lists[] = {list_of(source, side_source), list_of(target, side_target)};
    const side end =
        lists[side_source].count <= lists[side_target].count ? side_source : side_target;
    for (list_ends rest = lists[end]; rest.count != 0; --rest.count) {
        const link_fields& link = listed(rest.first);
        if (link.ends[side_source] == source && link.ends[side_target] == target) {
            return rest.first;
        }
        rest.first = link.lists[end].next;
    }
    return {};
}

TESSERA_DETAIL_BODY entity link_lists::next_below(entity root, entity at) const {
    entity holder = list_of(at, side_target).first;
    while (!holder && at != root) {
        const link_fields& link = listed(list_of(at, side_source).first);
        holder = link.lists[side_target].next;
        at = link.ends[side_target];
    }
    return holder ? listed(holder).ends[side_source] : entity{};
}

TESSERA_DETAIL_BODY bool link_lists::leads_to(entity from, entity to) const {
    if (list_of(to, side_target).count == 0) { return from && from == to; }
    for (entity below = to; from && below; below = next_below(to, below)) {
        if (from == to) { return true; }
        from = first_target(from);
    }
    return false;
}

TESSERA_DETAIL_COLD_BODY void link_lists::refuse_damage(entity at) const {
    fail({"the links of ", type_->name, " are not as expected at ", at},
         "Do not change a list while walking it, except at the entity in hand, and do not add "
         "or assign a tessera::link yourself.");
}

TESSERA_DETAIL_BODY void link_lists::prefetch_around(slice<const entity> owners) const noexcept {
    const sparse_values& lists = lists_[side_target];
    in_stages(
        owners,
        [&](entity each) {
            lists.prefetch_slot(*state_, each);
            links_.prefetch_slot(*state_, each);
        },
        [&](entity each) {
            lists.prefetch_value(each);
            links_.prefetch_value(each);
        },
        [&](entity each) {
            links_.prefetch_slot(*state_, list_of(each, side_target).first);
            if (const link_fields* const held = stored_in(each)) {
                lists.prefetch_slot(*state_, held->ends[side_target]);
                links_.prefetch_slot(*state_, held->lists[side_target].previous);
                links_.prefetch_slot(*state_, held->lists[side_target].next);
            }
        },
        [&](entity each) {
            const entity first = list_of(each, side_target).first;
            links_.prefetch_value(first);
            row_of(*state_, first).prefetch_values();
            if (const link_fields* const held = stored_in(each)) {
                prefetch_neighbours(*held, side_target);
            }
        });
}

} // namespace tessera::detail
