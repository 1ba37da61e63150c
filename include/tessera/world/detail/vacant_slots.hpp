// Reading and rebuilding the slots of an entity table that hold no entity.
#pragma once

#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

/// Walks the handles that the free list will give out, the next one first.
class free_list_walk {
public:
    explicit free_list_walk(const store& data) noexcept
        : table_{data.entities}, slot_{table_.first_free} {}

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
inline void find_retired_slots(const store& data, buffer<std::uint32_t>& out) {
    const entity_table& table = data.entities;
    if (table.records.size() == table.living + table.free_count) { return; }
    // The last slot of the free list can look just like a retired one.
    std::uint32_t last_free = entity_table::no_slot;
    for (free_list_walk walk{data}; const entity next = walk.next();) { last_free = next.index(); }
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

/// The living entity of a slot, or null.
[[nodiscard]] inline entity occupant_of(const store& data, std::uint32_t slot) noexcept {
    if (slot >= data.entities.records.size()) { return {}; }
    const entity handle{slot, data.entities.records[slot].generation};
    return data.entities.find(handle) != nullptr ? handle : entity{};
}

/// Says what is in each slot of a new world, one at a time. It trusts no argument: a call returns
/// false if it names a slot that does not exist, or that has been named before.
class slot_planner {
public:
    explicit slot_planner(store& data) noexcept : table_{data.entities} {}

    [[nodiscard]] bool set_count(std::size_t count) {
        if (count > entity_table::no_slot) { return false; }
        table_.records.pad_to(count, entity_record{0, entity_record::vacant});
        return true;
    }
    /// Makes this the handle that is given out next.
    [[nodiscard]] bool push_free(entity next) noexcept {
        if (!is_unnamed(next.index()) || next.generation() == 0) { return false; }
        push_free_handle(table_, next);
        return true;
    }
    [[nodiscard]] bool retire(std::uint32_t slot) noexcept {
        if (!is_unnamed(slot)) { return false; }
        mark_retired(table_, slot);
        ++retired_;
        return true;
    }
    [[nodiscard]] bool is_complete() const noexcept {
        return table_.living + table_.free_count + retired_ == table_.records.size();
    }

private:
    [[nodiscard]] bool is_unnamed(std::uint32_t slot) const noexcept {
        return slot < table_.records.size() && table_.records[slot].generation == 0;
    }

    entity_table& table_;
    std::size_t retired_ = 0;
};

} // namespace tessera::detail
