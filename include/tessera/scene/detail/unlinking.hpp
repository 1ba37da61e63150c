// Breaking links, by request or because one of their ends dies.
#pragma once

#include <tessera/scene/detail/linking.hpp>

namespace tessera::detail {

/// Returns false if the two were not linked.
bool break_link(world_state& state, const link_lists& links, entity source, entity target);

/// Breaks the links that have `owner` at one end, and returns how many there were.
std::size_t break_links(world_state& state, const link_lists& links, entity owner,
                        side end = side_source);

/// Applies the relation's policy to the links of some entities whose lists are being removed.
void release_ends(world_state& state, const relation_type& type, entity_span dying, side end);

struct found_link {
    const relation_type* relation;
    entity holder;
    entity source;
    entity target;
};

/// The links of every relation that have one entity at an end. The order in which a chunk met its
/// relations is no part of the world's state, so the links of several go by their holders' indexes.
class links_at : public lease<found_link> {
public:
    links_at(world_state& state, entity owner,
             function_ref<bool(const relation_type&, side)> wanted);
};

// The `link_hooks`.

void add_dying_sources(world_state& state, entity dying);

void end_links_of_dying(world_state& state, entity dying, bool has_grown);

/// The lists of the dying are dropped whole, and not link by link.
void cut_held_links(world_state& state, entity dying);

/// It sees only to the first relation that it meets, which is usually the hierarchy.
void prefetch_links_of(const world_state& state, entity_span dying) noexcept;

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/unlinking.ipp>
#endif
