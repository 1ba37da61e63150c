// The upkeep of a world's observers and their queues.
#pragma once

#include <tessera/world/detail/observers.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY observer_table::observer_table(store& data) noexcept
    : arriving{data.memory}, removing{data.memory}, unlinking{data.memory},
      ended_links{data.memory}, leaving{data.memory}, added_late{data.memory},
      spare_late{data.memory}, interrupted{&data.memory}, for_arrivals{data.memory},
      for_removals{data.memory}, data_{data}, by_id_{data.memory} {}

TESSERA_DETAIL_COLD_BODY observer_table::~observer_table() {
    for (channel*& each : by_id_) { unmake(data_.memory, each); }
}

TESSERA_DETAIL_BODY channel& observer_table::open(component_id id) {
    by_id_.pad_to(index_of(id) + 1, nullptr);
    channel*& found = by_id_[index_of(id)];
    if (found == nullptr) {
        for (buffer<channel*>* queue : {&arriving, &removing, &unlinking}) {
            queue->make_room(channel_count_ + 1 - queue->size()); // so that joining one cannot fail
        }
        found = make<channel>(data_.memory, data_.memory, id);
        ++channel_count_;
    }
    return *found;
}

TESSERA_DETAIL_BODY buffer<entity>* observer_table::arrival_queue(component_id id,
                                                                  event which) noexcept {
    channel* const found = heard(id, which);
    if (found == nullptr) { return nullptr; }
    if (!std::exchange(found->has_arrivals, true)) { arriving.push_back(found); }
    has_waiting = true;
    return &found->arrivals[which];
}

TESSERA_DETAIL_COLD_BODY subscription observer_table::enrol(channel& heard, event which,
                                                            observer& added) noexcept {
    added.serial = ++subscription_count_;
    added.missed = which != event_removing ? heard.arrivals[which].size() : 0;
    subscription made = heard.observers[which].append(added);
    update_attention(heard.id);
    return made;
}

TESSERA_DETAIL_COLD_BODY void observer_table::update_attention(component_id id) noexcept {
    component_record& record = data_.components[id];
    const auto bit = [&](event which, attention given) {
        return heard(id, which) != nullptr ? given : unobserved;
    };
    const auto now = static_cast<std::uint8_t>(
        bit(event_added, addition_observed) | bit(event_replaced, replacement_observed) |
        bit(event_removing, removal_observed) |
        (record.type->on_remove != nullptr ? hooked : unobserved));
    if (std::exchange(record.observed, now) == now) { return; }
    for (archetype* each : data_.archetypes.all()) {
        if (each->has(id)) { each->find_observed(data_.components); }
    }
}

TESSERA_DETAIL_COLD_BODY void observer_table::forget_absent() noexcept {
    for (channel* each : arriving) {
        for (const event which : {event_added, event_replaced}) {
            each->arrivals[which].erase_if(
                [&](entity handle) { return !data_.has(handle, each->id); });
        }
    }
}

TESSERA_DETAIL_BODY void observer_table::forget_arrivals() noexcept {
    for (channel* each : arriving) {
        each->has_arrivals = false;
        for (const event which : {event_added, event_replaced, event_retargeted}) {
            each->arrivals[which].clear();
            for (listener* at = each->observers[which].first(); at != nullptr; at = at->next) {
                static_cast<observer*>(at)->missed = 0;
            }
        }
    }
    arriving.clear();
}

TESSERA_DETAIL_BODY void observer_table::forget_waiting() noexcept {
    forget_arrivals();
    for (buffer<channel*>* queue : {&removing, &unlinking}) {
        for (channel* each : *queue) {
            each->has_postponed = false;
            each->postponed.clear();
        }
        queue->clear();
    }
    ended_links.clear();
}

TESSERA_DETAIL_COLD_BODY void observer_table::end_subscriptions() noexcept {
    interrupted.clear();
    for (channel* each : by_id_) {
        if (each == nullptr) { continue; }
        for (listener_list& heard : each->observers) { heard.clear(); }
    }
}

TESSERA_DETAIL_COLD_BODY void observer_table::shrink_to_fit() {
    for (channel* each : by_id_) {
        if (each == nullptr) { continue; }
        for (buffer<entity>& queue : each->arrivals) { queue.shrink_to_fit(); }
        each->postponed.shrink_to_fit();
        each->in_work.reset();
    }
    for (announcement_memory* each : {&for_arrivals, &for_removals}) {
        each->entities.reset();
        each->calls.reset();
    }
    ended_links.shrink_to_fit();
    leaving.shrink_to_fit();
    added_late.reset();
    spare_late.reset();
}

} // namespace tessera::detail
