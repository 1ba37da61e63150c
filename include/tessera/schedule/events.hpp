// Typed messages between systems.
#pragma once

#include <tessera/query/access_set.hpp>
#include <tessera/schedule/detail/event_queue.hpp>
#include <tessera/world/world.hpp>

#include <vector>

namespace tessera {

/// A system parameter that sends events to every `event_reader` of the world.
template <class Event>
class event_writer {
public:
    /// Borrows `outbox`, so that a test can call a system directly.
    explicit event_writer(std::pmr::vector<Event>& outbox) noexcept : outbox_{&outbox} {}

    /// Readers can see it once this system has ended or, if its `references` trait shows a pending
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
    [[nodiscard]] const Event* end() const noexcept { return begin() + size(); }
    [[nodiscard]] std::size_t size() const noexcept { return events_.size(); }
    [[nodiscard]] bool empty() const noexcept { return events_.empty(); }

private:
    std::span<const Event> events_;
};

/// Sends an event from outside a schedule, or from a system that has the whole world. It also
/// reaches readers that are added before the next frame.
template <class Event>
void send_event(world& target, Event event) {
    detail::require_unfrozen(detail::state_of(target), "called send_event");
    detail::event_queue<Event>::of(detail::state_of(target)).append({detail::address_of(event), 1});
}

template <class Event>
struct system_parameter<event_writer<Event>> {
    using access = access_set<detail::reaching<detail::access_kind::events, Event>>;
    static constexpr bool splittable = true;

    explicit system_parameter(world& source)
        : link_{detail::state_of(source)},
          queue_{detail::event_queue<Event>::of(detail::state_of(source))},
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
    detail::event_queue<Event>& queue_;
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
              position_ = queue_.size();
              shown_ = 0;
              queue_.drop_late();
          })},
          on_resolved_{queue_.follow_commands()} {
        queue_.attach(position_);
    }
    ~system_parameter() {
        discard();
        queue_.detach(position_);
    }

    [[nodiscard]] event_reader<Event> get() noexcept {
        if (!link_.unchecked()->is(detail::lock_frozen) && !std::exchange(has_loan_, true)) {
            queue_.lend();
        }
        const std::span<const Event> waiting = queue_.from(position_);
        shown_ = waiting.size();
        return event_reader<Event>{waiting};
    }
    /// What the same system has sent since `get` is left for its next run.
    void finish() {
        position_ += std::exchange(shown_, 0);
        if (std::exchange(has_loan_, false)) { queue_.end_loan(); }
    }
    void skip() noexcept {
        position_ += queue_.from(position_).size();
        shown_ = 0;
    }
    void discard() noexcept {
        if (std::exchange(has_loan_, false)) { queue_.abandon_loan(); }
    }

private:
    detail::world_link link_;
    detail::event_queue<Event>& queue_;
    std::size_t position_ = 0;
    std::size_t shown_ = 0;
    bool has_loan_ = false;
    subscription on_restore_;
    subscription on_resolved_;
};

} // namespace tessera
