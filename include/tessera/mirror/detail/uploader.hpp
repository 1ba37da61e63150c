// Allocates a mirror's buffers, and sends them the pointers and the values that are due.
#pragma once

#include <tessera/mirror/detail/chunk_layout.hpp>
#include <tessera/mirror/detail/property_table.hpp>
#include <tessera/mirror/detail/upload_stream.hpp>

namespace tessera::detail {

/// What makes a value due in one sync.
struct sync_scope {
    const world_state& state;
    stamp since;        ///< the last sync
    stamp static_since; ///< the last sync that left every static value up to date
    bool restored;      ///< the world has been replaced since the last sync
    bool rearranged;    ///< some rows may be fresh
};

class uploader {
public:
    uploader(memory_resource& memory, const property_table& properties,
             sync_report& report) noexcept
        : stream_{memory, report}, report_{report}, properties_{properties}, slot_masks_{memory} {}

    void upload(const batch_table& batches, const chunk_layout& layout, const sync_scope& scope) {
        stream_.restart();
        for (batch_state* batch : batches.active()) {
            if (batch->needs_buffers()) { allocate(*batch); }
            if (properties_.need_slots()) { send_pointers(*batch); }
        }
        report_.pointer_bytes = report_.bytes;

        for (std::size_t at = 0; at < properties_.all().size(); ++at) {
            const std::size_t before = report_.bytes;
            const update_mode mode = properties_.all()[at].mode;
            if constexpr (has_dense_layout) {
                if (mode == update_mode::each_update) {
                    for (batch_state* batch : batches.active()) { send_dense(at, *batch); }
                }
            }
            if constexpr (has_chunk_layout) {
                if (mode != update_mode::each_update) { send_by_chunk(at, layout, scope); }
            }
            stream_.flush();
            share_of(mode) += report_.bytes - before;
        }
    }

private:
    /// A gap this small costs less to send than another call does.
    static constexpr std::size_t most_bridged_bytes = 256;

    [[nodiscard]] std::size_t& share_of(update_mode mode) const noexcept {
        if (mode == update_mode::reactive) { return report_.reactive_bytes; }
        return mode == update_mode::static_data ? report_.static_bytes : report_.each_update_bytes;
    }

    /// Gives a batch buffers of its capacity. `allocated` then says whether that worked.
    void allocate(batch_state& batch) {
        memory_resource& memory = batch.buffers.memory();
        const any_device& device = batch.device;
        const auto fit = [&](void* target, std::size_t stride) {
            ++report_.allocations;
            return device.allocate(target, batch.capacity * stride);
        };
        for (std::size_t at = 0; at < properties_.all().size(); ++at) {
            if (at == batch.buffers.size()) {
                batch.buffers.make_room(1);
                batch.buffers.push_back(device.create(device.device, memory));
            }
            if (!fit(batch.buffers[at], properties_.all()[at].stride)) { return; }
        }
        if (properties_.need_slots()) {
            if (batch.pointer_buffer == nullptr) {
                batch.pointer_buffer = device.create(device.device, memory);
            }
            if (!fit(batch.pointer_buffer, sizeof(std::uint32_t))) { return; }
        }
        batch.allocated = true;
    }

    void send_pointers(batch_state& batch) {
        const std::uint32_t first = std::exchange(batch.first_changed, batch_state::unsent);
        const std::uint32_t last = std::exchange(batch.last_changed, 0);
        if (first > last) { return; }
        stream_.send({&batch, batch.pointer_buffer, first * sizeof(std::uint32_t)},
                     std::as_bytes(batch.pointers.view().subspan(first, last - first + 1)), false);
    }

    /// Every instance of a batch, in order.
    void send_dense(std::size_t property, batch_state& batch) {
        const property_source& source = properties_.source(property);
        for (const instance_run& each : batch.runs) {
            const chunk_ref from = each.from->source;
            const short_index* const rows = batch.instance_rows.data() + each.first;
            if (each.consecutive_rows && source.is_column) {
                send_column(property, batch, each.first, from, {*rows, *rows + each.count}, true);
            } else {
                send_gathered(property, batch, each.first, from, {rows, each.count});
            }
        }
    }

    /// A static value is due when its component is added, since one that is removed and added again
    /// may be back in its old row. After a restore it is due if it was written, by that or before.
    void send_by_chunk(std::size_t property, const chunk_layout& layout, const sync_scope& scope) {
        const slice<const component_id> ids = properties_.source(property).ids;
        const bool is_static = properties_.all()[property].mode == update_mode::static_data;
        const stamp_kind which = is_static && !scope.restored ? stamp_added : stamp_written;
        const stamp since = is_static && scope.restored ? scope.static_since : scope.since;
        bool any_stale = false;
        for (const component_id id : ids) {
            any_stale = any_stale || is_stale(scope.state, id, since, which);
        }
        if (!any_stale && !scope.rearranged) { return; }
        for (const chunk_image* image : layout.images()) {
            if (!any_stale && !image->has_fresh) { continue; }
            row_mask due;
            const row_range among = find_due(*image, ids, since, which, due);
            if (!among.empty()) { send_slots(property, *image, due, among); }
        }
    }

    /// Finds the fresh rows of a chunk, and the shown ones in which any of these is stale. Returns
    /// the rows for which `due` is set.
    static row_range find_due(const chunk_image& image, slice<const component_id> ids, stamp since,
                              stamp_kind which, row_mask& due) noexcept {
        std::uint64_t stamped = 0;
        for (const component_id id : ids) {
            const column_ref values = image.source.find(id);
            if (!values) { return {}; } // sparse, and no row here has it
            stamped |= stale_rows{values, since, which}.blocks(image.size);
        }
        row_range among{0, image.size};
        if (!image.has_fresh) {
            if (stamped == 0) { return {}; }
            among.first = chunk_image::lowest(stamped) * block_rows;
            among.last =
                smaller(image.size, static_cast<row_index>(std::bit_width(stamped)) * block_rows);
        }
        for (block_index block = among.first_block(); block < among.last_block(); ++block) {
            due.words[block] = image.has_fresh ? image.fresh.words[block] : 0;
        }
        for (const component_id id : ids) {
            const stale_rows stale{image.source.find(id), since, which};
            for_each_bit(stamped, [&](block_index block) {
                due.words[block] |= stale.among(block, image.shown.words[block]);
            });
        }
        return among;
    }

    void send_slots(std::size_t property, const chunk_image& image, const row_mask& due,
                    row_range among) {
        if (image.sole != nullptr) {
            send_runs(property, *image.sole, image.source, due, among, &image.shown);
            return;
        }
        slot_masks_.clear();
        slot_masks_.extend(image.segments.size());
        for (segment& each : image.segments) { each.cursor = 0; }
        for (block_index block = among.first_block(); block < among.last_block(); ++block) {
            for (std::uint64_t bits = due.words[block]; bits != 0; bits &= bits - 1) {
                mark_slot(image, image.row_slots[block * block_rows + chunk_image::lowest(bits)]);
            }
        }
        for (std::size_t at = 0; at < image.segments.size(); ++at) {
            if (image.segments[at].cursor != 0) {
                send_runs(property, image.segments[at], image.source, slot_masks_[at],
                          {0, image.segments[at].capacity}, nullptr);
            }
        }
    }

    /// A segment's cursor says whether its mask is in use.
    void mark_slot(const chunk_image& image, chunk_image::row_slot place) noexcept {
        segment& home = image.segments[place.segment];
        row_mask& slot_mask = slot_masks_[place.segment];
        if (std::exchange(home.cursor, 1) == 0) {
            std::memset(slot_mask.words, 0,
                        row_range{0, home.capacity}.last_block() * sizeof(std::uint64_t));
        }
        slot_mask.words[place.slot / block_rows] |= bit_of(place.slot);
    }

    /// `rows` is the shown rows if the slots are simply the rows, or else null.
    void send_runs(std::size_t property, const segment& home, chunk_ref from,
                   const row_mask& slot_mask, row_range among, const row_mask* rows) {
        const std::size_t bridged = most_bridged_bytes / properties_.all()[property].stride;
        for (row_range next = slot_mask.first_run(among); !next.empty();) {
            row_range run = next;
            do {
                run.last = next.last;
                next = slot_mask.first_run({run.last, among.last});
            } while (!next.empty() && next.first - run.last <= bridged);

            const std::uint32_t first = home.first_slot + run.first;
            // A system that the query's terms prove disjoint may be writing the other rows.
            if (rows != nullptr && properties_.source(property).is_column &&
                rows->find(false, run) == run.last) {
                const bool at_an_end = run.first == 0 || run.last == home.capacity;
                send_column(property, *home.batch, first, from, run, at_an_end);
            } else {
                send_gathered(property, *home.batch, first, from,
                              {home.slot_rows() + run.first, run.size()});
            }
        }
    }

    void send_column(std::size_t property, batch_state& batch, std::size_t first, chunk_ref from,
                     row_range rows, bool may_continue) {
        if (!batch.allocated) { return; }
        stream_.send({&batch, batch.buffers[property], first * properties_.all()[property].stride},
                     from.find(properties_.source(property).ids[0]).bytes(rows), may_continue);
    }

    void send_gathered(std::size_t property, batch_state& batch, std::size_t first, chunk_ref from,
                       std::span<const short_index> rows) {
        if (!batch.allocated) { return; }
        const property_source& source = properties_.source(property);
        const std::size_t stride = properties_.all()[property].stride;
        source.gather(
            source.projection, from, rows,
            stream_.stage({&batch, batch.buffers[property], first * stride}, rows.size() * stride));
    }

    upload_stream stream_;
    sync_report& report_;
    const property_table& properties_;
    buffer<row_mask> slot_masks_; ///< by segment
};

} // namespace tessera::detail
