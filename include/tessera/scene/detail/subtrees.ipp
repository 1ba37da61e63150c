// The bodies of subtrees.hpp.
#pragma once

#include <tessera/scene/detail/subtrees.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void add_dependents(world_state& state, entity_set& chosen) {
    const auto insert = [&](entity holder, const link_fields& /*link*/) { chosen.insert(holder); };
    const auto has_holders = [](const relation_type& type, side end) {
        return end == side_source && type.has_link_entities();
    };
    for (std::size_t i = 0; i < chosen.members().size(); ++i) {
        const entity each = chosen.members()[i];
        link_lists{state, relation_of<child_of>()}.for_each(each, side_target, insert);
        for (const found_link& link : links_at{state, each, has_holders}) {
            chosen.insert(link.holder);
        }
    }
}

TESSERA_DETAIL_BODY entity_set& set_of(world_state& state, entity_span members) {
    entity_set& chosen = state.attachments.scratch<entity_set>();
    chosen.clear();
    for (const entity each : members) { chosen.insert(each); }
    return chosen;
}

/// Appends to some living entities all that must leave their world with them: their descendants,
/// and the entities that hold links among all these. It drops repeats, and link entities that would
/// leave an end behind.
TESSERA_DETAIL_NOINLINE void complete_subtrees(world_state& state, buffer<entity>& members) {
    entity_set& chosen = set_of(state, members.view());
    add_dependents(state, chosen);
    members.clear();
    for (const entity each : chosen.members()) {
        bool stays = false;
        for_each_link_part(
            state, each, [&](const relation_type& type, const component_type& /*part*/) {
                const link_fields* const link = link_lists{state, type}.link_in(each);
                stays = stays || (type.has_link_entities() && link != nullptr &&
                                  !(chosen.contains(link->ends[side_source]) &&
                                    chosen.contains(link->ends[side_target])));
            });
        if (!stays) { members.push_back(each); }
    }
}

/// Breaks every link between some whole subtrees and the rest of their world. Nobody dies of it.
/// Returns whether there was any, and leaves `settle` to the caller.
TESSERA_DETAIL_NOINLINE bool cut_links(world_state& state, entity_span members) {
    require_free(state, "cut the links of entities");
    const entity_set& chosen = set_of(state, members);
    const auto is_any = [](const relation_type& /*type*/, side /*end*/) { return true; };
    bool found = false;
    for (const entity each : members) {
        for (const found_link& link : links_at{state, each, is_any}) {
            if (chosen.contains(link.source) && chosen.contains(link.target)) { continue; }
            drop_link(state, {state, *link.relation}, link.holder);
            found = true;
        }
    }
    return found;
}

TESSERA_DETAIL_BODY void isolate(world& from, buffer<entity>& members) {
    constexpr unsigned most_rounds = 100;
    world_state& state = state_of(from);
    for (unsigned round = 0; round < most_rounds; ++round) {
        complete_subtrees(state, members);
        if (!cut_links(state, members.view())) { return; }
        settle(state);
        members.erase_if([&](entity each) { return !from.alive(each); });
    }
    fail({"transfer cut the links to the entities that stay ", most_rounds,
          " times, and each time an observer made another"},
         "Drop that observer's subscription before the transfer.");
}

} // namespace tessera::detail
