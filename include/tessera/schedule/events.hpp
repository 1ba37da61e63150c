// Typed messages between systems.
#pragma once

#include <tessera/query/access_set.hpp>
#include <tessera/world/world.hpp>

#include <vector>

namespace tessera {
namespace detail {

/// The events of one type that some reader has yet to see. Readers touch only their own positions.
template <class Event>
class event_queue : pinned {
public:
    static_assert(!std::is_same_v<Event, bool> && std::is_move_constructible_v<Event>,
                  "tessera: an event is a movable type other than bool; wrap this one in a struct "
                  "or a std::unique_ptr");

    explicit event_queue(memory_resource& memory) noexcept
        : events_{&memory}, late_{&memory}, positions_{memory} {}

    /// The world's queue, which is made if need be.
    static event_queue& of(world_state& state) {
        return state.attachments.get<event_queue, Event>();
    }

    void attach(std::size_t& position) {
        position = events_.size();
        positions_.push_back(&position);
    }
    void detach(const std::size_t& position) noexcept {
        positions_.erase_if([&](const std::size_t* each) { return each == &position; });
    }

    [[nodiscard]] std::span<const Event> from(std::size_t position) const noexcept {
        return std::span{events_}.subspan(position);
    }

    /// Moves from `sent`.
    void append(std::span<Event> sent) {
        if (loans_ != 0) {
            for (Event& each : sent) { late_.push_back(std::move(each)); }
            return;
        }
        std::size_t seen_by_all = events_.size();
        for (const std::size_t* each : positions_) { seen_by_all = smaller(seen_by_all, *each); }
        if (seen_by_all * 2 >= events_.size()) { drop(seen_by_all); }
        if (positions_.empty()) { return; }
        for (Event& each : sent) { events_.push_back(std::move(each)); }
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
        for (std::size_t* each : positions_) { *each -= smaller(*each, count); }
    }

    std::pmr::vector<Event> events_;
    std::pmr::vector<Event> late_;
    buffer<std::size_t*> positions_;
    std::size_t loans_ = 0;
};

} // namespace detail

/// A system parameter that sends events to every `event_reader` of the world.
template <class Event>
class event_writer {
public:
    /// Borrows `outbox`, so that a test can call a system directly.
    explicit event_writer(std::pmr::vector<Event>& outbox) noexcept : outbox_{&outbox} {}

    /// Readers can see it once this system has ended.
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

/// Sends an event from outside a schedule, or from a system that has the whole world.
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
          outbox_{&detail::state_of(source).memory} {}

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
};

template <class Event>
struct system_parameter<event_reader<Event>> : private detail::pinned {
    using access = access_set<detail::reaching<detail::access_kind::events, const Event>>;

    explicit system_parameter(world& source)
        : link_{detail::state_of(source)},
          queue_{detail::event_queue<Event>::of(detail::state_of(source))},
          on_restore_{detail::state_of(source).restored.subscribe([this] {
              skip();
              queue_.drop_late();
          })} {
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
    subscription on_restore_; ///< not the queue's, which may outlive the binary that made it
};

} // namespace tessera
