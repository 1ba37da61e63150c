// The bodies of link_changes.hpp.
#pragma once

#include <tessera/scene/detail/link_changes.hpp>

namespace tessera::detail {

/// Changes the target of a link in place, where the source holds it and nobody has to hear.
/// Otherwise it changes nothing and returns false.
inline bool retarget_in_place(world_state& state, const link_lists& links,
                              const link_request& wanted, const char* call) {
    const link_fields* const held =
        links.type().has_link_entities() ? nullptr : links.link_in(wanted.source);
    if (held == nullptr || held->ends[side_target] == wanted.target || wanted.before ||
        !state.is_free() || state.observers.has_waiting || links.is_retargeting_observed() ||
        closes_loop(links, wanted.source, wanted.target)) {
        return false;
    }
    const bool is_first = links.list_of(wanted.target, side_target).count == 0;
    if (is_first) { require_linkable(state, wanted.target, call); }
    if (is_prefab(state, wanted.target)) { return false; }
    if (is_first) { open_list(state, links, wanted.target, side_target); }

    if (links.extract(*held, side_target) == 0) {
        links.drop_if_empty(held->ends[side_target], side_target);
    }
    links.write_link(wanted.source).ends[side_target] = wanted.target;
    links.insert(wanted.source, side_target);
    return true;
}

TESSERA_DETAIL_BODY void relate_now(world_state& state, const relation_type& type,
                                    const link_request& wanted, const char* call) {
    const link_lists links{state, type};
    if (retarget_in_place(state, links, wanted, call)) { return settle(state); }
    check_link(state, links, wanted, call);
    if (is_same_type(*type.link, type_of<link<child_of>>) && is_prefab(state, wanted.target) &&
        !is_prefab(state, wanted.source)) {
        mark_prefab(state, wanted.source);
    }
    make_link(state, links, wanted);
    settle(state);
}

TESSERA_DETAIL_BODY bool relate_if_possible(world_state& state, const relation_type& type,
                                            const link_request& wanted, const char* call) {
    if (!is_alive(state, wanted.source) || !is_alive(state, wanted.target) ||
        closes_loop({state, type}, wanted.source, wanted.target)) {
        return false;
    }
    relate_now(state, type, wanted, call);
    return true;
}

TESSERA_DETAIL_BODY void unrelate_later(commands& later, const relation_type& type, entity source,
                                        entity target, bool all) {
    defer(later, {source, target}, [=, &type](world_state& state, pending_entities& pending) {
        const entity from = pending.real(source);
        if (all) {
            break_links(state, {state, type}, from);
        } else {
            break_link(state, {state, type}, from, pending.real(target));
        }
        return is_alive(state, from);
    });
}

} // namespace tessera::detail
