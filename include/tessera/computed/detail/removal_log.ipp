// Hears of removals, and works out those of a restore.
#pragma once

#include <tessera/computed/detail/removal_log.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY removal_log::removal_log(world_state& state, component_id id)
    : link_{state}, holders_{memory()}, waiting_{memory()}, taken_{memory()}, id_{id} {
    require_unfrozen(state, "made a tessera::removed");
    lost_ = state.observers.subscribe(
        id, event_removing, [this](const observer& /*self*/, entity_span losers) { note(losers); },
        false);
    interrupted_ = state.observers.interrupted.subscribe([this] { take_back(); });
    replacing_ = state.replacing.subscribe([this] { list_holders(); });
    replaced_ = state.replaced.subscribe([this] { note_former_holders(); });
}

TESSERA_DETAIL_COLD_BODY void removal_log::destroy(removal_log* log) noexcept {
    if (log == nullptr) { return; }
    const world_link keeps_memory = log->link_;
    unmake(log->memory(), log);
}

TESSERA_DETAIL_BODY void removal_log::note(entity_span losers) {
    const std::uint64_t now = state().observers.departure_count;
    if (std::exchange(departure_, now) != now) { certain_ = waiting_.size(); }
    waiting_.append(losers);
}

TESSERA_DETAIL_BODY void removal_log::take_back() noexcept {
    if (departure_ != state().observers.departure_count) { return; }
    std::size_t at = 0;
    waiting_.erase_if([&](entity each) { return at++ >= certain_ && state().has(each, id_); });
}

TESSERA_DETAIL_BODY void removal_log::list_holders() {
    holders_.clear();
    for_each_chunk_having(state(), id_, [&](chunk_ref home, column_ref values) {
        for (row_index row = 0; row < home.size(); ++row) {
            if (values.is_present(row)) { holders_.push_back(home.entities()[row]); }
        }
    });
    waiting_.make_room(holders_.size());
}

TESSERA_DETAIL_BODY void removal_log::note_former_holders() noexcept {
    holders_.erase_if([&](entity each) { return state().has(each, id_); });
    holders_.sort(has_lower_index);
    waiting_.append(holders_.view());
}

} // namespace tessera::detail
