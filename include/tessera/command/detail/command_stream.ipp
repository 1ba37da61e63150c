// The bodies of command_stream.hpp.
#pragma once

#include <tessera/command/detail/command_stream.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY command_stream::command_stream(command_stream&& other) noexcept
    : link_{std::move(other.link_)}, commands_{std::move(other.commands_)},
      next_{std::exchange(other.next_, 0)}, stale_end_{std::exchange(other.stale_end_, 0)},
      payloads_{std::move(other.payloads_)}, lenders_{std::move(other.lenders_)},
      is_lent_{std::exchange(other.is_lent_, false)}, pieces_{std::move(other.pieces_)},
      whole_{other.whole_}, pending_{std::move(other.pending_)},
      applied_{std::move(other.applied_)}, changes_{std::move(other.changes_)} {
    require_idle(other.applying_, "a tessera::commands", "moved");
}

TESSERA_DETAIL_BODY void command_stream::add_by_id(entity target,
                                                   std::span<const component_value> values) {
    using kind = erased_command<action::add>;
    const std::size_t before = commands_.size();
    scope_guard undo{[&] { truncate(before); }};
    for (std::size_t i = 0; i < values.size(); ++i) {
        checked_type(state(), values[i]);
        for (const component_value earlier : values.first(i)) {
            if (earlier.id == values[i].id) { refuse_repeat(state(), earlier.id); }
        }
    }
    for (const component_value each : values) {
        const component_type& type = *state().components[each.id].type;
        auto* const payload = ::new (prepare<kind::payload>()) kind::payload{type};
        void* const value = payloads_.allocate(larger(type.size, 1U), type.alignment);
        move_value(type, value, each.value);
        payload->value = value;
        push(kind::kind, target, payload);
    }
    undo.dismiss();
}

TESSERA_DETAIL_BODY void command_stream::remove_by_id(entity target, id_span ids) {
    using kind = erased_command<action::remove>;
    require_distinct(state(), ids);
    const std::size_t before = commands_.size();
    scope_guard undo{[&] { truncate(before); }};
    for (const component_id id : ids) {
        push(kind::kind, target,
             ::new (prepare<kind::payload>()) kind::payload{*state().components[id].type});
    }
    undo.dismiss();
}

TESSERA_DETAIL_BODY void command_stream::take_from(command_stream& other) {
    if (other.commands_.empty()) { return; }
    commands_.make_room(other.commands_.size());
    lenders_.make_room(1);
    pending_.take_from(other.pending_);
    if (!std::exchange(other.is_lent_, true)) { lenders_.push_back(&other); }
    commands_.append(other.commands_.view());
    other.commands_.clear();
}

TESSERA_DETAIL_BODY slice<command_stream* const> command_stream::make_pieces(std::uint32_t count) {
    while (pieces_.size() < count) {
        pieces_.make_room(1);
        pieces_.push_back(make<command_stream>(pieces_.memory(), state()));
    }
    for (command_stream* each : pieces_) { each->whole_ = this; }
    return pieces_.view().first(count);
}

TESSERA_DETAIL_BODY std::size_t command_stream::apply() {
    world_state& data = state();
    if (applying_ != 0 || size() == 0) { return 0; }
    require_unlocked(data, "applied commands");
    std::size_t skipped = 0;
    {
        const scoped_count applying{applying_};
        const scoped_count deferred{data.deferred_notify_depth};
        const scope_guard done{[this] { pending_.disown_real(false); }};
        while (next_ < commands_.size()) { skipped += apply_until_replaced(data); }
    }
    std::swap(applied_, pending_);
    clear();
    applied_.publish(data);
    settle(data);
    return skipped;
}

TESSERA_DETAIL_BODY entity command_stream::resolve(entity handle) const {
    if (!is_pending(handle)) { return handle; }
    const entity* found = applied_.find(handle);
    if (found == nullptr) { found = pending_.find(handle); }
    if (found == nullptr || !*found) {
        fail({"resolve was given a pending entity that the last apply did not create"},
             "Call it on the commands that made the entity, after apply and before the next "
             "one.");
    }
    return *found;
}

TESSERA_DETAIL_BODY void command_stream::clear() noexcept {
    truncate(next_);
    if (applying_ != 0) { return; } // the command that is running needs its memory
    commands_.clear();
    next_ = 0;
    stale_end_ = 0;
    next_run_ = 0;
    pending_.clear();
    if (is_lent_) { return; }
    payloads_.rewind();
    for (; !lenders_.empty(); lenders_.pop_back()) {
        lenders_.back()->is_lent_ = false;
        lenders_.back()->clear();
    }
}

TESSERA_DETAIL_BODY void command_stream::check_pending(entity target) const {
    const command_stream* maker = this;
    while (maker != nullptr && maker->pending_.find(target) == nullptr) { maker = maker->whole_; }
    if (maker == nullptr) {
        fail({"a command names a pending entity from other commands, or from before the last "
              "apply"},
             "Use the commands that created it, or call resolve on those after apply.");
    }
}

TESSERA_DETAIL_BODY std::size_t command_stream::apply_until_replaced(world_state& data) {
    const std::uint64_t replacements = data.replacements;
    const std::uint64_t loads = data.loads;
    const bool is_stale = next_ < stale_end_;
    const std::size_t end = is_stale ? smaller(stale_end_, commands_.size()) : commands_.size();
    std::size_t recorded = 0; // before the command that is running
    const scope_guard done{[&] {
        if (data.replacements != replacements) { pending_.forget_created(); }
        if (data.loads != loads) { stale_end_ = recorded; }
    }};
    pending_.disown_real(is_stale);
    std::size_t skipped = 0;
    std::size_t prefetched = 0;
    while (next_ < smaller(end, commands_.size()) && data.replacements == replacements) {
        recorded = commands_.size();
        prefetch_ahead(data, commands_.view().subspan(next_));
        if (commands_[next_].kind->destroys && next_ >= prefetched) {
            prefetched = next_ + prefetch_destructions(data, commands_.view().subspan(next_));
        }
        skipped += apply_next(data, !is_stale);
        if (data.observers.has_waiting) { settle_now(data); }
    }
    return skipped;
}

TESSERA_DETAIL_BODY bool command_stream::apply_run(world_state& data) {
    const std::size_t first = next_++;
    const command_kind& kind = *commands_[first].kind;
    const scope_guard done{[&] {
        for (std::size_t i = first; kind.dispose != nullptr && i < next_; ++i) {
            dispose(commands_[i]);
        }
    }};
    const slice<const command> rest = commands_.view().subspan(first);
    const std::size_t moved = move_together(data, rest);
    next_ = first + (moved != 0 ? moved : move_by_archetype(data, pending_, rest));
    constexpr std::size_t untried = 8;
    if (next_ == first) { next_run_ = first + untried; }
    return next_ != first;
}

TESSERA_DETAIL_BODY std::size_t command_stream::apply_group(world_state& data, std::size_t count) {
    const std::size_t first = std::exchange(next_, next_ + count);
    const scope_guard done{[&] {
        for (const command& each : commands_.view().subspan(first, count)) { dispose(each); }
    }};
    return apply_folded(data, pending_, commands_.view().subspan(first, count), changes_) ? 0
                                                                                          : count;
}

} // namespace tessera::detail
