// What a mirror remembers about each render batch.
#pragma once

#include <tessera/mirror/detail/range_allocator.hpp>
#include <tessera/mirror/device.hpp>
#include <tessera/mirror/render_id.hpp>
#include <tessera/storage/detail/row_mask.hpp>

namespace tessera::detail {

struct chunk_image;

/// A row of a chunk, a slot of a segment, or a segment of a chunk.
using short_index = std::uint16_t;
inline constexpr short_index no_index = 0xFFFF;
/// In place of a row, where a slot is held for one that is not drawn.
inline constexpr short_index hidden_row = 0xFFFE;
static_assert(most_rows < hidden_row);

/// Consecutive instances that come from one chunk.
struct stretch {
    const chunk_image* image;
    std::uint32_t first;
    std::uint32_t count;
    bool consecutive_rows;
};

/// A *slot* is an element of the buffers that are laid out by chunk. An *instance* is an element of
/// the pointer buffer and of the dense buffers. Every buffer has `capacity` elements.
struct batch_state : pinned {
    static constexpr std::uint32_t unsent = 0xFFFFFFFFU;

    batch_state(memory_resource& memory, const any_device& of, render_id number) noexcept
        : id{number}, device{of}, buffers{memory}, ranges{memory}, slot_rows{memory},
          stretches{memory}, instance_rows{memory}, pointers{memory} {}
    ~batch_state() {
        for (void* each : buffers) { device.destroy(each, buffers.memory()); }
        if (pointer_buffer != nullptr) { device.destroy(pointer_buffer, buffers.memory()); }
    }

    render_id id;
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
    buffer<stretch> stretches;
    buffer<short_index> instance_rows;
    buffer<std::uint32_t> pointers; ///< as the pointer buffer has them, or will after this sync
    std::uint32_t first_changed = unsent;
    std::uint32_t last_changed = 0;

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

/// The batches that a mirror has met, by ascending id. One that has emptied keeps its buffers, but
/// is not *active*, so a sync does not visit it.
class batch_table : pinned {
public:
    batch_table(memory_resource& memory, const any_device& device) noexcept
        : device_{device}, batches_{memory}, active_{memory} {}
    ~batch_table() { clear(); }

    [[nodiscard]] std::span<batch_state* const> all() const noexcept { return batches_.view(); }
    [[nodiscard]] std::span<batch_state* const> active() const noexcept { return active_.view(); }

    /// Makes it active.
    [[nodiscard]] batch_state& find_or_add(render_id id) {
        std::size_t first = 0;
        for (std::size_t last = batches_.size(); first < last;) {
            const std::size_t middle = first + (last - first) / 2;
            const std::uint32_t found = batches_[middle]->id.value;
            if (found == id.value) {
                return batches_[middle]->is_active ? *batches_[middle]
                                                   : activate(*batches_[middle]);
            }
            if (found < id.value) {
                first = middle + 1;
            } else {
                last = middle;
            }
        }
        return activate(add(first, id));
    }

    void deactivate_empty() noexcept {
        active_.erase_if([](batch_state* each) {
            each->is_active = each->held != 0;
            return !each->is_active;
        });
    }

    /// Frees every batch with its buffers.
    void clear() noexcept {
        for (batch_state*& each : batches_) { unmake(batches_.memory(), each); }
        batches_.reset();
        active_.reset();
    }

private:
    TESSERA_DETAIL_NOINLINE batch_state& activate(batch_state& batch) {
        batch.allocated = batch.allocated && !batch.has_lost_a_buffer();
        active_.push_back(&batch);
        for (std::size_t at = active_.size() - 1;
             at != 0 && active_[at - 1]->id.value > batch.id.value; --at) {
            std::swap(active_[at], active_[at - 1]);
        }
        batch.is_active = true;
        return batch;
    }

    TESSERA_DETAIL_COLD batch_state& add(std::size_t position, render_id id) {
        batches_.make_room(1);
        batches_.push_back(make<batch_state>(batches_.memory(), batches_.memory(), device_, id));
        for (std::size_t at = batches_.size() - 1; at > position; --at) {
            std::swap(batches_[at], batches_[at - 1]);
        }
        return *batches_[position];
    }

    any_device device_;
    buffer<batch_state*> batches_;
    buffer<batch_state*> active_;
};

} // namespace tessera::detail
