// The part of the recorded world that some peers see: all of it, or the members of a group.
#pragma once

#include <tessera/replicate/detail/record_writer.hpp>
#include <tessera/replicate/detail/recorded_world.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/computed/entity_group.hpp>
#endif

#include <optional>

namespace tessera::detail::net {

/// Every peer sees the resources.
class audience : pinned {
public:
    /// A null group means every entity.
    audience(memory_resource& memory, recorded_world& record, const entity_group* group)
        : record_{record}, suspects_{memory}, members_{memory}, stays_{memory}, joins_{memory},
          leavers_{memory} {
        if (group == nullptr) { return; }
        const auto suspect = [this](entity_span changed) {
            for (const entity each : changed) { suspects_.insert(each); }
        };
        on_added_ = group_.emplace(*group).on_added(suspect);
        on_removed_ = group_->on_removed(suspect);
        suspect(group_->entities());
    }

    [[nodiscard]] bool is_for(const entity_group& group) const {
        return group_ && &handle_access::node(*group_) == &handle_access::node(group);
    }

    /// It may run the game's callbacks, so it comes before the world is recorded.
    void refresh_group() const {
        if (group_) { static_cast<void>(group_->size()); }
    }

    /// Records who has joined and left. Call it after the world has been recorded.
    void catch_up() {
        // What a tick means to these peers cannot change once one of them may have been told.
        if (!suspects_.empty() && shown_at_ == record_.now()) { record_.advance(); }
        for (const entity each : suspects_.members()) { reconsider(each.index()); }
        suspects_.clear();
        joins_.tidy(members_.size(), [&](std::uint32_t slot) { return stays_.find(slot).entered; });
        shown_at_ = record_.now();
    }

    /// The tick since which a slot's entity has been visible. Zero if it is not.
    [[nodiscard]] tick entered(std::uint32_t slot) const noexcept {
        if (!group_ || record_.types.is_resource_slot(slot)) { return record_[slot].born; }
        const open_stay stay = stays_.find(slot);
        return stay.member == record_[slot].handle ? stay.entered : 0;
    }

    /// Those of a peer's acknowledged ticks that hold for the entity in a slot.
    [[nodiscard]] known_ticks known_of(std::uint32_t slot,
                                       known_ticks acknowledged) const noexcept {
        const tick since = larger(entered(slot), record_[slot].renewed);
        return {acknowledged.base >= since ? acknowledged.base : 0,
                acknowledged.earlier >= since ? acknowledged.earlier : 0};
    }

    /// Appends, perhaps twice, the visible slots that have changed or come into view since a tick.
    void append_changed(tick since, buffer<std::uint32_t>& out) const {
        const slice<const slot_log::entry> changes = record_.changes.since(since);
        if (group_ && changes.size() > members_.size() + record_.types.size()) {
            const auto consider = [&](std::uint32_t slot) {
                if (record_[slot].changed > since && entered(slot) != 0) { out.push_back(slot); }
            };
            for (std::uint32_t slot = 0; slot < record_.types.size(); ++slot) { consider(slot); }
            for (const entity each : members_.members()) { consider(record_.types.slot_of(each)); }
        } else {
            for (const auto [at, slot] : changes) {
                if (record_[slot].changed == at && entered(slot) != 0) { out.push_back(slot); }
            }
        }
        for (const auto [at, slot] : joins_.since(since)) {
            if (entered(slot) == at) { out.push_back(slot); }
        }
    }

    /// `since` is no earlier than `forgotten_until`.
    [[nodiscard]] slice<const ended_stay> ended_since(tick since) const {
        return later_than<ended_stay>(ended().begin(), ended().end(), since);
    }
    /// The stays that ended at this tick or before it are no longer on record.
    [[nodiscard]] tick forgotten_until() const noexcept { return forgotten_until_; }
    /// The tick until which stays have to be forgotten for their memory to follow the size of the
    /// world. Zero while they are few.
    [[nodiscard]] tick excess_until() const noexcept {
        const fifo<ended_stay>& log = ended();
        return log.size() > 2 * record_.size() + 1024 ? log[log.first() + log.size() / 2].at : 0;
    }
    void forget_until(tick when) {
        ended().drop(ended().size() - ended_since(when).size());
        forgotten_until_ = when;
    }

private:
    struct open_stay {
        entity member;
        tick entered;
    };

    [[nodiscard]] fifo<ended_stay>& ended() noexcept { return group_ ? leavers_ : record_.deaths; }
    [[nodiscard]] const fifo<ended_stay>& ended() const noexcept {
        return group_ ? leavers_ : record_.deaths;
    }

    void reconsider(std::uint32_t index) {
        const std::uint32_t slot = record_.types.slot_of({index, 1});
        entity wanted = slot < record_.size() ? record_[slot].handle : entity{};
        if (!handle_access::node<member_node>(*group_).contains(wanted)) { wanted = {}; }
        if (members_.contains(wanted)) { return; }
        if (const open_stay old = stays_.find(slot); old.member) {
            leavers_.push({old.entered, record_.now(), slot});
            members_.erase(old.member);
            stays_[slot] = {};
            stays_.release(slot);
        }
        if (!wanted) { return; }
        joins_.add(slot, record_.now());
        stays_.claim(slot);
        scope_guard undo{[&] { stays_.release(slot); }};
        members_.insert(wanted);
        undo.dismiss();
        stays_[slot] = {wanted, record_.now()};
    }

    recorded_world& record_;
    std::optional<entity_group> group_;
    entity_set suspects_;
    entity_set members_;
    slot_table<open_stay> stays_;
    slot_log joins_;
    fifo<ended_stay> leavers_;
    tick shown_at_ = 0;
    tick forgotten_until_ = 0;
    subscription on_added_;
    subscription on_removed_;
};

} // namespace tessera::detail::net
