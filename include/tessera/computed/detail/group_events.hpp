// Tells subscribers who has joined and left a group.
#pragma once

#include <tessera/base/detail/entity_set.hpp>
#include <tessera/computed/detail/node.hpp>

namespace tessera::detail {

/// It remembers who the subscribers take to be members, and reports only how that differs from the
/// group. So each entity is added, removing and removed in turn, however late it is told.
class group_events : pinned {
public:
    enum kind : std::uint8_t { added, removing, removed };

    group_events(computed_node& owner, const query_core& matches, const entity_set& members);

    template <class Observer>
    subscription subscribe(kind which, Observer callback) {
        if (which == removing && hooks_.empty()) { hook_removals(); }
        auto call = taking_batches(std::move(callback));
        return observers_[which].append(
            *make<observer_of<decltype(call)>>(state_.memory, std::move(call)));
    }

    [[nodiscard]] bool has_subscribers() const noexcept {
        return !observers_[added].empty() || !observers_[removing].empty() ||
               !observers_[removed].empty();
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
    /// Call it only while the world has no lock on.
    void deliver();

private:
    void publish(kind which, entity_span entities);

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
    const entity_set& members_;
    entity_set told_;
    buffer<entity> suspects_;
    buffer<entity> gone_; ///< have had `removing`, and are owed `removed`
    buffer<entity> batch_;
    entity_span leaving_;
    object_buffer<subscription> hooks_;
    listener_list observers_[3];
    bool owed_ = false;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/computed/detail/group_events.ipp>
#endif
