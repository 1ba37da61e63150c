// Tells subscribers who has joined and left a group.
#pragma once

#include <tessera/computed/detail/entity_roll.hpp>
#include <tessera/computed/detail/node.hpp>

#include <algorithm>

namespace tessera::detail {

/// It remembers who the subscribers take to be members, and reports only how that differs from the
/// group. So each entity is added, removing and removed in turn, however late it is told.
class group_events : pinned {
public:
    enum kind : std::uint8_t { added, removing, removed };

    group_events(computed_node& owner, const query_core& matches, const entity_roll& members)
        : owner_{owner}, state_{matches.state()}, matches_{matches}, members_{members},
          told_{state_.memory}, suspects_{state_.memory}, gone_{state_.memory},
          batch_{state_.memory}, hooks_{&state_.memory},
          signals_{batch_signal{&state_.memory}, batch_signal{&state_.memory},
                   batch_signal{&state_.memory}} {
        members.for_each([this](entity each) { told_.insert(each); });
    }

    template <class Observer>
    subscription subscribe(kind which, Observer observer) {
        if (which == removing && hooks_.empty()) { hook_removals(); }
        batch_signal& listeners = signals_[which];
        if constexpr (std::is_invocable_v<Observer&, entity>) {
            return listeners.subscribe([&listeners,
                                        call = std::move(observer)](entity_span batch) mutable {
                for (auto at = batch.begin();
                     at != batch.end() && signal_access::is_current_subscribed(listeners); ++at) {
                    call(*at);
                }
            });
        } else {
            return listeners.subscribe(std::move(observer));
        }
    }

    [[nodiscard]] bool has_subscribers() const noexcept {
        return !signals_[added].empty() || !signals_[removing].empty() ||
               !signals_[removed].empty();
    }
    /// Whether subscribers are hearing right now that the entity is about to leave.
    [[nodiscard]] bool is_leaving(entity handle) const noexcept {
        return std::binary_search(leaving_.begin(), leaving_.end(), handle, by_index);
    }

    /// A refresh has found that these may have joined or left.
    void suspect(entity_span entities) {
        suspects_.append(entities);
        owed_ = true;
    }
    /// After a refresh that could not say who left.
    void suspect_all() {
        told_.for_each([this](entity each) { suspects_.push_back(each); });
    }

    [[nodiscard]] bool is_owed() const noexcept { return owed_; }
    /// The world has no barrier up.
    void deliver() {
        if (!std::exchange(owed_, false)) { return; }
        {
            // As for the world's observers, removals wait, so that all subscribers see the same.
            const scoped_world_lock observing{state_, lock_observing};
            scope_guard on_throw{[this] { owed_ = true; }};
            std::sort(suspects_.begin(), suspects_.end(), by_index);
            deliver_leavers();
            deliver_joiners();
            on_throw.dismiss();
        }
        settle(state_);
    }

private:
    using batch_signal = signal<entity_span>;

    static bool by_index(entity a, entity b) noexcept {
        return a.index() != b.index() ? a.index() < b.index() : a.generation() < b.generation();
    }

    void publish(kind which, entity_span entities) {
        if (!entities.empty()) { signals_[which].publish(entities); }
    }

    /// A lazy group may not refresh until long after a member has lost its components.
    void hook_removals() {
        const auto hook = [this](entity_span doomed) {
            if (!owner_.is_owned()) { return; }
            const node_ref alive{&owner_};
            announce_early(doomed);
        };
        scope_guard undo{[this] { hooks_.clear(); }};
        hooks_.push_back(state_.owner->on_destroy(hook));
        for (const component_id id : matches_.wanted().all) {
            hooks_.push_back(state_.owner->on_remove(id, hook));
        }
        undo.dismiss();
    }

    void announce_early(entity_span doomed) {
        lease<entity> batch{batch_};
        for (const entity each : doomed) {
            if (told_.contains(each)) { batch.push_back(each); }
        }
        std::sort(batch.begin(), batch.end(), by_index);
        suspects_.make_room(batch.size());
        gone_.append(batch.view());
        suspects_.append(batch.view()); // one may be back by the next refresh
        for (const entity each : batch) { told_.erase(each); }
        batch.erase_if([this](entity each) { return !is_readable(each); });
        announce_leaving(batch.view());
    }

    void announce_leaving(entity_span batch) {
        const scope_guard done{
            [this, outer = std::exchange(leaving_, batch)] { leaving_ = outer; }};
        publish(removing, batch);
    }

    /// A restore takes components away, and entities, with no warning.
    [[nodiscard]] bool is_readable(entity member) const noexcept {
        const location at = state_.locate(member);
        return at.home != nullptr &&
               std::ranges::all_of(matches_.wanted().all,
                                   [&](component_id id) { return at.find(id) != nullptr; });
    }

    void deliver_leavers() {
        lease<entity> batch{batch_};
        batch.make_room(suspects_.size() + gone_.size());
        gone_.make_room(suspects_.size());
        for (const entity each : suspects_) {
            if (members_.contains(each) || !told_.erase(each)) { continue; }
            gone_.push_back(each);
            if (is_readable(each)) { batch.push_back(each); }
        }
        announce_leaving(batch.view());
        batch.clear();
        batch.append(gone_.view());
        gone_.clear();
        std::sort(batch.begin(), batch.end(), by_index);
        publish(removed, batch.view());
    }

    void deliver_joiners() {
        lease<entity> batch{batch_};
        batch.make_room(suspects_.size());
        for (const entity each : suspects_) { told_.make_room(each); }
        suspects_.erase_if([&](entity each) {
            const bool is_member = members_.contains(each);
            if (is_member == told_.contains(each)) { return true; }
            // The world, or a subscriber's read, has moved on: the next refresh will decide.
            if (!is_member || matches_.find(each).home == nullptr) { return false; }
            told_.insert(each);
            batch.push_back(each);
            return true;
        });
        std::sort(batch.begin(), batch.end(), by_index);
        publish(added, batch.view());
    }

    computed_node& owner_;
    world_state& state_;
    const query_core& matches_;
    const entity_roll& members_;
    entity_roll told_;
    buffer<entity> suspects_;
    buffer<entity> gone_; ///< have had `removing`, and are owed `removed`
    buffer<entity> batch_;
    entity_span leaving_;
    std::pmr::vector<subscription> hooks_;
    batch_signal signals_[3];
    bool owed_ = false;
};

} // namespace tessera::detail
