// Captures and restores the resources of a world.
#pragma once

#include <tessera/world/detail/image/capture_rows.hpp>
#include <tessera/world/detail/image/restore_rows.hpp>

namespace tessera::detail {

/// The baseline's copy of a resource, if that is still right. Programs keep references to their
/// resources and write through them later, so where the bytes can tell, they decide.
[[nodiscard]] inline page* unchanged_copy(const baseline& base,
                                          const resource_slot& slot) noexcept {
    if (base.source() == nullptr || slot.value == nullptr) { return nullptr; }
    const component_type& type = *slot.component.type;
    for (const captured_resource& each : base.source()->resources) {
        if (each.id != slot.component.id) { continue; }
        const bool same = is_plain_bytes(type)
                              ? std::memcmp(each.value->data, slot.value, type.size) == 0
                              : slot.written.get() <= base.since();
        return same ? each.value : nullptr;
    }
    return nullptr;
}

inline void capture_resources(const resource_table& resources, const baseline& base, image& out) {
    for (const resource_slot* slot : resources.all()) {
        if (slot == nullptr || slot->value == nullptr) { continue; }
        const component_id id = slot->component.id;
        if (out.shared[id].exclusion != nullptr) { continue; }
        out.resources.make_room(1);
        if (page* const same = unchanged_copy(base, *slot)) {
            ++same->owners;
            out.resources.push_back({id, same});
            continue;
        }
        const component_type& type = *slot->component.type;
        require_copyable(out.shared, type);
        page& value = out.shared.pages.take_page(type, 1);
        out.resources.push_back({id, &value});
        pass_value(out.shared.how, type, value.data, slot->value);
        value.count = 1;
    }
}

/// A resource that is set keeps its address, unless moving its type may throw.
class resource_restore : pinned {
public:
    resource_restore(store& data, resource_table& resources, restore_scratch& scratch) noexcept
        : data_{data}, resources_{resources}, targets_{scratch.resources},
          staging_{scratch.staging} {}
    ~resource_restore() {
        for (const restore_scratch::target_resource& each : targets_) {
            const component_type& type = *each.slot->component.type;
            if (each.staged != nullptr) { destroy_values(type, each.staged); }
            if (each.cell != nullptr) {
                destroy_values(type, each.cell);
                free_cell(type, each.cell);
            }
        }
        targets_.clear();
    }

    /// Does all that can fail for one resource.
    void stage(component_id id, const page& value, passage how, const baseline& base) {
        targets_.push_back({&resources_.open(id), nullptr, nullptr});
        restore_scratch::target_resource& target = targets_.back();
        const component_type& type = *target.slot->component.type;
        if (is_plain_bytes(type) ? target.slot->value != nullptr &&
                                       std::memcmp(value.data, target.slot->value, type.size) == 0
                                 : unchanged_copy(base, *target.slot) == &value) {
            return;
        }
        if (target.slot->value != nullptr && type.nothrow_move) {
            void* const staged = staging_.allocate(larger(type.size, 1U), type.alignment);
            pass_value(how, type, staged, value.data);
            target.staged = staged;
            return;
        }
        void* const cell = data_.memory.allocate(larger(type.size, 1U), type.alignment);
        scope_guard undo{[&] { free_cell(type, cell); }};
        pass_value(how, type, cell, value.data);
        undo.dismiss();
        target.cell = cell;
    }

    /// Removes the resources that were not staged, except those in `kept`.
    void commit(exclusions kept) noexcept {
        for (const resource_slot* slot : resources_.all()) {
            if (slot == nullptr || kept.find(*slot->component.type) != nullptr) { continue; }
            bool restored = false;
            for (const auto& each : targets_) { restored = restored || each.slot == slot; }
            if (!restored) { resources_.remove(slot->component.id); }
        }
        for (restore_scratch::target_resource& each : targets_) {
            const component_type& type = *each.slot->component.type;
            if (each.cell != nullptr || each.staged != nullptr) {
                each.slot->written.raise(data_.clock.now());
            }
            if (each.cell != nullptr) {
                resources_.remove(each.slot->component.id);
                each.slot->value = std::exchange(each.cell, nullptr);
            } else if (each.staged != nullptr) {
                destroy_values(type, each.slot->value);
                move_value(type, each.slot->value, each.staged);
            }
        }
    }

private:
    void free_cell(const component_type& type, void* cell) const noexcept {
        data_.memory.deallocate(cell, larger(type.size, 1U), type.alignment);
    }

    store& data_;
    resource_table& resources_;
    buffer<restore_scratch::target_resource>& targets_;
    arena& staging_;
};

} // namespace tessera::detail
