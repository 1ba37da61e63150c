// Sends a property's values, in either layout, and the pointers.
#pragma once

#include <tessera/mirror/detail/chunk_layout.hpp>
#include <tessera/mirror/property.hpp>
#include <tessera/mirror/upload_stream.hpp>

namespace tessera::detail {

class uploader {
public:
    uploader(memory_resource& memory, const property_table& properties) noexcept
        : stream{memory}, properties_{properties}, slot_masks_{memory} {}

    upload_stream stream;

    /// Gives a batch buffers of its capacity. `allocated` then says whether that worked.
    void allocate(batch_state& batch) {
        memory_resource& memory = batch.buffers.memory();
        const any_device& device = batch.device;
        const auto fit = [&](void* target, std::size_t stride) {
            ++stream.report.allocations;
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
        stream.send({&batch, batch.pointer_buffer, first * sizeof(std::uint32_t)},
                    std::as_bytes(batch.pointers.view().subspan(first, last - first + 1)), false);
    }

    /// Every instance of a batch, in order.
    void send_dense(std::size_t property, batch_state& batch) {
        const property_source& source = properties_.source(property);
        for (const stretch& each : batch.stretches) {
            const column& values = *each.image->source->find(source.id);
            const short_index* const rows = batch.instance_rows.data() + each.first;
            if (each.consecutive_rows && source.is_column) {
                send_column(property, batch, each.first, values, {*rows, *rows + each.count}, true);
            } else {
                send_gathered(property, batch, each.first, values, {rows, each.count});
            }
        }
    }

    /// The fresh rows of a chunk, and the shown ones that `track` stamped after `since`.
    void send_slots(std::size_t property, const chunk_image& image, const column& values,
                    const stamp_track& track, stamp since) {
        const std::uint64_t stamped = track.newer_blocks(image.size, since);
        row_range among{0, image.size};
        if (!image.has_fresh) {
            if (stamped == 0) { return; }
            among.first = chunk_image::lowest(stamped) * block_rows;
            among.last =
                smaller(image.size, static_cast<row_index>(std::bit_width(stamped)) * block_rows);
        }
        row_mask due;
        for (block_index block = among.first_block(); block < among.last_block(); ++block) {
            due.words[block] = image.has_fresh ? image.fresh.words[block] : 0;
            if ((stamped & bit_of(block)) != 0) {
                due.words[block] |= track.newer(block, image.shown.words[block], since);
            }
        }
        if (image.sole != nullptr) {
            send_runs(property, *image.sole, values, due, among, &image.shown);
            return;
        }
        slot_masks_.clear();
        slot_masks_.extend(image.segments.size());
        for (segment& each : image.segments) { each.cursor = 0; }
        for (block_index block = among.first_block(); block < among.last_block(); ++block) {
            for (std::uint64_t bits = due.words[block]; bits != 0; bits &= bits - 1) {
                mark_slot(image, image.seats[block * block_rows + chunk_image::lowest(bits)]);
            }
        }
        for (std::size_t at = 0; at < image.segments.size(); ++at) {
            if (image.segments[at].cursor != 0) {
                send_runs(property, image.segments[at], values, slot_masks_[at],
                          {0, image.segments[at].capacity}, nullptr);
            }
        }
    }

private:
    /// A gap this small costs less to send than another call does.
    static constexpr std::size_t most_bridged_bytes = 256;

    /// A segment's cursor says whether its mask is in use.
    void mark_slot(const chunk_image& image, chunk_image::seat place) noexcept {
        segment& home = image.segments[place.segment];
        row_mask& slot_mask = slot_masks_[place.segment];
        if (std::exchange(home.cursor, 1) == 0) {
            std::memset(slot_mask.words, 0,
                        row_range{0, home.capacity}.last_block() * sizeof(std::uint64_t));
        }
        slot_mask.words[place.slot / block_rows] |= bit_of(place.slot);
    }

    /// `rows` is the shown rows if the slots are simply the rows, or else null.
    void send_runs(std::size_t property, const segment& home, const column& values,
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
                send_column(property, *home.batch, first, values, run, at_an_end);
            } else {
                send_gathered(property, *home.batch, first, values,
                              {home.slot_rows() + run.first, run.size()});
            }
        }
    }

    void send_column(std::size_t property, batch_state& batch, std::size_t first,
                     const column& values, row_range rows, bool may_continue) {
        if (!batch.allocated) { return; }
        stream.send({&batch, batch.buffers[property], first * values.stride},
                    {values.cell(rows.first), std::size_t{rows.size()} * values.stride},
                    may_continue);
    }

    void send_gathered(std::size_t property, batch_state& batch, std::size_t first,
                       const column& values, std::span<const short_index> rows) {
        if (!batch.allocated) { return; }
        const property_source& source = properties_.source(property);
        const std::size_t stride = properties_.all()[property].stride;
        source.gather(
            source.projection, values, rows,
            stream.stage({&batch, batch.buffers[property], first * stride}, rows.size() * stride));
    }

    const property_table& properties_;
    buffer<row_mask> slot_masks_; ///< by segment
};

} // namespace tessera::detail
