// Telling observers of the entities and components that have come.
#pragma once

#include <tessera/world/detail/announce.hpp>
#include <tessera/world/detail/announcement.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void for_each_arrival_queue(world_state& state, const edge& path, location from,
                                                function_ref<void(buffer<entity>&)> visit) {
    const auto consider = [&](component_id id) {
        const std::uint8_t observed = state.components[id].observed;
        if ((observed & (addition_observed | replacement_observed)) == 0) { return; }
        const bool replaces = from.home != nullptr && from.find(id) != nullptr;
        if (buffer<entity>* const queue =
                state.observers.arrival_queue(id, replaces ? event_replaced : event_added)) {
            visit(*queue);
        } else if ((observed & (replaces ? replacement_observed : addition_observed)) != 0) {
            state.observers.update_attention(id);
        }
    };
    if (state.observers.is_unused()) { return; }
    if (from.home == nullptr) { consider(entity_column_id); }
    for (const component_id id : path.added) { consider(id); }
}

TESSERA_DETAIL_BODY void expect_arrivals(world_state& state, const edge& path, location from,
                                         std::size_t count) {
    for_each_arrival_queue(state, path, from,
                           [&](buffer<entity>& queue) { queue.make_room(count); });
}

TESSERA_DETAIL_BODY void note_arrivals(world_state& state, const edge& path, location from,
                                       entity_span entities) {
    for_each_arrival_queue(state, path, from,
                           [&](buffer<entity>& queue) { queue.append(entities); });
}

TESSERA_DETAIL_BODY void announce_arrivals(world_state& state) {
    observer_table& table = state.observers;
    while (!table.arriving.empty()) {
        announcement round{state, table.for_arrivals};
        for (const channel* each : table.arriving) {
            for (const event which : {event_added, event_replaced, event_retargeted}) {
                round.add_arrivals(*each, which);
            }
        }
        table.forget_arrivals();
        round.deliver_to_all(nullptr);
    }
}

} // namespace tessera::detail
