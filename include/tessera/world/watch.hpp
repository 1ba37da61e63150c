// Keeps a component stamped.
#pragma once

#include <tessera/world/world.hpp>

namespace tessera {
namespace detail {

/// Counts as one watcher of a fact for as long as it lives.
class watcher {
public:
    watcher() = default;
    watcher(world_state& state, component_id id, stamp_kind which) : id_{id}, which_{which} {
        start(state, id, which);
        link_ = world_link{state};
    }
    watcher(watcher&&) noexcept = default;
    watcher& operator=(watcher other) noexcept {
        std::swap(link_, other.link_);
        std::swap(id_, other.id_);
        std::swap(which_, other.which_);
        return *this;
    }
    ~watcher() {
        if (link_.is_open()) { stop(*link_.unchecked(), id_, which_); }
    }

    [[nodiscard]] world_state& state() const { return link_.state("a watch"); }
    [[nodiscard]] stamp latest() const { return state().components[id_].latest[which_].get(); }

    static void start(world_state& state, component_id id, stamp_kind which) {
        if (state.components[id].watchers[which] == 0) {
            require_unfrozen(state, "began to watch a component");
        }
        start_watching(state, id, which);
    }
    /// The stamps are freed now, unless somebody may be looking at them.
    static void stop(world_state& state, component_id id, stamp_kind which) noexcept {
        if (--state.components[id].watchers[which] == 0 && state.is_free()) { prune_marks(state); }
    }

private:
    world_link link_;
    component_id id_{};
    stamp_kind which_ = stamp_written;
};

} // namespace detail

/// Has a world stamp the writes to one component, which it does not otherwise do. What exists when
/// the first watch begins counts as written then.
class watch {
public:
    /// Watches the values of a component.
    watch(world& watched, component_id id) {
        detail::require_known(detail::state_of(watched), id);
        watcher_ = {detail::state_of(watched), id, detail::stamp_written};
    }
    /// Watches membership: entities that come, go, gain or lose a component, or are switched.
    explicit watch(world& watched)
        : watcher_{detail::state_of(watched), detail::entity_column_id, detail::stamp_written} {}

    /// This moment. Every later write has a greater stamp.
    [[nodiscard]] stamp now() const { return watcher_.state().clock.tick(); }
    /// Whether anything was written after a moment. It takes constant time.
    [[nodiscard]] bool changed_since(stamp moment) const { return watcher_.latest() > moment; }

private:
    detail::watcher watcher_;
};

} // namespace tessera
