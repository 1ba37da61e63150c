// Works out what a group's subscribers have yet to hear, and tells them.
#pragma once

#include <tessera/computed/detail/group_events.hpp>

#include <algorithm>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY group_events::group_events(computed_node& owner, const query_core& matches,
                                                    const entity_set& members)
    : owner_{owner}, state_{matches.state()}, matches_{matches}, members_{members},
      told_{state_.memory}, suspects_{state_.memory}, gone_{state_.memory}, batch_{state_.memory},
      hooks_{state_.memory}, observers_{listener_list{state_.memory}, listener_list{state_.memory},
                                        listener_list{state_.memory}} {
    for (const entity each : members.members()) { told_.insert(each); }
}

TESSERA_DETAIL_BODY bool group_events::is_leaving(entity handle) const noexcept {
    return std::binary_search(leaving_.begin(), leaving_.end(), handle, has_lower_index);
}

TESSERA_DETAIL_COLD_BODY void group_events::suspect_all() { suspects_.append(told_.members()); }

TESSERA_DETAIL_BODY void group_events::publish(kind which, entity_span entities) {
    if (entities.empty()) { return; }
    observers_[which].walk([&](listener& each) {
        auto& told = static_cast<observer&>(each);
        told.call(told, entities);
    });
}

TESSERA_DETAIL_BODY void group_events::deliver() {
    if (!std::exchange(owed_, false)) { return; }
    {
        // As for the world's observers, removals wait, so that all subscribers see the same.
        const scoped_world_lock observing{state_, lock_observing};
        scope_guard on_throw{[this] { owed_ = true; }};
        suspects_.sort(has_lower_index);
        deliver_leavers();
        deliver_joiners();
        on_throw.dismiss();
    }
    settle(state_);
}

TESSERA_DETAIL_COLD_BODY void group_events::hook_removals() {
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

TESSERA_DETAIL_BODY void group_events::announce_early(entity_span doomed) {
    lease<entity> batch{batch_};
    for (const entity each : doomed) {
        if (told_.contains(each)) { batch.push_back(each); }
    }
    batch.sort(has_lower_index);
    suspects_.make_room(batch.size());
    gone_.append(batch.view());
    suspects_.append(batch.view()); // one may be back by the next refresh
    for (const entity each : batch) { told_.erase(each); }
    batch.erase_if([this](entity each) { return !is_readable(each); });
    announce_leaving(batch.view());
}

TESSERA_DETAIL_BODY void group_events::announce_leaving(entity_span batch) {
    const scope_guard done{[this, outer = std::exchange(leaving_, batch)] { leaving_ = outer; }};
    publish(removing, batch);
}

TESSERA_DETAIL_BODY bool group_events::is_readable(entity member) const noexcept {
    const row_ref at = row_of(state_, member);
    bool has_all = static_cast<bool>(at);
    for (const component_id id : matches_.wanted().all) { has_all = has_all && at.find(id); }
    return has_all;
}

TESSERA_DETAIL_BODY void group_events::deliver_leavers() {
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
    batch.sort(has_lower_index);
    publish(removed, batch.view());
}

TESSERA_DETAIL_BODY void group_events::deliver_joiners() {
    lease<entity> batch{batch_};
    batch.make_room(suspects_.size());
    // If memory runs out, nobody counts as told.
    scope_guard undo{[&] {
        for (const entity each : batch) { told_.erase(each); }
    }};
    for (const entity each : suspects_) {
        // If the world, or a subscriber's read, has moved on, the next refresh will decide.
        if (members_.contains(each) && matches_.find(each).home != nullptr && told_.insert(each)) {
            batch.push_back(each);
        }
    }
    undo.dismiss();
    suspects_.erase_if(
        [&](entity each) { return members_.contains(each) == told_.contains(each); });
    batch.sort(has_lower_index);
    publish(added, batch.view());
}

} // namespace tessera::detail
