// What a mirror remembers about one render batch.
#pragma once

#include <tessera/mirror/detail/any_device.hpp>
#include <tessera/mirror/detail/range_allocator.hpp>
#include <tessera/mirror/render_id.hpp>
#include <tessera/world/detail/columns.hpp>

namespace tessera::detail {

/// A row of a chunk, a slot of a segment, or a segment of a chunk.
using short_index = std::uint16_t;
inline constexpr short_index no_index = 0xFFFF;
/// In place of a row, where a slot is held for one that is not drawn.
inline constexpr short_index hidden_row = 0xFFFE;
static_assert(most_rows < hidden_row);

/// A chunk, and the entity that each of its rows had at the last sync.
struct seen_chunk {
    chunk_ref source;
    buffer<entity> occupants;
};

/// Consecutive instances that come from one chunk.
struct instance_run {
    const seen_chunk* from;
    std::uint32_t first;
    std::uint32_t count;
    bool consecutive_rows;
};

/// A *slot* is an element of the buffers that are laid out by chunk. An *instance* is an element of
/// the pointer buffer and of the dense buffers. Every buffer has `capacity` elements.
struct batch_state : pinned {
    static constexpr std::uint32_t unsent = 0xFFFFFFFFU;

    batch_state(memory_resource& memory, const any_device& of, render_id number) noexcept
        : id{number}, hash{hash_of(number)}, device{of}, buffers{memory}, ranges{memory},
          slot_rows{memory}, runs{memory}, instance_rows{memory}, pointers{memory} {}
    ~batch_state() {
        for (void* each : buffers) { device.destroy(buffers.memory(), each); }
        if (pointer_buffer != nullptr) { device.destroy(buffers.memory(), pointer_buffer); }
    }

    [[nodiscard]] static std::uint64_t hash_of(render_id id) noexcept {
        return hash_mix(0, id.value);
    }

    render_id id;
    std::uint64_t hash;
    const any_device& device;
    buffer<void*> buffers; ///< by property
    void* pointer_buffer = nullptr;
    std::uint32_t capacity = 0;
    bool allocated = false; ///< the buffers have their capacity, and nothing has failed since

    bool is_active = false;
    std::uint32_t held = 0;              ///< rows with this id, drawn or not
    bool repacking = false;              ///< every slot is given out afresh in this sync
    short_index open_segment = no_index; ///< in the chunk that is being scanned
    range_allocator ranges;
    buffer<short_index> slot_rows; ///< a row, `hidden_row`, or `no_index` if vacant

    std::uint32_t instances = 0;
    buffer<instance_run> runs;
    buffer<short_index> instance_rows;
    buffer<std::uint32_t> pointers; ///< as the pointer buffer has them, or will after this sync
    std::uint32_t first_changed = unsent;
    std::uint32_t last_changed = 0;

    /// Whether it has rows and no buffers for them.
    [[nodiscard]] bool needs_buffers() const noexcept { return !allocated && held != 0; }

    [[nodiscard]] entity entity_of(std::uint32_t instance) const noexcept {
        const instance_run* found = runs.data();
        for (std::size_t width = runs.size(); width > 1;) {
            const std::size_t half = width / 2;
            found += found[half].first <= instance ? half : 0;
            width -= half;
        }
        return found->from->occupants[instance_rows[instance]];
    }

    [[nodiscard]] bool has_lost_a_buffer() const {
        for (void* each : buffers) {
            if (device.lost(each)) { return true; }
        }
        return pointer_buffer != nullptr && device.lost(pointer_buffer);
    }

    void point(std::uint32_t instance, std::uint32_t slot) noexcept {
        if (std::exchange(pointers[instance], slot) == slot) { return; }
        first_changed = smaller(first_changed, instance);
        last_changed = larger(last_changed, instance);
    }
    /// As `point`, for a block's worth of consecutive instances and slots.
    void point_block(std::uint32_t instance, std::uint32_t slot) noexcept {
        std::uint32_t* const out = pointers.data() + instance;
        std::uint32_t differences = 0;
        for (std::uint32_t i = 0; i < block_rows; ++i) {
            differences |= std::exchange(out[i], slot + i) ^ (slot + i);
        }
        if (differences == 0) { return; }
        first_changed = smaller(first_changed, instance);
        last_changed = larger(last_changed, instance + block_rows - 1);
    }
};

} // namespace tessera::detail
