// Where events wait for their readers.
#pragma once

#include <tessera/schedule/detail/event_readers.hpp>
#include <tessera/storage/detail/handles.hpp>
#include <tessera/world/world.hpp>

#include <vector>

namespace tessera::detail {

/// The events of one type that some reader has yet to see, or that one may yet be added for.
/// Readers touch only their own positions. It may outlive the binary that made it, so it subscribes
/// to nothing itself.
template <class Event>
class event_queue : pinned {
public:
    static_assert(!std::is_same_v<Event, bool> && std::is_move_constructible_v<Event>,
                  "tessera: an event is a movable type other than bool; wrap this one in a struct "
                  "or a std::unique_ptr");

    explicit event_queue(memory_resource& memory) noexcept
        : events_{&memory}, late_{&memory}, readers_{memory} {}

    /// The world's queue, which is made if need be.
    static event_queue& of(world_state& state) {
        auto& found = state.attachments.get<event_queue, Event>();
        found.state_ = &state;
        return found;
    }

    /// A new reader starts with the recent events that no other has passed, or where the one that
    /// it replaces has come to.
    void attach(reader_seat& seat) {
        update_offer();
        const reader_seat* const replaced = readers_.join(seat, *state_);
        seat.position = replaced != nullptr ? replaced->position : offered_;
    }
    void detach(const reader_seat& seat) noexcept {
        offered_ = larger(offered_, seat.position);
        readers_.leave(seat);
    }

    /// An event with a pending handle, and those behind it, stay hidden until commands have
    /// applied.
    [[nodiscard]] slice<const Event> from(std::size_t position) const noexcept {
        const std::size_t last = is_hiding() ? larger(hidden_, position) : events_.size();
        return {events_.data() + position, last - position};
    }
    [[nodiscard]] std::size_t size() const noexcept { return events_.size(); }

    /// Moves from `sent`. If memory runs out, it takes none.
    void append(slice<Event> sent) {
        if (loans_ != 0) { return move_all(sent, late_); }
        update_offer();
        std::size_t seen_by_all = offered_;
        for (reader_seat* each : readers_) {
            each->position +=
                each->excess(*state_, events_.size() - each->position, component_name<Event>());
            seen_by_all = smaller(seen_by_all, each->position);
        }
        if (seen_by_all * 2 >= events_.size()) { drop(seen_by_all); }

        const std::size_t first = events_.size();
        move_all(sent, events_);
        if constexpr (has_handles<Event>) {
            const std::size_t pending = next_pending(first);
            if (resolved_ == first) { resolved_ = pending; }
            if (pending != events_.size() && state_->is(lock_frozen) && !is_hiding()) {
                hidden_ = pending;
                hidden_until_ = state_->progress.stages + 1;
            }
        }
    }

    /// While the result lives, pending handles in events become real as their commands apply.
    subscription follow_commands() {
        if constexpr (has_handles<Event>) {
            return state_->resolved.subscribe([this](reference_visitor resolve) {
                for (Event& each : slice<Event>{events_}.subspan(resolved_)) {
                    for_each_handle(each, resolve);
                }
                for (Event& each : slice<Event>{late_}) { for_each_handle(each, resolve); }
                resolved_ = next_pending(resolved_);
            });
        } else {
            return {};
        }
    }

    /// A system that has the whole world can send while it reads. Until each loan has ended, new
    /// events wait apart, so that the old ones stay where they are.
    void lend() noexcept { ++loans_; }
    void end_loan() {
        if (--loans_ != 0 || late_.empty()) { return; }
        const scope_guard done{[this] { drop_late(); }};
        append(late_);
    }
    void abandon_loan() noexcept {
        if (--loans_ == 0) { drop_late(); }
    }
    void drop_late() noexcept { late_.clear(); }

private:
    static void move_all(slice<Event> from, std::pmr::vector<Event>& to) {
        if (from.size() > to.capacity() - to.size()) {
            to.reserve(larger(to.size() + from.size(), to.size() * 2));
        }
        for (Event& each : from) { to.push_back(std::move(each)); }
    }

    [[nodiscard]] bool is_hiding() const noexcept {
        return state_->progress.stages < hidden_until_;
    }

    [[nodiscard]] std::size_t next_pending(std::size_t at) {
        while (at < events_.size() && !has_pending_handle(events_[at])) { ++at; }
        return at;
    }

    /// An event is on offer to new readers until one has passed it, two frames have ended, or the
    /// world is restored.
    void update_offer() noexcept {
        const std::uint64_t now = state_->progress.frames;
        const std::uint64_t frames = now - std::exchange(frames_, now);
        if (std::exchange(replacements_, state_->replacements) != state_->replacements ||
            frames > 1) {
            offered_ = recent_ = events_.size();
        } else if (frames == 1) {
            offered_ = larger(offered_, std::exchange(recent_, events_.size()));
        }
        for (const reader_seat* each : readers_) { offered_ = larger(offered_, each->position); }
    }

    void drop(std::size_t count) {
        const auto first_kept = events_.begin() + static_cast<std::ptrdiff_t>(count);
        if constexpr (std::is_move_assignable_v<Event>) {
            events_.erase(events_.begin(), first_kept);
        } else if (count == events_.size()) {
            events_.clear();
        } else {
            std::pmr::vector<Event>(std::move_iterator{first_kept},
                                    std::move_iterator{events_.end()}, events_.get_allocator())
                .swap(events_);
        }
        for (reader_seat* each : readers_) { each->position -= count; }
        for (std::size_t* each : {&offered_, &recent_, &resolved_, &hidden_}) {
            *each -= smaller(*each, count);
        }
    }

    world_state* state_ = nullptr;
    std::pmr::vector<Event> events_;
    std::pmr::vector<Event> late_;
    reader_list readers_;
    std::size_t loans_ = 0;
    std::size_t offered_ = 0;  ///< where a new reader starts
    std::size_t recent_ = 0;   ///< the first event that was sent after `frames_` frames had ended
    std::size_t resolved_ = 0; ///< no event before it has a pending handle
    std::size_t hidden_ = 0;   ///< the first event that is hidden, until `hidden_until_` stages end
    std::uint64_t hidden_until_ = 0;
    std::uint64_t frames_ = 0;
    std::uint64_t replacements_ = 0;
};

} // namespace tessera::detail
