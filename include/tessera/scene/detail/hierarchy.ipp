// The bodies of hierarchy.hpp.
#pragma once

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

TESSERA_DETAIL_BODY entity hierarchy::find(std::string_view names) const {
    const std::size_t slash = names.find('/');
    const std::string_view first = names.substr(0, slash);
    if (first.empty() || !name::valid(first)) { return {}; }
    TESSERA_DETAIL_DEBUG_CHECK(
        detail::check_access(state(), detail::type_of<name>, false, detail::route::world));
    const entity root = detail::find_root(state(), name{first});
    return slash == std::string_view::npos ? root : find(root, names.substr(slash + 1));
}

TESSERA_DETAIL_BODY entity hierarchy::find(entity from, std::string_view names) const {
    for (std::size_t slash = 0; from && slash != std::string_view::npos;) {
        slash = names.find('/');
        from = child_named(from, names.substr(0, slash));
        names.remove_prefix(slash + 1);
    }
    return from;
}

TESSERA_DETAIL_BODY std::string hierarchy::path(entity of) const {
    std::size_t length = 0;
    for (entity at = of; at; at = parent(at)) { length += name_of(at).size() + 1; }
    std::string text(length == 0 ? 0 : length - 1, '/');
    for (entity at = of; at; at = parent(at)) {
        const std::string_view part = name_of(at);
        length -= part.size() + 1;
        part.copy(text.data() + length, part.size());
    }
    return text;
}

TESSERA_DETAIL_BODY entity hierarchy::child_named(entity of, std::string_view wanted) const {
    for (const entity child : children(wanted.empty() ? entity{} : of)) {
        if (name_of(child) == wanted) { return child; }
    }
    return {};
}

} // namespace tessera
