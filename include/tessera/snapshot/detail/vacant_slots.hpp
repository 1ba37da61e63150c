// Reading and rebuilding the slots of an entity table that hold no entity.
#pragma once

#include <tessera/storage/detail/entity_table.hpp>

namespace tessera::detail {

/// Walks the handles that the free list will give out, the next one first.
class free_list_walk {
public:
    explicit free_list_walk(const entity_table& table) noexcept
        : table_{table}, slot_{table.first_free} {}

    /// Null at the end.
    entity next() noexcept {
        if (slot_ == entity_table::no_slot) { return {}; }
        const entity_record& record = table_.records[slot_];
        return {std::exchange(slot_, record.place & ~entity_record::vacant), record.generation};
    }

private:
    const entity_table& table_;
    std::uint32_t slot_;
};

/// Appends the slots whose generations have run out, in ascending order.
inline void find_retired_slots(const entity_table& table, buffer<std::uint32_t>& out) {
    if (table.records.size() == table.living + table.free_count) { return; }
    // The last slot of the free list can look just like a retired one.
    std::uint32_t last_free = entity_table::no_slot;
    for (free_list_walk walk{table}; const entity next = walk.next();) { last_free = next.index(); }
    for (std::uint32_t slot = 0; slot < table.records.size(); ++slot) {
        if (table.records[slot].place == (entity_record::vacant | entity_table::no_slot) &&
            slot != last_free) {
            out.push_back(slot);
        }
    }
}

/// Makes `next` the next handle to be given out.
TESSERA_DETAIL_INLINE void push_free_handle(entity_table& table, entity next) noexcept {
    table.records[next.index()] =
        entity_record{next.generation(), entity_record::vacant | table.first_free};
    table.first_free = next.index();
    ++table.free_count;
}

inline void mark_retired(entity_table& table, std::uint32_t slot) noexcept {
    table.records[slot] =
        entity_record{entity_table::last_generation, entity_record::vacant | entity_table::no_slot};
}

} // namespace tessera::detail
