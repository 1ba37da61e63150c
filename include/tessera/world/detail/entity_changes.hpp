// Structural changes to one entity, with their types erased. They serve every case; the typed forms
// take a shorter way where they can.
#pragma once

#include <tessera/world/changes.hpp>
#include <tessera/world/detail/announce.hpp>

namespace tessera::detail {

/// `path` starts at the root archetype.
entity create_entity(world_state& state, const edge& path, value_list values);

/// `wanted` starts at the living entity's archetype.
void change_entity(world_state& state, entity handle, const edge& wanted, value_list values);

/// Whether anybody has to hear of a move along an edge that `only_moves`, or of anything before it.
[[nodiscard]] TESSERA_DETAIL_INLINE bool is_heard(const world_state& data,
                                                  const edge& path) noexcept {
    constexpr unsigned leaving = removal_observed | hooked;
    if (((path.source->observed & leaving) | (path.target->observed & addition_observed)) == 0)
        [[likely]] {
        return data.observers.has_waiting;
    }
    unsigned found = data.observers.has_waiting ? 1 : 0;
    for (const component_id id : path.added) {
        found |= data.components[id].observed & addition_observed;
    }
    for (const component_id id : path.removed) { found |= data.components[id].observed & leaving; }
    return found != 0;
}

/// Destroys a living entity whose sparse components or archetype may have somebody to tell.
void destroy_watched(world_state& state, entity handle, location at);

/// Returns false if the entity was dead already.
inline bool destroy_entity(world_state& state, entity handle) {
    const entity_record* const record = state.entities.find(handle);
    if (record == nullptr) { return false; }
    const location at = state.locate(*record);
    if (!state.is_free()) [[unlikely]] {
        require_unlocked(state, "destroyed", handle);
        postpone_removal(state, entity_column_id, {&handle, 1});
        return true;
    }
    if ((at.home->owner->observed & (removal_observed | hooked)) != 0 || at.is_special() ||
        state.observers.has_waiting) [[unlikely]] {
        destroy_watched(state, handle, at);
    } else {
        const scoped_world_lock changing{state, lock_changing};
        erase_row(state, handle, at);
    }
    settle(state);
    return true;
}

/// The edge for a change by id. No other edge is in use, unless the world is locked.
[[nodiscard]] inline const edge& edge_by_id(world_state& state, archetype& source, id_span added,
                                            id_span removed) {
    if (state.is_free()) { state.archetypes.trim_edges(); }
    return state.archetypes.edge_from(source, added, removed);
}

/// Creates an entity with distinct components, whose values do not live in the world.
inline entity create_entity(world_state& state, id_span ids, value_list values) {
    return create_entity(state, edge_by_id(state, state.archetypes.root(), ids, {}), values);
}

/// Adds such components to a living entity, and removes others.
inline void change_entity(world_state& state, entity handle, id_span added, value_list values,
                          id_span removed = {}) {
    change_entity(state, handle,
                  edge_by_id(state, *state.locate(handle).home->owner, added, removed), values);
}

/// Gives a living entity a sparse component of a feature's own, and tells no observer.
inline void add_unannounced(world_state& state, entity handle, component_id id, void* value) {
    const scoped_world_lock changing{state, lock_changing};
    change_row(state, handle,
               state.archetypes.edge_from(*state.locate(handle).home->owner, {&id, 1}, {}), &value);
}
/// Takes such a component away, if the entity has it.
inline void remove_unannounced(const store& data, entity living, component_id id) noexcept {
    evict_sparse(data, data.locate(living), id);
}

/// The archetype of an entity that is about to change.
inline archetype& source_of(const world_state& state, entity handle, const char* call) {
    const location at = state.locate(handle);
    if (at.home == nullptr) { refuse_dead(call, handle); }
    require_unlocked(state, "changed the components of", handle);
    return *at.home->owner;
}

[[noreturn]] void refuse_repeat(const world_state& state, component_id id);

void require_distinct(const world_state& state, id_span ids);

[[noreturn]] void refuse_link_part(const component_type& type);

const component_type& checked_type(const world_state& state, component_value given);

/// Moves values given by id to scratch memory, since they may point into rows that are about to
/// move.
class staged_values : pinned {
public:
    explicit staged_values(world_state& state) noexcept
        : state_{state}, ids_{state.spare_ids}, values_{state.spare_values},
          bytes_{state.spare_bytes} {}
    ~staged_values() {
        for (std::size_t i = 0; i < values_.size(); ++i) { destroy_values(type_at(i), values_[i]); }
    }

    void take(std::span<const component_value> given);

    [[nodiscard]] id_span ids() const noexcept { return ids_.view(); }
    [[nodiscard]] value_list values() const noexcept { return values_.data(); }

private:
    [[nodiscard]] const component_type& type_at(std::size_t i) const noexcept {
        return *state_.components[ids_[i]].type;
    }

    world_state& state_;
    lease<component_id> ids_;
    lease<void*> values_;
    lease<std::byte> bytes_;
};

/// `switched` is the entity column to switch the whole entity.
TESSERA_DETAIL_INLINE void enable_entity(world_state& state, entity handle, location at,
                                         column& switched, bool enabled) {
    require_unfrozen(state, "enabled or disabled", handle);
    set_enabled(state, at, switched, enabled);
    settle(state);
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/entity_changes.ipp>
#endif
