// The bodies of world.hpp.
#pragma once

#include <tessera/world/world.hpp>

namespace tessera {

TESSERA_DETAIL_BODY std::size_t world::destroy_many(std::span<const entity> handles) {
    detail::require_unlocked(state(), "destroyed entities");
    detail::bulk_targets doomed{state()};
    detail::collect_living(state(), handles, doomed.single);
    const std::size_t count = doomed.size();
    detail::destroy_targets(state(), doomed);
    return count;
}

TESSERA_DETAIL_BODY void world::clear() {
    detail::require_free(state(), "cleared the world");
    detail::bulk_targets doomed{state()};
    for (const detail::archetype_entry& each : state().listed.all()) {
        if (each.type->used != 0) { doomed.whole.push_back(each.type); }
    }
    detail::destroy_targets(state(), doomed);
}

TESSERA_DETAIL_BODY entity world::create_by_id(std::span<const component_value> values) {
    detail::world_state& data = state();
    detail::require_unlocked(data, "created an entity");
    detail::staged_values given{data};
    given.take(values);
    return detail::create_with_needs(data, given.ids(), given.values());
}

TESSERA_DETAIL_BODY void world::add_by_id(entity handle, std::span<const component_value> values) {
    detail::world_state& data = state();
    detail::source_of(data, handle, "add_by_id");
    detail::staged_values given{data};
    given.take(values);
    detail::change_with_needs(data, handle, given.ids(), given.values());
}

TESSERA_DETAIL_BODY void world::remove_by_id(entity handle, std::span<const component_id> ids) {
    detail::world_state& data = state();
    detail::source_of(data, handle, "remove_by_id");
    detail::require_distinct(data, ids);
    detail::change_entity(data, handle, {}, nullptr, ids);
}

TESSERA_DETAIL_BODY void world::enable_by_id(entity handle, component_id id, bool on) {
    detail::column* const values = column_by_id(handle, id);
    if (values == nullptr) {
        detail::refuse_absent(state(), "enable_by_id", handle, *state().components[id].type);
    }
    detail::enable_entity(state(), handle, state().locate(handle), *values, on);
}

TESSERA_DETAIL_BODY void world::shrink_to_fit() {
    detail::world_state& data = state();
    detail::require_free(data, "shrank the world");
    const detail::scoped_world_lock changing{data, detail::lock_changing};
    detail::shrink(data);
    data.spare_entities.reset();
    data.observers.shrink_to_fit();
    data.spare_announced.reset();
    data.spare_archetypes.reset();
    data.spare_bytes.reset();
    data.attachments.drop_scratch();
}

TESSERA_DETAIL_COLD_BODY void world::refuse_moved_from() {
    detail::fail({"a world was used after being moved from"},
                 "Use the one it was moved to, or assign a new world to this one.");
}

} // namespace tessera
