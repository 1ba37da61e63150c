// The change seam for a whole world: copying it into an image, and replacing it by one.
#pragma once

#include <tessera/world/detail/announce.hpp>
#include <tessera/world/detail/image/resources.hpp>

namespace tessera::detail {

/// The resource that the world was given, which outlives it.
[[nodiscard]] inline memory_resource& lasting_memory(const world_state& state) noexcept {
    return static_cast<serialised_resource&>(state.memory).upstream();
}

/// `out` is empty. After a failure it is fit only to be cleared.
inline void fill_image(const world_state& state, const baseline& base, image& out) {
    row_capture{state, base, out}.run();
    capture_resources(state.resources, base, out);
}

/// As `fill_image`, and makes `out` the baseline.
inline void advance_baseline(world_state& state, baseline& base, image& out) {
    const scoped_world_lock changing{state, lock_changing};
    base.make_room(state);
    fill_image(state, base, out);
    base.set(state, out);
    out.captured_at = state.captured_at = base.since();
}

/// Whether the world can have all the chunks that it lacks for an image.
[[nodiscard]] inline bool has_room_for(world_state& state, const image& source) {
    restore_scratch scratch{state.memory};
    return source.chunks.size() <= state.chunks.room() ||
           row_restore{state, source, baseline{state.memory}, scratch}.fits();
}

/// Gives an empty world the limits of another, and so the same chunks for the same rows.
inline void copy_limits(const store& from, store& to) noexcept {
    to.chunks.limit = from.chunks.limit;
    to.archetypes.most_chunk_bytes = from.archetypes.most_chunk_bytes;
    to.archetypes.root().full_rows = from.archetypes.root().full_rows;
}

/// Makes a free world equal to an image or, if something throws, changes nothing that shows. Only
/// what differs is stamped. `announce_replacement` has to follow.
inline void replace_contents(world_state& state, const image& source, const baseline& base,
                             restore_scratch& scratch, exclusions kept_components,
                             exclusions kept_resources) {
    const scoped_world_lock changing{state, lock_changing};
    row_restore rows{state, source, base, scratch};
    resource_restore resources{state, state.resources, scratch};
    rows.stage(kept_components);
    for (const captured_resource& each : source.resources) {
        resources.stage(rows.id_for(each.id), *each.value, source.shared.how, base);
    }
    state.replacing.publish();

    rows.commit();
    resources.commit(kept_resources);
    state.restored_moment = source.captured_at;
    state.replaced_at = state.clock.now();
    state.observers.forget_waiting(); // what an exception has left
    state.replaced.publish();
}

inline void announce_replacement(world_state& state) {
    {
        const scoped_count deferred{state.deferred_notify_depth};
        state.restored.publish();
    }
    settle(state);
}

} // namespace tessera::detail
