// Follows the chunks of a query, and finds each a place in its batches' buffers.
#pragma once

#include <tessera/mirror/detail/chunk_image.hpp>
#include <tessera/mirror/update_mode.hpp>
#include <tessera/world/detail/staleness.hpp>

namespace tessera::detail {

/// Images are kept by chunk index, which stays with the rows when a bulk change hands them to
/// another archetype. A walk is `begin_walk`, `meet` for each chunk, and `end_walk`, then `arrange`
/// if anything changed. If one throws, call `forget`.
class chunk_layout : pinned {
public:
    chunk_layout(memory_resource& memory, batch_table& batches) noexcept
        : batches_{batches}, by_index_{memory}, order_{memory}, previous_order_{memory} {}
    ~chunk_layout() {
        for (chunk_image*& image : by_index_) { unmake(by_index_.memory(), image); }
    }

    /// In the query's order. Their chunks are valid until the world's membership changes.
    [[nodiscard]] slice<chunk_image* const> images() const noexcept { return order_.view(); }

    /// Null if the last walk did not meet the chunk.
    [[nodiscard]] const chunk_image* find(chunk_index index) const noexcept {
        const chunk_image* image = index < by_index_.size() ? by_index_[index] : nullptr;
        return image != nullptr && image->walk == walk_ ? image : nullptr;
    }

    /// Makes the next walk find every row new. The batches keep their buffers.
    void forget() {
        order_.clear();
        for (chunk_image* image : by_index_) {
            if (image != nullptr) { image->clear(); }
        }
        for (batch_state* batch : batches_.all()) {
            batch->held = 0;
            batch->open_segment = no_index;
            batch->repacking = true;
        }
    }

    void begin_walk() noexcept {
        ++walk_;
        has_changed_ = false;
        previous_order_.swap(order_);
        order_.clear();
    }

    /// `matching` is the chunk's rows to draw, or null for all.
    void meet(chunk_ref met, component_id render_ids, stamp since, const row_mask* matching) {
        by_index_.pad_to(std::size_t{met.index()} + 1, nullptr);
        chunk_image*& image = by_index_[met.index()];
        if (image == nullptr) { image = make<chunk_image>(by_index_.memory(), by_index_.memory()); }
        const std::size_t position = order_.size();
        order_.push_back(image);
        image->source = met;
        image->walk = walk_;

        const column_ref ids = met.find(render_ids);
        const std::uint64_t blocks = stale_rows{met.handles(), since}.blocks(met.size()) |
                                     stale_rows{ids, since}.blocks(met.size());
        if (blocks != 0 || image->size != met.size()) {
            image->scan(batches_, met.entities(), &ids.get<const render_id>(0), matching, blocks);
        }
        has_changed_ = has_changed_ || image->redraw || image->has_fresh ||
                       position >= previous_order_.size() || previous_order_[position] != image;
    }

    /// Returns whether any row that is drawn has come, gone or moved, or any row changed batch.
    [[nodiscard]] bool end_walk() {
        for (chunk_image* image : previous_order_) {
            if (image->walk != walk_) { image->scan(batches_, {}, nullptr, nullptr, whole_block); }
        }
        batches_.list_activated();
        return has_changed_ || order_.size() != previous_order_.size();
    }

    /// Settles each batch's capacity and, if `with_slots`, each row's slot.
    void arrange([[maybe_unused]] bool with_slots) {
        for (batch_state* batch : batches_.active()) { fit(*batch); }
        if constexpr (has_chunk_layout) {
            if (with_slots) { place_segments(); }
        }
    }

private:
    /// The capacity follows from the most rows that a batch has held and nothing else. It leaves
    /// room for every segment's slack, so packing them afresh always makes them fit.
    static void fit(batch_state& batch) noexcept {
        constexpr std::uint64_t most_slots = batch_state::unsent;
        const std::uint64_t needed = std::uint64_t{batch.held} + batch.held / 2;
        if (needed > batch.capacity) {
            batch.capacity = static_cast<std::uint32_t>(smaller(std::bit_ceil(needed), most_slots));
            batch.allocated = false;
        }
        batch.repacking = batch.repacking || !batch.allocated;
    }

    /// A segment starts with no slack, so a small or settled archetype wastes nothing.
    [[nodiscard]] static bool place(segment& target) {
        const std::uint32_t roomy = smaller(target.held + target.held / 4, most_rows);
        if (target.capacity == 0) {
            target.capacity = target.held;
        } else if (target.capacity < target.held || target.capacity > roomy) {
            target.capacity = roomy;
        }
        const std::size_t first = target.batch->ranges.take(target.capacity);
        target.first_slot = static_cast<std::uint32_t>(first);
        target.moved = true;
        return target.placed = first != range_allocator::no_room;
    }

    void place_segments() {
        for (const chunk_image* image : order_) {
            if (!image->redraw) { continue; }
            for (segment& each : image->segments) {
                if (each.batch == nullptr || each.placed || each.batch->repacking) { continue; }
                each.batch->repacking = !place(each);
            }
        }
        for (batch_state* batch : batches_.active()) {
            if (!batch->repacking) { continue; }
            batch->ranges.reset(batch->capacity);
            batch->slot_rows.pad_to(batch->capacity, no_index);
        }
        for (chunk_image* image : order_) {
            for (segment& each : image->segments) {
                if (each.batch != nullptr && each.batch->repacking) { image->redraw = place(each); }
            }
            if (image->redraw) { image->assign_slots(); }
        }
        for (batch_state* batch : batches_.active()) { batch->repacking = false; }
    }

    batch_table& batches_;
    buffer<chunk_image*> by_index_;
    buffer<chunk_image*> order_;
    buffer<chunk_image*> previous_order_;
    std::uint64_t walk_ = 1;
    bool has_changed_ = false;
};

} // namespace tessera::detail
