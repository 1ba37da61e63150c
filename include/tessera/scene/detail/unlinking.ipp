// The bodies of unlinking.hpp.
#pragma once

#include <tessera/scene/detail/unlinking.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY bool break_link(world_state& state, const link_lists& links, entity source,
                                    entity target) {
    require_unlocked(state, "unrelated", source);
    const entity holder = links.holder_of(source, target);
    if (!holder) { return false; }
    drop_link(state, links, holder);
    settle(state);
    return true;
}

TESSERA_DETAIL_BODY std::size_t break_links(world_state& state, const link_lists& links,
                                            entity owner, side end) {
    require_unlocked(state, "unrelated", owner);
    const auto count = static_cast<std::size_t>(links.list_of(owner, end).count);
    links.for_each(owner, end, [&](entity holder, const link_fields& /*link*/) {
        drop_link(state, links, holder);
    });
    settle(state);
    return count;
}

TESSERA_DETAIL_BODY void release_ends(world_state& state, const relation_type& type,
                                      entity_span dying, side end) {
    const link_lists links{state, type};
    for (const entity owner : dying) {
        links.for_each(owner, end, [&](entity holder, const link_fields& link) {
            if (end == side_target && type.destroys_source) {
                postpone_removal(state, entity_column_id, {&link.ends[side_source], 1});
            }
            drop_link(state, links, holder);
        });
    }
}

TESSERA_DETAIL_BODY links_at::links_at(world_state& state, entity owner,
                                       function_ref<bool(const relation_type&, side)> wanted)
    : lease{state.attachments.scratch<buffer<found_link>>()} {
    std::size_t lists = 0;
    for_each_link_part(state, owner, [&](const relation_type& type, const component_type& part) {
        for (const side end : {side_source, side_target}) {
            const component_type& list =
                *(type.lists[end] != nullptr ? type.lists[end] : type.link);
            if (!wanted(type, end) || !is_same_type(part, list)) { continue; }
            ++lists;
            link_lists{state, type}.for_each(
                owner, end, [&](entity holder, const link_fields& link) {
                    push_back({&type, holder, link.ends[side_source], link.ends[side_target]});
                });
        }
    });
    if (lists > 1) {
        sort([](const found_link& a, const found_link& b) {
            return has_lower_index(a.holder, b.holder);
        });
    }
}

TESSERA_DETAIL_BODY void add_dying_sources(world_state& state, entity dying) {
    const auto is_fatal = [](const relation_type& type, side end) {
        return end == side_target && type.destroys_source;
    };
    // One list, which is the usual case, is in order as it is.
    std::size_t count = 0;
    const relation_type* only = nullptr;
    for_each_link_part(state, dying, [&](const relation_type& type, const component_type& part) {
        if (!type.destroys_source || &part == type.link) { return; }
        only = &type;
        ++count;
    });
    if (count == 1) {
        link_lists{state, *only}.for_each(
            dying, side_target, [&](entity /*holder*/, const link_fields& link) {
                state.observers.leaving.insert(link.ends[side_source]);
            });
    }
    if (count <= 1) { return; }
    for (const found_link& each : links_at{state, dying, is_fatal}) {
        state.observers.leaving.insert(each.source);
    }
}

TESSERA_DETAIL_BODY void end_links_of_dying(world_state& state, entity dying, bool has_grown) {
    const auto may_outlive = [&](const relation_type& type, side end) {
        return type.lists[end] != nullptr &&
               (has_grown || !type.destroys_source || type.has_link_entities());
    };
    bool any = false;
    for_each_link_part(state, dying, [&](const relation_type& type, const component_type& part) {
        any = any || (&part != type.link && may_outlive(type, side_target));
    });
    if (!any) { return; }
    for (const found_link& each : links_at{state, dying, may_outlive}) {
        if (!state.observers.leaving.contains(each.holder)) {
            drop_link(state, {state, *each.relation}, each.holder);
        }
    }
}

TESSERA_DETAIL_BODY void cut_held_links(world_state& state, entity dying) {
    row_of(state, dying).for_each_sparse([&](column_ref part) {
        const relation_type* const type = relation_behind(part.type());
        if (type == nullptr) { return; }
        if (is_same_type(part.type(), *type->link)) {
            link_lists{state, *type}.cut(
                dying, [&](entity end) { return !state.observers.is_doomed(end); });
        } else {
            remove_unannounced(state, dying, part.id());
        }
    });
}

TESSERA_DETAIL_BODY void prefetch_links_of(const world_state& state, entity_span dying) noexcept {
    const relation_type* found = nullptr;
    for (std::size_t i = 0; i < dying.size() && found == nullptr; ++i) {
        if (!is_alive(state, dying[i])) { continue; }
        for_each_link_part(
            state, dying[i],
            [&](const relation_type& type, const component_type& /*part*/) { found = &type; });
    }
    if (found != nullptr) { link_lists{state, *found}.prefetch_around(dying); }
}

} // namespace tessera::detail
