// Tells subscribers who has joined and left a group.
#pragma once

#include <tessera/computed/detail/entity_roll.hpp>
#include <tessera/computed/detail/node.hpp>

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
    [[nodiscard]] bool is_leaving(entity handle) const noexcept;

    /// A refresh has found that these may have joined or left.
    void suspect(entity_span entities) {
        suspects_.append(entities);
        owed_ = true;
    }
    /// After a refresh that could not say who left.
    void suspect_all();

    [[nodiscard]] bool is_owed() const noexcept { return owed_; }
    /// The world has no barrier up.
    void deliver();

private:
    using batch_signal = signal<entity_span>;

    static bool by_index(entity a, entity b) noexcept {
        return a.index() != b.index() ? a.index() < b.index() : a.generation() < b.generation();
    }

    void publish(kind which, entity_span entities) {
        if (!entities.empty()) { signals_[which].publish(entities); }
    }

    /// A lazy group may not refresh until long after a member has lost its components.
    void hook_removals();

    void announce_early(entity_span doomed);

    void announce_leaving(entity_span batch);

    /// A restore takes components away, and entities, with no warning.
    [[nodiscard]] bool is_readable(entity member) const noexcept;

    void deliver_leavers();

    void deliver_joiners();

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

#if !defined(TESSERA_COMPILED)
#include <tessera/computed/detail/group_events.ipp>
#endif
