// The bodies of resources.hpp.
#pragma once

#include <tessera/world/detail/resources.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY resource_slot& resource_table::open(component_id id) {
    by_id_.pad_to(index_of(id) + 1, nullptr);
    resource_slot*& slot = by_id_[index_of(id)];
    if (slot == nullptr) { slot = make<resource_slot>(data_.memory, data_.components[id]); }
    return *slot;
}

TESSERA_DETAIL_BODY void* resource_table::set(component_id id, void* from) {
    resource_slot& slot = open(id);
    const component_type& type = *slot.component.type;
    slot.written.raise(data_.clock.now());
    if (slot.value != nullptr && type.nothrow_move) {
        destroy_values(type, slot.value);
        move_value(type, slot.value, from);
    } else if (slot.value != nullptr && type.assign != nullptr) {
        type.assign(type, slot.value, from);
    } else {
        void* const cell = data_.memory.allocate(larger(type.size, 1U), type.alignment);
        scope_guard undo{[&] { free_cell(type, cell); }};
        move_value(type, cell, from);
        undo.dismiss();
        remove(id);
        slot.value = cell;
    }
    return slot.value;
}

TESSERA_DETAIL_BODY bool resource_table::remove(component_id id) noexcept {
    if (reach(id, true) == nullptr) { return false; }
    resource_slot& slot = *find(id);
    void* const cell = std::exchange(slot.value, nullptr);
    destroy_values(*slot.component.type, cell);
    free_cell(*slot.component.type, cell);
    return true;
}

} // namespace tessera::detail
