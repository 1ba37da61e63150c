// How a node is made, read, refreshed and destroyed.
#pragma once

#include <tessera/computed/detail/node.hpp>
#include <tessera/computed/detail/node_commons.hpp>
#include <tessera/computed/detail/stack_room.hpp>
#include <tessera/schedule/detail/refresh_board.hpp>

namespace tessera::detail {

/// A node whose function this thread is in.
struct refresh_frame {
    computed_node* node;
    node_walk walk;
    stack_room room;
};

/// One more than `depth`, which counts the nodes in a chain. Walks along one recurse.
[[nodiscard]] inline std::uint32_t deeper(std::uint32_t depth) {
    constexpr std::uint32_t deepest_chain = 1000;
    if (depth == deepest_chain) [[unlikely]] {
        fail({"a chain of computeds or groups is more than ", deepest_chain, " deep"},
             "Do several steps in one function.");
    }
    return depth + 1;
}

[[nodiscard]] inline node_walk upstream_of(node_walk walk) {
    return {walk.round, deeper(walk.depth)};
}

[[noreturn]] TESSERA_DETAIL_COLD void refuse_other_world() {
    fail({"a computed or group was given one of another world as an input"},
         "Publish a tessera::signal from its on_dirty, and pass that to depends_on.");
}

[[noreturn]] TESSERA_DETAIL_COLD void refuse_own_input() {
    fail({"a computed or group depends on itself"},
         "Break the cycle: keep the earlier value in a resource, and read that.");
}

TESSERA_DETAIL_COLD_BODY computed_node::computed_node(world_state& state)
    : link_{state}, inputs_{state}, reads_{*state.owner}, upstream_{state.memory},
      kept_{state.memory}, turned_dirty_{&state.memory}, changed_{&state.memory},
      commons_{state.attachments.get<node_commons>()},
      board_{state.attachments.get<refresh_board>()}, place_{board_.take_place()} {
    refresh_bits(reads_) = std::uint64_t{1} << place_;
}

TESSERA_DETAIL_COLD_BODY void computed_node::keep(subscription made) {
    kept_.push_back(std::move(made));
}

TESSERA_DETAIL_COLD_BODY void computed_node::refresh_after_restores() {
    keep(state().restored.subscribe(
        [this] { outdated_ = outdated_ || incremental_ || !inputs_.empty(); }));
}

/// The nodes that this one kept alive wait in a list, so a chain of any length needs no stack.
TESSERA_DETAIL_COLD_BODY void computed_node::dispose() noexcept {
    const world_link keeps_memory = link_;
    node_commons& commons = commons_;
    {
        const scoped_lock lock{commons.guard};
        stop_listening(); // the destructor of a capture may change the world
        kept_.clear();
        next_doomed_ = std::exchange(commons.doomed, this);
        if (std::exchange(commons.is_destroying, true)) { return; }
    }
    const auto take_next = [&] {
        const scoped_lock lock{commons.guard};
        commons.is_destroying = commons.doomed != nullptr;
        return commons.is_destroying ? std::exchange(commons.doomed, commons.doomed->next_doomed_)
                                     : nullptr;
    };
    while (computed_node* const next = take_next()) {
        next->destroy_(keeps_memory.unchecked()->memory, next);
    }
}

TESSERA_DETAIL_COLD_BODY void computed_node::add_reads(access_span entries) {
    for (const access_entry& each : entries) {
        if (!each.reaches() || grants(entries_of(reads_), each.kind, *each.type, false)) {
            continue;
        }
        const access_entry unfiltered{each.type, each.kind};
        append_entries(reads_, {&unfiltered, 1});
    }
}

TESSERA_DETAIL_COLD_BODY void computed_node::add_reads(slice<const term_entry> terms) {
    for (const term_entry& each : terms) {
        const access_entry read{each.type};
        if (each.kind == role::data || each.kind == role::optional || each.reads_far_value()) {
            add_reads({&read, 1});
        }
    }
}

TESSERA_DETAIL_BODY void computed_node::depend_on(computed_node& other, dependency how) {
    if (&other.state() != &state()) { refuse_other_world(); }
    if (how != dependency::capture) { depth_ = larger(depth_, deeper(other.depth_)); }
    upstream_.push_back({node_ref{&other}, other.version_, how});
    if (how == dependency::capture) { return; }
    add_reads(entries_of(other.reads_));
    refresh_bits(reads_) |= refresh_bits(other.reads_);
}

TESSERA_DETAIL_BODY node_walk computed_node::new_walk() noexcept {
    return {commons_.rounds.fetch_add(1, std::memory_order_relaxed) + 1};
}

/// The innermost refresh on this thread, if it is of this node's world. One of another world may be
/// waiting for a job system, and have nothing to do with the code that runs now.
TESSERA_DETAIL_BODY const refresh_frame* computed_node::own_refresh() const noexcept {
    const refresh_frame* const frame = current_refresh;
    return frame != nullptr && frame->node->link_.unchecked() == link_.unchecked() ? frame
                                                                                   : nullptr;
}

/// Whether the node's function object holds the handle, or a pointer to it.
TESSERA_DETAIL_COLD_BODY bool computed_node::has_captured(const void* handle) const noexcept {
    for (std::size_t at = 0; at + sizeof handle <= function_bytes_.size(); at += sizeof handle) {
        const std::byte* const word = &function_bytes_[at];
        if (word == handle ||
            std::memcmp(word, static_cast<const void*>(&handle), sizeof handle) == 0) {
            return true;
        }
    }
    return false;
}

/// Whether a reader among parallel systems is one that the value is being kept for. A thread that
/// is in none of them runs the subtask of one, and there is no telling whose.
TESSERA_DETAIL_BODY bool computed_node::is_held_for(node_reader by) const noexcept {
    if (holds_ == 0) { return false; }
    const named_system* const system = access_to(*link_.unchecked());
    if (by.is_parameter || system == nullptr) { return true; }
    const scoped_lock lock{guard_};
    const node_hold* each = holders_;
    while (each != nullptr && each->system != system) { each = each->next; }
    return each != nullptr;
}

TESSERA_DETAIL_BODY void computed_node::refuse_if_frozen(const char* action) const {
    if (!state().is(lock_frozen)) { return; }
    const access_scope* const scope = access_to(state());
    fail({"system \"", scope != nullptr ? scope->system : "", "\" ", action,
          " a computed or group while other systems may be reading it"},
         "To read one, make it a parameter of the system or computed that needs it, and not a "
         "capture. To have it refreshed, call mark_dirty.");
}

TESSERA_DETAIL_BODY void computed_node::read_slowly(node_reader by) {
    if (const refresh_frame* const outer = own_refresh()) {
        return outer->node->read_upstream(*this, *outer);
    }
    if (current_refresh != nullptr && by.handle != nullptr &&
        current_refresh->node->has_captured(by.handle)) {
        refuse_other_world();
    }
    if (state().is(lock_frozen) && !is_held_for(by)) { refuse_if_frozen("read"); }
    if (holds_ == 0 && poll(new_walk())) { read_outermost(); }
}

TESSERA_DETAIL_BODY void computed_node::read_outermost() {
    world_state& data = state();
    const node_ref alive{this};
    if (data.locks == 0) { notify_noticed(); }
    update(new_walk());
    if (data.locks == 0) { notify_noticed(); }
    // The function may have changed the world while `settled` had to wait.
    if (link_.is_open() && data.unsettled) { settle(data); }
    if (owners_ == 1) {
        fail({"a computed or group was destroyed or assigned to in the middle of being read"},
             "Keep a copy of it for as long as the read takes.");
    }
}

/// This node's function reads another.
TESSERA_DETAIL_BODY void computed_node::read_upstream(computed_node& other,
                                                      const refresh_frame& frame) {
    upstream_node* each = upstream_.begin();
    for (; each != upstream_.end() && each->how != dependency::capture; ++each) {
        if (each->node.get() == &other) { return; }
    }
    other.refuse_if_frozen("reached, through a capture,");

    // The note on `other` saves a search of the captures, of which there may be thousands. Only an
    // incremental node has any from before this evaluation, and another may list one twice.
    bool is_known = other.captured_at_ == evaluated_at_;
    for (; incremental_ && !is_known && each != upstream_.end(); ++each) {
        is_known = each->node.get() == &other;
    }
    const node_ref alive{&other};
    const bool had_missed = std::exchange(missed_capture_, true); // the function may catch
    if (frame.room.is_spent()) [[unlikely]] {
        run_on_new_stack([&] {
            const refresh_frame moved{this, frame.walk, stack_room{stack_room::on_new_thread}};
            current_refresh = &moved;
            const scope_guard leave{[] { current_refresh = nullptr; }};
            other.refresh(upstream_of(frame.walk));
        });
    } else {
        other.refresh(upstream_of(frame.walk));
    }
    if (!is_known) { depend_on(other, dependency::capture); }
    other.captured_at_ = evaluated_at_;
    missed_capture_ = had_missed;
}

TESSERA_DETAIL_BODY void computed_node::hold(node_hold* listed) {
    if (!state().is(lock_frozen)) {
        read();
    } else if (own_refresh() == nullptr) {
        const node_walk walk = new_walk();
        update_upstream_first(walk);
        const scoped_lock lock{guard_};
        refresh(walk);
        if (listed != nullptr) {
            listed->system = current_system;
            listed->link = &holders_;
            listed->next = std::exchange(holders_, listed);
            if (listed->next != nullptr) { listed->next->link = &listed->next; }
        }
        ++holds_;
        return;
    }
    ++holds_;
}

TESSERA_DETAIL_BODY void computed_node::release(node_hold* listed) noexcept {
    if (listed != nullptr && listed->system != nullptr) {
        const scoped_lock lock{guard_};
        *listed->link = listed->next;
        if (listed->next != nullptr) { listed->next->link = listed->link; }
        listed->system = nullptr;
    }
    --holds_;
}

TESSERA_DETAIL_BODY bool computed_node::is_dirty(node_reader by) {
    if (state().is(lock_frozen) && (is_held_for(by) || (holds_ != 0 && own_refresh() != nullptr))) {
        return false;
    }
    refuse_if_frozen("looked at");
    const bool dirty = poll(new_walk());
    if (dirty && state().locks == 0 && own_refresh() == nullptr) {
        const node_ref alive{this};
        notify_noticed();
    }
    return dirty;
}

TESSERA_DETAIL_BODY void computed_node::mark_dirty() {
    if (!link_.is_open()) { return; }
    if (state().is(lock_frozen)) {
        subscribe_to_settled();
        const scoped_lock lock{commons_.guard};
        marked_in_frame_ = true; // parallel readers go on sharing the value they have
        return;
    }
    outdated_ = true;
    settle(state());
}

TESSERA_DETAIL_BODY void computed_node::force_refresh() {
    refuse_if_frozen("forced the refresh of");
    if (holds_ != 0) {
        fail({"force_refresh was called on a computed or group that is being read"},
             "Call mark_dirty, or wait until the loop or the refresh has ended.");
    }
    const node_ref alive{this};
    world_state& data = state();
    outdated_ = true;
    dirty_ = true; // no change was waiting, so `on_dirty` has nothing to tell
    read();
    settle(data);
}

TESSERA_DETAIL_COLD_BODY void computed_node::set_eager(bool eager) {
    listen();
    eager_ = eager;
    const node_ref alive{this};
    if (eager) { read(); }
}

TESSERA_DETAIL_BODY void computed_node::note_dirty() noexcept {
    owes_dirty_ = owes_dirty_ || !dirty_;
    dirty_ = true;
}

TESSERA_DETAIL_BODY void computed_node::look_at_inputs() {
    if (!state().is(lock_frozen) && std::exchange(marked_in_frame_, false)) { outdated_ = true; }
    outdated_ = outdated_ || missed_capture_ || inputs_.has_changed();
    stale_ = stale_ || outdated_ || rows_changed();
}

/// Whether a change is waiting. It evaluates nothing.
TESSERA_DETAIL_BODY bool computed_node::poll(node_walk walk) {
    if (!dirty_ && !refreshing_ && std::exchange(polled_, walk.round) != walk.round) {
        look_at_inputs();
        bool found = stale_;
        for (const upstream_node& each : upstream_) {
            found =
                found || each.node->version_ != each.version || each.node->poll(upstream_of(walk));
        }
        if (found) { note_dirty(); }
    }
    noticed_ = noticed_ || dirty_;
    return dirty_;
}

/// Among parallel systems, brings the nodes upstream up to date before this one's lock is taken, so
/// that a thread never holds the locks of a whole chain.
TESSERA_DETAIL_BODY void computed_node::update_upstream_first(node_walk walk) {
    {
        const scoped_lock lock{guard_};
        if (holds_ != 0 || updated_ >= walk.round) { return; }
    }
    for (const upstream_node& each : upstream_) {
        if (each.how != dependency::capture) { each.node->update(upstream_of(walk)); }
    }
}

/// Returns the version, as it is under the lock.
TESSERA_DETAIL_BODY std::uint64_t computed_node::update(node_walk walk) {
    if (!state().is(lock_frozen)) {
        refresh(walk);
        return version_;
    }
    update_upstream_first(walk);
    const scoped_lock lock{guard_};
    refresh(walk);
    return version_;
}

TESSERA_DETAIL_BODY void computed_node::refresh(node_walk walk) {
    if (refreshing_) { refuse_own_input(); }
    if (holds_ != 0 || updated_ >= walk.round) { return; }
    refreshing_ = true;
    const scope_guard done{[this] { refreshing_ = false; }};
    look_at_inputs();
    refresh_upstream(walk);
    if (stale_) { evaluate(walk); }
    dirty_ = false;
    noticed_ = true;
    updated_ = walk.round;
    polled_ = 0;
}

TESSERA_DETAIL_BODY void computed_node::refresh_upstream(node_walk walk) {
    for (upstream_node& each : upstream_) {
        if (each.how == dependency::capture) {
            refuse_if_frozen("reached, through a capture,");
            if (stale_ && !incremental_) { continue; }
        }
        const std::uint64_t found = each.node->update(upstream_of(walk));
        if (std::exchange(each.version, found) == found) { continue; }
        stale_ = true;
        outdated_ = outdated_ || each.how != dependency::parent;
    }
}

/// From here until the function has returned, the node counts as having failed.
TESSERA_DETAIL_BODY refresh_request computed_node::begin_evaluation() {
    if (!incremental_) {
        upstream_.erase_if([](auto& each) { return each.how == dependency::capture; });
    }
    missed_capture_ = false;
    const refresh_request request{state().clock.tick(), std::exchange(outdated_, false),
                                  std::exchange(failed_, true)};
    evaluated_at_ = request.now;
    inputs_.mark_seen(request.now, request.everything);
    return request;
}

TESSERA_DETAIL_BODY void computed_node::evaluate(node_walk walk) {
    world_state& data = state();
    note_dirty();
    const bool frozen = data.is(lock_frozen);
    const refresh_frame* const outer = current_refresh;
    const refresh_frame frame{this, walk,
                              outer != nullptr ? outer->room : stack_room{stack_room::on_caller}};
    frozen ? board_.begin(place_) : static_cast<void>(++data.deferred_notify_depth);
    current_refresh = &frame;
    const scope_guard leave{[this, &data, outer, frozen] {
        outdated_ = outdated_ || failed_;
        current_refresh = outer;
        frozen ? board_.end(place_) : static_cast<void>(--data.deferred_notify_depth);
    }};

    const refresh_request request = begin_evaluation();
    const std::int64_t started = data.inspection.now();
    const bool differs = recompute(request);
    last_cost_ = data.inspection.now() - started;
    ++evaluations_;
    stale_ = failed_ = false;
    if (differs || request.failed || version_ == 0) {
        ++version_;
        owes_changed_ = true;
    }
}

} // namespace tessera::detail
