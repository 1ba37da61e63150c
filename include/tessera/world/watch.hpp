// Keeps a component stamped.
#pragma once

#include <tessera/world/detail/watchers.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

class chunk_view;
class masked_chunk;

/// Has a world stamp the writes to one component, which it does not otherwise do. What exists when
/// the first watch begins counts as written then.
class watch {
public:
    /// Watches the values of a component.
    watch(world& watched, component_id id) : watcher_{detail::state_of(watched)} {
        detail::require_known(watcher_.state(), id);
        watcher_.add({id, detail::stamp_written, detail::stamps_follow::no});
    }
    /// Watches membership: entities that come, go, gain or lose a component, or are switched.
    explicit watch(world& watched)
        : watcher_{detail::state_of(watched), {detail::entity_column_id}} {}

    /// This moment. Every later write has a greater stamp.
    [[nodiscard]] stamp now() const { return watcher_.state().clock.tick(); }
    /// Whether anything that it watches changed after a moment. It takes constant time.
    [[nodiscard]] bool changed_since(stamp moment) const {
        return watcher_.latest_of_first() > moment;
    }
    /// Whether the world was restored or loaded after a moment. Either stamps only what differs,
    /// but a handle may then name another entity.
    [[nodiscard]] bool restored_since(stamp moment) const {
        return watcher_.state().replaced_at > moment;
    }

private:
    friend masked_chunk changed_rows(const watch& watched, chunk_view rows, stamp moment);

    detail::watcher_list watcher_;
};

} // namespace tessera
