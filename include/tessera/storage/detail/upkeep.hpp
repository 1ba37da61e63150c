// Rare work on a whole store: starting and stopping stamps, and giving memory back.
#pragma once

#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

/// Visits the column of one component in every chunk that has it, spare chunks too.
TESSERA_DETAIL_COLD void for_each_column_of(const store& data, component_id id,
                                            function_ref<void(chunk&, column&)> visit) {
    for (chunk* each : data.chunks.all()) {
        column* const found = each != nullptr ? each->find(id) : nullptr;
        if (found != nullptr) { visit(*each, *found); }
    }
}

/// Counts one more watcher of a fact. With the first, what exists counts as written or added now.
TESSERA_DETAIL_COLD void start_watching(store& data, component_id id, stamp_kind which) {
    std::atomic<std::uint32_t>& watchers = data.components[id].watchers[which];
    if (watchers++ != 0) { return; }
    scope_guard undo{[&] { --watchers; }};
    for_each_column_of(data, id, [&](chunk& host, column& each) {
        data.chunks.drop_stamps(host, each, which); // left over, and blind to unwatched chunks
        data.chunks.fit_stamps(host, each);
    });
    undo.dismiss();
}

/// Frees the stamps that nobody watches, and enable bits that are all on. No column moves.
TESSERA_DETAIL_COLD void prune_marks(store& data) noexcept {
    for (archetype* each : data.archetypes.all()) {
        if (each->marked) { data.chunks.prune(*each); }
    }
}

/// Frees spare chunks, empty archetypes and unused pools. The entity table keeps its slots, since
/// they remember which handles are stale.
TESSERA_DETAIL_COLD void shrink(store& data) {
    data.listed.drop_empty();
    for (archetype* each : data.archetypes.all()) {
        for (; each->chunks.size() > each->used; each->chunks.pop_back()) {
            data.chunks.release(*each->chunks.back());
        }
    }
    for (chunk* each : data.chunks.all()) {
        if (each != nullptr) { data.chunks.drop_unused_guests(*each); }
    }
    prune_marks(data);
    data.archetypes.drop_empty();
    for (archetype* each : data.archetypes.all()) {
        each->chunks.shrink_to_fit();
        if (each->tail != nullptr && std::bit_ceil(each->tail->size) < each->tail->capacity) {
            data.chunks.resize(*each->tail, std::bit_ceil(each->tail->size));
        }
    }
    for (component_record* record : data.components.all()) {
        record->pool.release_if_unused();
        if (record->archetype_count == 0) { record->archetypes.reset(); }
        if (record->archetypes.capacity() > record->entries_wanted()) {
            record->archetypes.reallocate(record->entries_wanted());
        }
    }
    data.entities.records.shrink_to_fit();
}

} // namespace tessera::detail
