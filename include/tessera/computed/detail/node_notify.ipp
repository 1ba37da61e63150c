// When a node calls its subscribers, and how an eager one keeps up with the world.
#pragma once

#include <tessera/computed/detail/node.hpp>
#include <tessera/computed/detail/node_commons.hpp>

namespace tessera::detail {

inline constexpr std::uint32_t most_restless_refreshes = 100;

[[noreturn]] TESSERA_DETAIL_COLD void refuse_restless_callbacks() {
    fail({"a computed or group keeps changing its own inputs through its callbacks, more than ",
          most_restless_refreshes, " times in one call"},
         "Have the callback write only when something differs, or leave the write to a system.");
}

TESSERA_DETAIL_COLD_BODY void computed_node::listen() {
    require_unfrozen(state(), "subscribed to a computed or group");
    subscribe_to_settled();
}

TESSERA_DETAIL_BODY void computed_node::subscribe_to_settled() {
    const scoped_lock lock{commons_.guard};
    if (settled_) { return; }
    settled_ = state().settled.subscribe([this] {
        const node_ref alive{this};
        on_settled();
    });
    ++commons_.listening;
}

TESSERA_DETAIL_BODY void computed_node::stop_listening() noexcept {
    if (settled_) { --commons_.listening; }
    settled_.reset();
}

/// The nodes share one round in a pass of `settled`, so that each is looked at once. It ends when a
/// callback has run or the world has changed.
TESSERA_DETAIL_BODY node_walk computed_node::settling_walk() noexcept {
    const world_state& data = *link_.unchecked();
    if (data.unsettled || commons_.settling_pass != data.progress.settle_passes ||
        commons_.settling_notifications != commons_.notifications) {
        commons_.settling_round = new_walk().round;
        commons_.settling_pass = data.progress.settle_passes;
        commons_.settling_notifications = commons_.notifications;
    }
    return {commons_.settling_round};
}

/// Notifies for this node, after those upstream that a read has passed through.
TESSERA_DETAIL_BODY void computed_node::notify_noticed() {
    if (!std::exchange(noticed_, false)) { return; }
    // NOLINTNEXTLINE(modernize-loop-convert): a callback may refresh this node
    for (std::size_t at = 0; at < upstream_.size(); ++at) {
        const node_ref alive = upstream_[at].node;
        alive->notify_noticed();
    }
    notify();
}

/// Callbacks that read other nodes nest. Past a depth that any stack can take, the rest are left to
/// the loop that settles the world.
TESSERA_DETAIL_BODY void computed_node::notify() {
    constexpr std::uint32_t deepest_nesting = 200;
    world_state& data = *link_.unchecked();
    if (!owes_dirty_ && !owes_changed_ && !owes_more()) { return; }
    if (commons_.nesting < deepest_nesting) { return call_subscribers(); }
    if (commons_.nesting == deepest_nesting) {
        const scoped_count deferred{data.deferred_notify_depth};
        call_subscribers();
    } else {
        data.unsettled = true;
    }
    if (link_.is_open() && data.unsettled) { settle(data); }
}

TESSERA_DETAIL_BODY void computed_node::call_subscribers() {
    const auto begin_calls = [this] {
        if (notifying_ > most_restless_refreshes + 1) { refuse_restless_callbacks(); }
        ++commons_.notifications;
    };
    const scoped_count nested_here{notifying_};
    const scoped_count nested_anywhere{commons_.nesting};
    if (std::exchange(owes_dirty_, false) && !turned_dirty_.empty()) {
        begin_calls();
        turned_dirty_.publish();
    }
    if (!link_.is_open() || failed_) { return; } // a refresh that threw left the value half made
    if (owes_more()) {
        begin_calls();
        notify_more();
    }
    if (link_.is_open() && std::exchange(owes_changed_, false) && !changed_.empty()) {
        begin_calls();
        changed_.publish();
    }
}

TESSERA_DETAIL_BODY void computed_node::on_settled() {
    if (std::exchange(marked_in_frame_, false)) { outdated_ = true; }
    if (!eager_ && turned_dirty_.empty() && changed_.empty() && !has_more_subscribers()) {
        return stop_listening();
    }
    const std::uint64_t notifications = commons_.notifications;
    const std::uint64_t updated = updated_;
    notify();
    if (link_.is_open() && (eager_ || !turned_dirty_.empty()) && poll(settling_walk())) {
        notify_noticed();
        if (link_.is_open() && eager_ && holds_ == 0) { refresh_eagerly(); }
    }
    if (link_.is_open() && (commons_.notifications != notifications || updated_ != updated)) {
        count_turn();
    }
}

TESSERA_DETAIL_BODY void computed_node::refresh_eagerly() {
    // A round in which it has been refreshed already would pass it by.
    const node_walk shared = settling_walk();
    update(updated_ < shared.round ? shared : new_walk());
    if (!link_.is_open()) { return; }
    restless_ = poll(settling_walk()) && !missed_capture_ ? restless_ + 1 : 0;
    if (restless_ == most_restless_refreshes) {
        restless_ = 0;
        fail({"an eager computed keeps changing its own inputs"},
             "Make its function only read, or make it lazy.");
    }
    notify_noticed();
}

/// Refuses a settle that would never end. Callbacks that pass a change along, with no loop, can
/// take a pass for each listening node, so that many more turns are allowed.
TESSERA_DETAIL_BODY void computed_node::count_turn() {
    const world_state& data = state();
    if (!data.unsettled) { return; }
    if (std::exchange(settle_, data.progress.settles) != data.progress.settles) {
        turns_ = relapses_ = 0;
    }
    ++turns_;
    if (eager_ && poll(settling_walk())) { ++relapses_; }
    if (relapses_ > most_restless_refreshes ||
        turns_ > most_restless_refreshes + commons_.listening) {
        refuse_restless_callbacks();
    }
}

} // namespace tessera::detail
