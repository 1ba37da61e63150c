// Which entities go together when some are cloned, or moved to another world.
#pragma once

#include <tessera/scene/link.hpp>

namespace tessera::detail {

/// Adds the members' descendants, and the entities that hold links from any of these. Parents come
/// before the children that they bring.
TESSERA_DETAIL_NOINLINE void add_dependents(const store& data, entity_set& chosen) {
    const auto insert = [&](entity holder, const link_fields& /*link*/) { chosen.insert(holder); };
    for (std::size_t i = 0; i < chosen.members().size(); ++i) {
        const entity each = chosen.members()[i];
        link_lists{data, relation_of<child_of>()}.for_each(each, side_target, insert);
        for_each_relation_guest(data.locate(each), [&](const relation_type& type,
                                                       const column& guest) {
            if (type.has_link_entities() && is_same_type(*guest.type, *type.lists[side_source])) {
                link_lists{data, type}.for_each(each, side_source, insert);
            }
        });
    }
}

/// Appends to some living entities all that must leave their world with them: their descendants,
/// and the entities that hold links among all these. It drops repeats, and link entities that would
/// leave an end behind.
TESSERA_DETAIL_NOINLINE void complete_subtrees(const world& from, buffer<entity>& selection) {
    const world_state& state = state_of(from);
    entity_set chosen{selection.memory()};
    for (const entity each : selection) { chosen.insert(each); }
    add_dependents(state, chosen);
    selection.clear();
    for (const entity each : chosen.members()) {
        bool stays = false;
        for_each_relation_guest(
            state.locate(each), [&](const relation_type& type, const column& /*guest*/) {
                const link_fields* const link = link_lists{state, type}.link_in(each);
                stays = stays || (type.has_link_entities() && link != nullptr &&
                                  !(chosen.contains(link->ends[side_source]) &&
                                    chosen.contains(link->ends[side_target])));
            });
        if (!stays) { selection.push_back(each); }
    }
}

/// Breaks every link between a complete selection and the rest of its world. Nobody dies of it.
/// Returns whether there was any, and leaves `settle` to the caller.
TESSERA_DETAIL_NOINLINE bool cut_links(world_state& state, entity_span selection) {
    require_free(state, "cut the links of entities");
    entity_set chosen{state.memory};
    for (const entity each : selection) { chosen.insert(each); }
    bool found = false;
    for (const entity each : selection) {
        for_each_relation_guest(
            state.locate(each), [&](const relation_type& type, const column& /*guest*/) {
                const link_lists links{state, type};
                for (const side end : {side_source, side_target}) {
                    links.for_each(each, end, [&](entity holder, const link_fields& link) {
                        if (!chosen.contains(link.ends[side_source]) ||
                            !chosen.contains(link.ends[side_target])) {
                            drop_link(state, links, holder);
                            found = true;
                        }
                    });
                }
            });
    }
    return found;
}

/// Afterwards, remapping the handles in the selection's components is all that moving it needs.
/// Observers hear of each cut, and may link or destroy entities in turn.
inline void isolate(world& from, buffer<entity>& selection) {
    constexpr unsigned most_rounds = 100;
    world_state& state = state_of(from);
    for (unsigned round = 0; round < most_rounds; ++round) {
        complete_subtrees(from, selection);
        if (!cut_links(state, selection.view())) { return; }
        settle(state);
        selection.erase_if([&](entity each) { return !from.alive(each); });
    }
    fail({"transfer cut the links to the entities that stay ", most_rounds,
          " times, and each time an observer made another"},
         "Drop that observer's subscription before the transfer.");
}

} // namespace tessera::detail
