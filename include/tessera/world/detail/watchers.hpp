// Keeping components stamped for a consumer of changes.
#pragma once

#include <tessera/storage/detail/upkeep.hpp>
#include <tessera/world/detail/checks.hpp>

namespace tessera::detail {

/// Whether a row that moves takes its stamp along, which makes structural changes slower. A
/// consumer that watches membership too can do without, since it looks again at whatever has moved.
enum class stamps_follow : bool { no, yes };

/// One kind of stamp of one component.
struct watched_stamp {
    component_id id{};
    stamp_kind which = stamp_written;
    stamps_follow rows = stamps_follow::yes;
    bool each_row = false; ///< a write stamps its row alone, as with `exact_changes`

    void start(world_state& state) const {
        if (state.components[id].watchers[which] == 0) {
            require_unfrozen(state, "began to watch a component");
        }
        if (each_row) { start_stamping_rows(state, id); }
        scope_guard undo{[&] { state.components[id].row_watchers -= each_row ? 1 : 0; }};
        start_watching(state, id, which);
        undo.dismiss();
        ++state.watchers;
        if (is_carried()) { start_carrying(state, id, which); }
    }
    /// Returns whether that leaves stamps that nobody needs.
    bool stop(world_state& state) const noexcept {
        if (is_carried()) { stop_carrying(state, id, which); }
        --state.watchers;
        const bool frees_rows = each_row && --state.components[id].row_watchers == 0;
        return --state.components[id].watchers[which] == 0 || frees_rows;
    }
    [[nodiscard]] bool is_carried() const noexcept {
        return rows == stamps_follow::yes && id != entity_column_id;
    }
};

/// Has some components stamped for as long as it lives.
class watcher_list {
public:
    explicit watcher_list(world_state& state) noexcept : link_{state}, watched_{state.memory} {}
    watcher_list(world_state& state, watched_stamp only) : watcher_list{state} { add(only); }
    watcher_list(watcher_list&&) noexcept = default;
    watcher_list& operator=(watcher_list&& other) noexcept {
        std::swap(link_, other.link_);
        watched_.swap(other.watched_);
        return *this;
    }
    /// The stamps are freed now, unless somebody may be looking at them.
    ~watcher_list() {
        if (!link_.is_open()) { return; }
        bool any_unwatched = false;
        for (const watched_stamp& each : watched_) {
            any_unwatched = each.stop(*link_.unchecked()) || any_unwatched;
        }
        if (any_unwatched && link_.unchecked()->is_free()) { prune_metadata(*link_.unchecked()); }
    }

    /// With its first watcher, all that exists of a component counts as stamped now.
    void add(watched_stamp added) {
        watched_.make_room(1);
        added.start(*link_.unchecked());
        watched_.push_back(added);
    }

    [[nodiscard]] world_state& state() const { return link_.state("a watch"); }
    /// The component that was added first, and its latest stamp.
    [[nodiscard]] component_id first() const noexcept { return watched_[0].id; }
    [[nodiscard]] stamp latest_of_first() const {
        const world_state& data = state();
        return data.components[first()].latest[watched_[0].which].get();
    }

private:
    world_link link_;
    buffer<watched_stamp> watched_;
};

} // namespace tessera::detail
