// A whole world into an image, and an image into a world.
#pragma once

#include <tessera/snapshot/detail/resources.hpp>
#include <tessera/world/world.hpp>

namespace tessera::detail {

/// The resource that the world was given, which outlives it.
[[nodiscard]] inline memory_resource& lasting_memory(const world_state& state) noexcept {
    return static_cast<serialised_resource&>(state.memory).upstream();
}

/// `out` is empty. After a failure it is fit only to be cleared.
inline void fill_image(const store& data, const resource_table& resources, const baseline& base,
                       image& out) {
    row_capture{data, base, out}.run();
    capture_resources(resources, base, out);
}

/// Makes a free world equal to an image or, if something throws, changes nothing that shows.
/// `announce_replacement` has to follow.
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
    state.observers.forget_waiting(); // what an exception has left
    state.replaced.publish();
}

inline void announce_replacement(world_state& state) {
    {
        const scoped_count deferred{state.deferred_notify_depth};
        ++state.progress.restores;
        state.restored.publish();
    }
    settle(state);
}

} // namespace tessera::detail
