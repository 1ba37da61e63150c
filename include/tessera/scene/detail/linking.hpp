// Making and breaking links, as structural changes that observers hear of.
#pragma once

#include <tessera/scene/detail/link_lists.hpp>

namespace tessera::detail {

[[nodiscard]] inline bool is_prefab(const world_state& state, entity living) noexcept {
    return row_of(state, living).home.owner().is_hidden();
}

/// Whether a living entity exists only to hold a link.
[[nodiscard]] inline bool is_link_entity(const world_state& state, entity living) {
    bool found = false;
    for_each_link_part(state, living, [&](const relation_type& type, const component_type& part) {
        found = found || (type.has_link_entities() && is_same_type(part, *type.link));
    });
    return found;
}

/// Refuses a dead entity, and one that exists only to hold a link: that has no links of its own,
/// and is not copied alone.
void require_linkable(const world_state& state, entity handle, const char* call);

/// A link to be made.
struct link_request {
    entity source;
    entity target;
    void* data = nullptr;  ///< to move from
    bool reorders = false; ///< a link that is there already moves too
    entity before{};       ///< the holder to precede in the target's list; null for none
};

[[nodiscard]] inline bool closes_loop(const link_lists& links, entity source, entity target) {
    return links.type().acyclic && links.leads_to(target, source);
}

void check_link(const world_state& state, const link_lists& links, const link_request& wanted,
                const char* call);

/// Cuts a link now, and has it removed before anything else that is put off.
void drop_link(world_state& state, const link_lists& links, entity holder);

/// Makes all of a link that has been checked, or none of it. It leaves `settle` to the caller.
void make_link(world_state& state, const link_lists& links, const link_request& wanted);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/linking.ipp>
#endif
