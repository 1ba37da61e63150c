// Typed messages between systems.
#pragma once

#include <tessera/command/commands.hpp>
#include <tessera/query/access_set.hpp>
#include <tessera/schedule/detail/event_queue.hpp>
#include <tessera/schedule/detail/kept_queue.hpp>

#include <vector>

namespace tessera {

namespace detail {

template <class Event>
using queue_for = std::conditional_t<kept_event<Event>, kept_queue<Event>, event_queue<Event>>;

/// What `commands::send` records.
template <class Event>
struct send_command {
    static constexpr action does = action::other;
    using payload = boxed<Event>;

    static bool apply(world_state& state, pending_entities& pending, entity /*target*/,
                      void* from) {
        Event& event = static_cast<payload*>(from)->value;
        for_each_handle(event, [&](entity& handle) { handle = pending.real(handle); });
        queue_for<Event>::of(state).append({address_of(event), 1});
        return true;
    }
};

} // namespace detail

/// A system parameter that sends events to every `event_reader` of the world.
template <class Event>
class event_writer {
public:
    /// Borrows `outbox`, so that a test can call a system directly.
    explicit event_writer(std::pmr::vector<Event>& outbox) noexcept : outbox_{&outbox} {}

    /// Readers can see it once this system has ended or, if it holds a pending
    /// entity, once commands have applied and the handle has been made real.
    void send(Event event) const { outbox_->push_back(std::move(event)); }

private:
    std::pmr::vector<Event>* outbox_;
};

/// A system parameter: the events sent since the system last had its turn, in order.
template <class Event>
class event_reader {
public:
    /// Borrows `events`, so that a test can call a system directly.
    explicit event_reader(std::span<const Event> events) noexcept : events_{events} {}

    /// A contiguous range, valid until the system returns.
    [[nodiscard]] const Event* begin() const noexcept { return events_.data(); }
    /// Just past the last event.
    [[nodiscard]] const Event* end() const noexcept { return begin() + size(); }
    /// How many events this run of the system is given.
    [[nodiscard]] std::size_t size() const noexcept { return events_.size(); }
    /// Whether there is no event to read.
    [[nodiscard]] bool empty() const noexcept { return events_.empty(); }

private:
    std::span<const Event> events_;
};

/// Sends an event from outside a schedule, or from a system that has the whole world. It also
/// reaches readers that are added before the next frame.
template <class Event>
void send_event(world& target, Event event) {
    detail::require_unfrozen(detail::state_of(target), "called send_event");
    detail::queue_for<Event>::of(detail::state_of(target)).append({detail::address_of(event), 1});
}

template <class Event>
struct system_parameter<event_writer<Event>> {
    using access = access_set<detail::reaching<detail::access_kind::events, Event>>;
    static constexpr bool splittable = true;

    explicit system_parameter(world& source)
        : link_{detail::state_of(source)},
          queue_{detail::queue_for<Event>::of(detail::state_of(source))},
          outbox_{&detail::state_of(source).memory}, on_resolved_{queue_.follow_commands()} {}

    [[nodiscard]] event_writer<Event> get() noexcept { return event_writer<Event>{outbox_}; }

    void merge(system_parameter& later) {
        for (Event& each : later.outbox_) { outbox_.push_back(std::move(each)); }
        later.discard();
    }
    void finish() {
        queue_.append(outbox_);
        discard();
    }
    void discard() noexcept { outbox_.clear(); }

private:
    detail::world_link link_;
    detail::queue_for<Event>& queue_;
    std::pmr::vector<Event> outbox_;
    subscription on_resolved_;
};

template <class Event>
struct system_parameter<event_reader<Event>> : private detail::pinned {
    using access = access_set<detail::reaching<detail::access_kind::events, const Event>>;

    explicit system_parameter(world& source)
        : link_{detail::state_of(source)},
          queue_{detail::event_queue<Event>::of(detail::state_of(source))},
          on_restore_{detail::state_of(source).restored.subscribe([this] {
              warn_of_loss(has_warned_of_restore_, " because the world was restored or loaded");
              seat_.position = queue_.size();
              shown_ = 0;
              queue_.drop_late();
          })},
          on_resolved_{queue_.follow_commands()} {
        queue_.attach(seat_);
    }
    ~system_parameter() {
        discard();
        queue_.detach(seat_);
    }

    [[nodiscard]] event_reader<Event> get() noexcept {
        if (!link_.unchecked()->is(detail::lock_frozen) && !std::exchange(has_loan_, true)) {
            queue_.lend();
        }
        seat_.last_turn = link_.unchecked()->progress.frames;
        const detail::slice<const Event> waiting = queue_.from(seat_.position);
        shown_ = waiting.size();
        return event_reader<Event>{std::span<const Event>(waiting.data(), shown_)};
    }
    /// What the same system has sent since `get` is left for its next run.
    void finish() {
        seat_.position += std::exchange(shown_, 0);
        if (std::exchange(has_loan_, false)) { queue_.end_loan(); }
    }
    void skip() noexcept {
        warn_of_loss(has_warned_of_skip_, " because it was off or a condition was false");
        seat_.last_turn = link_.unchecked()->progress.frames;
        seat_.position += queue_.from(seat_.position).size();
        shown_ = 0;
    }
    void discard() noexcept {
        if (std::exchange(has_loan_, false)) { queue_.abandon_loan(); }
    }

private:
    void warn_of_loss(bool& has_warned, const char* reason) const noexcept {
        if (queue_.from(seat_.position).size() <= shown_ || std::exchange(has_warned, true)) {
            return;
        }
        link_.unchecked()->warnings.warn(
            {"system \"", seat_.origin.system, "\" lost events of type ",
             detail::component_name<Event>(), ", which were dropped unread", reason},
            "If they should wait for it, specialise tessera::event_traits with kept = true.");
    }

    detail::world_link link_;
    detail::event_queue<Event>& queue_;
    detail::reader_seat seat_;
    std::size_t shown_ = 0;
    bool has_loan_ = false;
    bool has_warned_of_skip_ = false;
    bool has_warned_of_restore_ = false;
    subscription on_restore_;
    subscription on_resolved_;
};

/// It reads copies, since its system may send events, or replace the world that holds them.
template <detail::kept_event Event>
struct system_parameter<event_reader<Event>> : private detail::pinned {
    using access = access_set<detail::reaching<detail::access_kind::events, const Event>>;

    explicit system_parameter(world& source)
        : link_{detail::state_of(source)},
          queue_{detail::kept_queue<Event>::of(detail::state_of(source))},
          shown_{&detail::state_of(source).memory}, on_resolved_{queue_.follow_commands()} {
        queue_.attach(seat_);
    }
    ~system_parameter() { queue_.detach(seat_); }

    [[nodiscard]] event_reader<Event> get() {
        seat_.last_turn = state().progress.frames;
        replacements_ = state().replacements;
        shown_.clear();
        queue_.read(seat_, shown_);
        return event_reader<Event>{shown_};
    }
    void finish() {
        if (replacements_ == state().replacements) { queue_.advance(seat_, shown_.size()); }
        shown_.clear();
    }
    void skip() noexcept { seat_.last_turn = state().progress.frames; }

private:
    [[nodiscard]] const detail::world_state& state() const noexcept { return *link_.unchecked(); }

    detail::world_link link_;
    detail::kept_queue<Event>& queue_;
    detail::reader_seat seat_;
    std::pmr::vector<Event> shown_;
    std::uint64_t replacements_ = 0; ///< when `shown_` was filled
    subscription on_resolved_;
};

} // namespace tessera
