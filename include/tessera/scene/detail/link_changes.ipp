// The bodies of link_changes.hpp.
#pragma once

#include <tessera/scene/detail/link_changes.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void relate_now(world_state& state, const relation_type& type,
                                    const link_request& wanted, const char* call) {
    const link_lists links{state, type};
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
