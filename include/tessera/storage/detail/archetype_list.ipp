// Keeping the list of archetypes in order.
#pragma once

#include <tessera/storage/detail/archetype_list.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY slice<const archetype_entry>
archetype_list::listed_after(std::uint64_t order) const noexcept {
    const slice<const archetype_entry> entries = all();
    std::size_t first = entries.size();
    while (first != 0 &&
           (entries[first - 1].type == &gap_ || entries[first - 1].type->order > order)) {
        --first;
    }
    return entries.subspan(first);
}

TESSERA_DETAIL_BODY void archetype_list::note_filled(archetype& filled) noexcept {
    listed_empty_ -= filled.listed ? 1 : 0;
    if (last_queued_ == &filled) { return; }
    if (std::exchange(filled.queued, true)) {
        filled.queued_after->queued_before = filled.queued_before;
        (filled.queued_before != nullptr ? filled.queued_before->queued_after : first_queued_) =
            filled.queued_after;
    }
    filled.queued_before = last_queued_;
    filled.queued_after = nullptr;
    (last_queued_ != nullptr ? last_queued_->queued_after : first_queued_) = &filled;
    last_queued_ = &filled;
    queue_.store(queue_waiting, std::memory_order_relaxed);
}

TESSERA_DETAIL_BODY void archetype_list::note_emptied(const archetype& emptied) noexcept {
    constexpr std::size_t tolerated = 128;
    listed_empty_ += emptied.listed ? 1 : 0;
    if (listed_empty_ > tolerated &&
        listed_empty_ * 2 > components_[entity_column_id].archetypes.size()) {
        drop_empty();
    }
}

TESSERA_DETAIL_COLD_BODY void archetype_list::drop_empty() noexcept {
    for (const archetype_entry& entry : all()) { entry.type->listed = entry.type->used != 0; }
    for (component_record* record : components_.all()) { close_gaps(*record); }
    listed_empty_ = 0;
    ++epoch_;
}

TESSERA_DETAIL_BODY void archetype_list::list_queued() const noexcept {
    std::uint32_t found = queue_waiting;
    if (!queue_.compare_exchange_strong(found, queue_in_work, std::memory_order_acquire)) {
        queue_.wait(queue_in_work, std::memory_order_acquire); // for another reader to finish
        return;
    }
    for (archetype* each = first_queued_; each != nullptr; each = each->queued_after) {
        each->queued = false;
        if (each->used != 0) { move_to_end(*each); }
    }
    first_queued_ = last_queued_ = nullptr;
    queue_.store(queue_empty);
    queue_.notify_all();
}

TESSERA_DETAIL_BODY void archetype_list::move_to_end(archetype& filled) const noexcept {
    if (filled.listed && filled.order == last_order_) { return; }
    for (std::size_t i = 0; i < filled.ids.size(); ++i) {
        component_record& record = components_[filled.ids[i]];
        buffer<archetype_entry>& entries = record.archetypes;
        if (filled.listed) { entries[filled.places[i]] = {&gap_, 0}; }
        if (entries.size() == entries.capacity()) { close_gaps(record); }
        filled.places[i] = static_cast<std::uint32_t>(entries.size());
        entries.set_size(entries.size() + 1);
        entries.back() = {&filled, filled.signature};
    }
    filled.listed = true;
    filled.order = ++last_order_;
}

TESSERA_DETAIL_BODY void archetype_list::close_gaps(component_record& record) noexcept {
    std::uint32_t kept = 0;
    record.archetypes.erase_if([&](const archetype_entry& entry) {
        if (entry.type->listed) { entry.type->places[entry.type->column_of(record.id)] = kept++; }
        return !entry.type->listed;
    });
}

} // namespace tessera::detail
