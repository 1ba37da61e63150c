// The bodies of linking.hpp.
#pragma once

#include <tessera/scene/detail/linking.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void require_linkable(const world_state& state, entity handle,
                                          const char* call) {
    if (!is_alive(state, handle)) { refuse_dead(call, handle); }
    for_each_link_part(state, handle, [&](const relation_type& type, const component_type& part) {
        if (type.has_link_entities() && is_same_type(part, *type.link)) {
            fail({call, " was given ", handle, ", which only holds a link of ", type.name},
                 "Name the link's source or its target instead.");
        }
    });
}

TESSERA_DETAIL_BODY void check_link(const world_state& state, const link_lists& links,
                                    const link_request& wanted, const char* call) {
    for (const entity end : {wanted.source, wanted.target}) { require_linkable(state, end, call); }
    require_unlocked(state, "related", wanted.source);
    if (closes_loop(links, wanted.source, wanted.target)) {
        fail({call, " would make a cycle of ", links.type().name, " from ", wanted.source,
              " through ", wanted.target},
             "Break the link that leads back first. hierarchy::is_within tells if there is one.");
    }
}

/// Gives a link and its data to a holder or, if that is null, to a new entity.
inline entity store_link(world_state& state, const relation_type& type, entity holder,
                         link_fields link, void* data) {
    component_id ids[3] = {id_of(state, *type.link)};
    void* values[3] = {&link};
    std::size_t count = 1;
    if (type.data != nullptr) {
        values[count] = data;
        ids[count++] = id_of(state, *type.data);
    }
    if (holder) {
        change_entity(state, holder, {ids, count}, values);
        return holder;
    }
    if (is_prefab(state, link.ends[side_source])) { ids[count++] = id_of(state, type_of<prefab>); }
    return create_entity(state, {ids, count}, values);
}

TESSERA_DETAIL_BODY void drop_link(world_state& state, const link_lists& links, entity holder) {
    const relation_type& type = links.type();
    if (type.has_link_entities()) {
        state.observers.ended_links.insert(holder);
        state.observers.has_waiting = true;
    } else {
        postpone_removal(state, id_of(state, *type.link), {&holder, 1});
    }
    links.cut(holder);
}

TESSERA_DETAIL_BODY void make_link(world_state& state, const link_lists& links,
                                   const link_request& wanted) {
    const relation_type& type = links.type();
    // A link to the doomed would only end, and an observer of that might make it again for ever.
    if (state.observers.is_doomed(wanted.source)) { return; }
    if (state.observers.is_doomed(wanted.target)) {
        const entity replaced =
            type.exclusive ? links.list_of(wanted.source, side_source).first : entity{};
        if (replaced) { drop_link(state, links, replaced); }
        return;
    }
    const scoped_count batch{state.batches};
    entity holder = !type.has_link_entities() ? wanted.source
                    : type.exclusive          ? links.list_of(wanted.source, side_source).first
                                              : links.holder_of(wanted.source, wanted.target);
    const link_fields* const existing = links.link_in(holder);
    const link_fields old = existing != nullptr ? *existing : link_fields{};
    const bool is_new = existing == nullptr;
    const bool moves =
        old.ends[side_target] != wanted.target || (wanted.reorders && wanted.before != holder);

    const link_fields* const stored = links.stored_in(holder);
    const entity old_target = stored != nullptr ? stored->ends[side_target] : wanted.target;
    buffer<entity>* const retargeted =
        old_target == wanted.target
            ? nullptr
            : state.observers.arrival_queue(id_of(state, *type.link), event_retargeted);
    if (retargeted != nullptr) { retargeted->make_room(3); }

    const scope_guard tidy{[&] {
        links.drop_if_empty(wanted.source, side_source);
        links.drop_if_empty(wanted.target, side_target);
        links.drop_if_empty(old.ends[side_target], side_target);
    }};
    open_list(state, links, wanted.source, side_source);
    open_list(state, links, wanted.target, side_target);
    link_fields link = old;
    link.ends[side_source] = wanted.source;
    link.ends[side_target] = wanted.target;
    holder = store_link(state, type, holder, link, wanted.data);

    if (is_new && type.has_link_entities()) { links.insert(holder, side_source); }
    if (moves && !is_new) { links.extract(old, side_target); }
    if (moves) { links.insert(holder, side_target, wanted.before); }
    if (retargeted != nullptr) {
        for (const entity each : {wanted.source, old_target, wanted.target}) {
            retargeted->push_back(each);
        }
    }
}

} // namespace tessera::detail
