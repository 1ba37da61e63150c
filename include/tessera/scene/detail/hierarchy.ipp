// The bodies of hierarchy.hpp.
#pragma once

#include <tessera/scene/detail/subtrees.hpp>
#include <tessera/scene/hierarchy.hpp>

namespace tessera {

TESSERA_DETAIL_BODY void set_parent(world& in, entity child, entity parent, entity before) {
    detail::world_state& state = detail::state_of(in);
    if (before && in.alive(parent) && detail::parent_of(state, before) != parent) {
        detail::fail(
            {"set_parent was to put a child before ", before, ", which is no child of ", parent},
            "Name one of the parent's children, or none to put it last.");
    }
    detail::relate_now(state, detail::relation_of<child_of>(),
                       {.source = child, .target = parent, .reorders = true, .before = before},
                       "set_parent");
}

TESSERA_DETAIL_BODY void set_parent(commands& later, entity child, entity parent, entity before) {
    detail::defer(later, {child, parent, before},
                  [=](detail::world_state& state, detail::pending_entities& pending) {
                      detail::link_request wanted{.source = pending.real(child),
                                                  .target = pending.real(parent),
                                                  .reorders = true,
                                                  .before = pending.real(before)};
                      if (detail::parent_of(state, wanted.before) != wanted.target) {
                          wanted.before = {};
                      }
                      return detail::relate_if_possible(state, detail::relation_of<child_of>(),
                                                        wanted, "set_parent");
                  });
}

TESSERA_DETAIL_BODY std::size_t detach_children(world& in, entity parent) {
    detail::world_state& state = detail::state_of(in);
    return detail::break_links(state, {state, detail::relation_of<child_of>()}, parent,
                               detail::side_target);
}

TESSERA_DETAIL_BODY void detach_children(commands& later, entity parent) {
    later.call([](world& in, entity real) { detach_children(in, real); }, parent);
}

TESSERA_DETAIL_BODY void enable_subtree(world& in, entity root, bool on) {
    detail::world_state& state = detail::state_of(in);
    if (!in.alive(root)) { detail::refuse_dead("enable_subtree", root); }
    detail::require_unfrozen(state, "enabled or disabled", root);
    detail::entity_set& chosen = detail::set_of(state, {&root, 1});
    detail::add_dependents(state, chosen);
    const detail::entity_span members = chosen.members();
    {
        const detail::scoped_count batch{state.batches};
        // Children go off first and come on last, so a failure leaves none without its parent.
        for (std::size_t i = 0; i < members.size(); ++i) {
            in.enable(members[on ? i : members.size() - 1 - i], on);
        }
    }
    detail::settle(state);
}

TESSERA_DETAIL_BODY void enable_subtree(commands& later, entity root, bool on) {
    detail::defer(later, {root},
                  [=](detail::world_state& state, detail::pending_entities& pending) {
                      const entity real = pending.real(root);
                      if (!detail::is_alive(state, real)) { return false; }
                      enable_subtree(*state.owner, real, on);
                      return true;
                  });
}

TESSERA_DETAIL_BODY entity hierarchy::find(std::string_view names) const {
    const std::size_t slash = names.find('/');
    const std::string_view first = names.substr(0, slash);
    if (first.empty() || !name::valid(first)) { return {}; }
    TESSERA_DETAIL_DEBUG_CHECK(
        detail::check_access(state(), detail::type_of<name>, false, detail::route::world));
    const entity root = detail::find_root(state(), name{first});
    return slash == std::string_view::npos ? root : find(root, names.substr(slash + 1));
}

TESSERA_DETAIL_BODY std::string hierarchy::path(entity of) const {
    std::size_t length = 0;
    for (entity at = of; at; at = parent(at)) { length += detail::name_of(state(), at).size() + 1; }
    std::string text(length == 0 ? 0 : length - 1, '/');
    for (entity at = of; at; at = parent(at)) {
        const std::string_view part = detail::name_of(state(), at);
        length -= part.size() + 1;
        part.copy(text.data() + length, part.size());
    }
    return text;
}

} // namespace tessera
