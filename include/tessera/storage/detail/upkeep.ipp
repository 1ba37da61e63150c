// The bodies of upkeep.hpp.
#pragma once

#include <tessera/storage/detail/upkeep.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY void for_each_column_of(const store& data, component_id id,
                                                 function_ref<void(chunk&, column&)> visit) {
    for (chunk* each : data.chunks.all()) {
        column* const found = each != nullptr ? each->find(id) : nullptr;
        if (found != nullptr) { visit(*each, *found); }
    }
}

TESSERA_DETAIL_COLD_BODY void start_watching(store& data, component_id id, stamp_kind which) {
    std::atomic<std::uint32_t>& watchers = data.components[id].watchers[which];
    if (watchers++ != 0) { return; }
    scope_guard undo{[&] { --watchers; }};
    for_each_column_of(data, id, [&](chunk& host, column& each) {
        // Drop an earlier watcher's stamps: they missed the changes since it stopped.
        data.chunks.drop_stamps(host, each, which);
        data.chunks.fit_stamps(host, each);
    });
    undo.dismiss();
}

TESSERA_DETAIL_COLD_BODY void start_stamping_rows(store& data, component_id id) {
    for_each_column_of(data, id, [&](chunk& host, column& each) {
        if (stamp_track* const track = each.stamps(stamp_written)) {
            data.chunks.add_row_stamps(host, *track);
        }
    });
    ++data.components[id].row_watchers;
}

TESSERA_DETAIL_COLD_BODY void start_carrying(store& data, component_id id,
                                             stamp_kind which) noexcept {
    data.sparse_carriers += data.components.is_sparse(id) ? 1 : 0;
    if (data.components[id].carriers[which]++ != 0) { return; }
    for (archetype* each : data.archetypes.all()) {
        if (each->has(id)) { each->find_carried(data.components); }
    }
    for_each_column_of(
        data, id, [&](chunk& host, column& each) { each.note(which, host.rows(), nullptr, 1); });
}

TESSERA_DETAIL_COLD_BODY void prune_metadata(store& data) noexcept {
    for (archetype* each : data.archetypes.all()) {
        if (each->has_metadata) { data.chunks.prune(*each); }
        if (each->carried != 0) { each->find_carried(data.components); }
    }
}

TESSERA_DETAIL_COLD_BODY void shrink(store& data) {
    data.listed.drop_empty();
    for (archetype* each : data.archetypes.all()) {
        for (; each->chunks.size() > each->used; each->chunks.pop_back()) {
            data.chunks.release(*each->chunks.back());
        }
    }
    for (chunk* each : data.chunks.all()) {
        if (each != nullptr) { data.chunks.drop_unused_sparse_columns(*each); }
    }
    prune_metadata(data);
    data.archetypes.drop_empty();
    for (archetype* each : data.archetypes.all()) {
        each->chunks.shrink_to_fit();
        if (each->tail != nullptr && std::bit_ceil(each->tail->size) < each->tail->capacity) {
            data.chunks.resize(*each->tail, std::bit_ceil(each->tail->size));
        }
    }
    for (component_record* record : data.components.all()) {
        record->pool.shrink_to_fit();
        if (record->archetype_count == 0) { record->archetypes.reset(); }
        if (record->archetypes.capacity() > record->entries_wanted()) {
            record->archetypes.reallocate(record->entries_wanted());
        }
    }
    data.entities.records.shrink_to_fit();
}

} // namespace tessera::detail
