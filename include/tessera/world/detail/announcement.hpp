// One round of calls to observers.
#pragma once

#include <tessera/world/detail/world_state.hpp>

namespace tessera::detail {

/// All its batches are fixed before the first call, and the calls go in the order of subscription.
/// So an observer that does nothing changes nothing in what the others hear, or when.
class announcement : pinned {
public:
    announcement(world_state& state, announcement_memory& memory) noexcept
        : observing_{state, lock_observing}, state_{state}, entities_{memory.entities},
          calls_{memory.calls}, number_{++state.observers.announcement_count} {}
    ~announcement() {
        for (const planned_call& each : calls_) { each.to->list->unpin(); }
        calls_.clear();
        entities_.clear();
    }

    void add_arrivals(const channel& from, event which) {
        if (from.arrivals[which].empty()) { return; }
        const std::size_t first = entities_.size();
        entities_.append(from.arrivals[which].view());
        add_calls(from.observers[which], first, which);
    }

    /// Adds the removal of a component from the entities that `choose` appends to a buffer. It does
    /// nothing if nobody listens, or if the component has been added already.
    template <class Choose>
    void add_removal(component_id id, std::size_t rank, Choose choose) {
        if ((state_.components[id].observed & removal_observed) == 0) { return; }
        channel* const heard = state_.observers.heard(id, event_removing);
        if (heard == nullptr) { return state_.observers.update_attention(id); }
        if (std::exchange(heard->last_announcement, number_) == number_) { return; }
        const std::size_t first = entities_.size();
        choose(entities_);
        add_calls(heard->observers[event_removing], first, rank);
    }

    /// Makes the calls that are left, each followed by `after` unless that is null.
    void deliver(void (*after)(world_state&)) {
        if (next_ == 0) {
            calls_.sort([](const planned_call& a, const planned_call& b) {
                return a.rank != b.rank ? a.rank < b.rank : a.to->serial < b.to->serial;
            });
        }
        while (!is_delivered()) {
            const planned_call& each = calls_[next_++];
            if (each.to->handle == nullptr) { continue; }
            scope_guard threw{[&] { state_.observers.vetoed = each.to->can_veto; }};
            each.to->call(*each.to, entities_.view().subspan(each.first, each.count));
            threw.dismiss();
            if (after != nullptr) { after(state_); }
        }
    }

    /// The same for a change that cannot be called off, which one observer's exception must not
    /// hide from the rest. The first exception is passed on.
    void deliver_to_all(void (*after)(world_state&)) {
        with_recovery([&] { deliver(after); },
                      [&] {
#if defined(__cpp_exceptions)
                          while (!is_delivered()) {
                              try {
                                  deliver(after);
                              } catch (...) { continue; } // only one exception can reach the caller
                          }
#endif
                      });
    }

private:
    [[nodiscard]] bool is_delivered() const noexcept { return next_ == calls_.size(); }

    void add_calls(const listener_list& observers, std::size_t first, std::size_t rank) {
        for (listener* at = observers.first(); at != nullptr; at = at->next) {
            auto* const each = static_cast<observer*>(at);
            const std::size_t own_first = first + each->missed;
            if (own_first >= entities_.size()) { continue; }
            calls_.push_back({each, own_first, entities_.size() - own_first, rank});
            each->list->pin();
        }
    }

    scoped_world_lock observing_;
    world_state& state_;
    buffer<entity>& entities_;
    buffer<planned_call>& calls_;
    std::uint64_t number_;
    std::size_t next_ = 0;
};

} // namespace tessera::detail
