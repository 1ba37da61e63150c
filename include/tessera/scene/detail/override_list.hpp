// The values that an instance gets in place of its prefab's, with their types erased.
#pragma once

#include <tessera/world/detail/needs.hpp>

namespace tessera::detail {

/// It is kept with the world, so that steady spawning allocates nothing. No observer may run while
/// it is in use.
class override_list {
public:
    struct entry {
        entity original; ///< the one in the prefab whose copy gets the value
        component_id id;
        void* value;
    };

    explicit override_list(memory_resource& memory) noexcept
        : entries{memory}, ids_{memory}, values_{memory} {}

    /// Makes `ids` and `values` those of one original.
    void choose(entity original) {
        ids_.clear();
        values_.clear();
        for (const entry& each : entries) {
            if (each.original != original) { continue; }
            ids_.push_back(each.id);
            values_.push_back(each.value);
        }
    }
    [[nodiscard]] id_span ids() const noexcept { return ids_.view(); }
    [[nodiscard]] value_list values() const noexcept { return values_.data(); }

    buffer<entry> entries;

private:
    buffer<component_id> ids_;
    buffer<void*> values_;
};

} // namespace tessera::detail
