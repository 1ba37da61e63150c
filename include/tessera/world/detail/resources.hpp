// The values of which a world has at most one.
#pragma once

#include <tessera/storage/detail/store.hpp>

namespace tessera::detail {

/// It stays, empty, when its resource is removed, so that others can point at it.
struct resource_slot : pinned {
    explicit resource_slot(const component_record& of) noexcept : component{of} {}

    const component_record& component;
    void* value = nullptr;
    stamp_cell written; ///< by setting, removing or mutable access
};

/// Resources share their ids with components, and nothing else.
class resource_table : pinned {
public:
    explicit resource_table(const store& data) noexcept : data_{data}, by_id_{data.memory} {}
    ~resource_table() {
        clear();
        for (resource_slot*& each : by_id_) { unmake(data_.memory, each); }
    }

    /// By id, with nulls among them.
    [[nodiscard]] slice<resource_slot* const> all() const noexcept { return by_id_.view(); }

    [[nodiscard]] resource_slot* find(component_id id) const noexcept {
        return index_of(id) < by_id_.size() ? by_id_[index_of(id)] : nullptr;
    }

    resource_slot& open(component_id id);

    /// Null if the resource is not set. Writing leaves a stamp.
    [[nodiscard]] void* reach(component_id id, bool writes) const noexcept {
        resource_slot* const slot = find(id);
        if (slot == nullptr || slot->value == nullptr) { return nullptr; }
        if (writes) { slot->written.raise(data_.clock.now()); }
        return slot->value;
    }

    /// Moves `from` in. A value that is there keeps its address, if its type can be moved without
    /// throwing or be assigned.
    void* set(component_id id, void* from);

    /// Returns whether it was set.
    bool remove(component_id id) noexcept;

    void clear() noexcept {
        for (auto at = static_cast<std::uint32_t>(by_id_.size()); at-- != 0;) {
            remove(component_id{at});
        }
    }

private:
    void free_cell(const component_type& type, void* cell) const noexcept {
        data_.memory.deallocate(cell, larger(type.size, 1U), type.alignment);
    }

    const store& data_;
    buffer<resource_slot*> by_id_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/resources.ipp>
#endif
