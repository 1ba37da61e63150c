// The bodies of bulk_changes.hpp.
#pragma once

#include <tessera/world/detail/bulk_changes.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void reserve_entities(world_state& state, const change_key& key,
                                          std::size_t count, slice<row_pointer> arguments) {
    require_unlocked(state, "created or reserved entities");
    const edge& path = edge_for(state, state.archetypes.root(), key);
    const scoped_world_lock changing{state, lock_changing};
    reserve_rows(state, *path.target, count, arguments);
}

TESSERA_DETAIL_BODY void create_filled(world_state& state, const change_key& key, std::size_t count,
                                       entity* out, row_filler fill) {
    require_unlocked(state, "created or reserved entities");
    const edge& path = edge_for(state, state.archetypes.root(), key);
    expect_arrivals(state, path, {}, count);
    const auto fill_and_note = [&](const edge& /*path*/, chunk& home, row_range rows) {
        fill(path, home, rows);
        note_arrivals(state, path, {}, {home.entities() + rows.first, rows.size()});
    };
    {
        const scoped_world_lock changing{state, lock_changing};
        create_rows(state, path, count, out, fill_and_note);
    }
    ++state.revision;
    settle(state);
}

TESSERA_DETAIL_BODY void create_singly(world_state& state, const change_key& key, std::size_t count,
                                       entity* out, function_ref<entity(std::size_t)> create_one) {
    require_unlocked(state, "created entities");
    reserve_around(state, key, count, out);
    {
        const scoped_count batch{state.batches};
        lease<entity> created{state.spare_entities};
        created.make_room(count);
        scope_guard undo{[&] {
            for (; !created.empty(); created.pop_back()) { erase(state, {&created.back(), 1}); }
            state.observers.forget_absent();
        }};
        for (std::size_t i = 0; i < count; ++i) { created.push_back(create_one(i)); }
        undo.dismiss();
        for (std::size_t i = 0; out != nullptr && i < count; ++i) { out[i] = created[i]; }
    }
    settle(state);
}

TESSERA_DETAIL_BODY void bulk_targets::list_whole() {
    for (const archetype* each : whole) {
        for (const chunk* home : each->used_chunks()) {
            single.append({home->entities(), home->size});
        }
    }
}

TESSERA_DETAIL_BODY entity_span bulk_targets::begin_announcing(const world_state& state) {
    singles_ = single.size();
    revision_ = state.revision;
    list_whole();
    return single.view();
}

TESSERA_DETAIL_BODY void bulk_targets::end_announcing(const world_state& state) noexcept {
    if (state.revision == revision_) {
        single.set_size(singles_);
    } else {
        whole.clear();
    }
}

TESSERA_DETAIL_BODY void destroy_targets(world_state& state, bulk_targets& doomed) {
    if (state.is(lock_observing)) {
        doomed.split();
        postpone_removal(state, entity_column_id, doomed.single.view());
        return;
    }
    const auto erase_all = [&] {
        erase(state, doomed.single.view());
        const scoped_world_lock changing{state, lock_changing};
        for (archetype* each : doomed.whole) { erase_rows(state, *each); }
    };
    if (state.has_observers()) {
        destroy_announced(state, doomed.begin_announcing(state), [&] {
            doomed.end_announcing(state);
            erase_all();
        });
    } else {
        erase_all();
    }
    settle(state);
}

TESSERA_DETAIL_BODY void remove_from_targets(world_state& state, bulk_targets& chosen,
                                             const change_key& key) {
    const edge& any_path = edge_for(state, state.archetypes.root(), key);
    const id_span removed = any_path.removed;
    if (any_path.has_sparse || state.is(lock_observing)) { chosen.split(); }
    if (state.is(lock_observing)) {
        for (const component_id id : removed) { postpone_removal(state, id, chosen.single.view()); }
        return;
    }
    {
        departure scope{state};
        if (state.has_observers()) {
            announce_removal(state, removed, chosen.begin_announcing(state));
            chosen.end_announcing(state);
        }
        for (archetype* each : chosen.whole) {
            const scoped_world_lock changing{state, lock_changing};
            change_rows(state, edge_for(state, *each, key), {});
        }
        strip(state, chosen.single.view(), removed);
        scope.finish();
    }
    settle(state);
}

TESSERA_DETAIL_BODY void add_to_targets(world_state& state, bulk_targets& chosen,
                                        const change_key& key, row_filler fill,
                                        function_ref<void(entity)> add_one) {
    if (!fill || state.is(lock_observing)) { chosen.split(); }
    {
        const scoped_count batch{state.batches};
        scope_guard undo{[&] { state.observers.forget_absent(); }};
        // Those that stay go first, so that nobody who arrives among them is changed twice.
        for (const bool stays : {true, false}) {
            for (archetype* each : chosen.whole) {
                const edge& path = edge_for(state, *each, key);
                if ((path.target == each) != stays) { continue; }
                for (chunk* home : each->used_chunks()) {
                    note_arrivals(state, path, {home, 0}, {home->entities(), home->size});
                }
                const scoped_world_lock changing{state, lock_changing};
                change_rows(state, path, fill);
            }
        }
        undo.dismiss();
        for (const entity each : chosen.single) { add_one(each); }
    }
    settle(state);
}

} // namespace tessera::detail
