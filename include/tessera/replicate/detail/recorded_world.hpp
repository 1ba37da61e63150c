// The server's record of its world: each value that travels, and the tick at which it changed.
#pragma once

#include <tessera/replicate/detail/travelling_types.hpp>

#include <algorithm>

namespace tessera::detail::net {

/// An entity, or a resource.
struct recorded_slot {
    entity handle; ///< null if the slot is empty
    kept_value* values = nullptr;
    tick born = 0;
    tick renewed = 0; ///< a peer that knows it from before this needs all of it again
    tick changed = 0;
    peer owner{};
};

/// An entity was visible from one tick until just before another.
struct ended_stay {
    tick entered;
    tick at;
    std::uint32_t slot;
};

/// The entries of a log, which is in the order of their `at`, that are later than a tick.
template <class Entry>
[[nodiscard]] slice<const Entry> later_than(const Entry* first, const Entry* last, tick when) {
    first = std::partition_point(first, last, [&](const Entry& each) { return each.at <= when; });
    return {first, static_cast<std::size_t>(last - first)};
}

/// When each slot last had some event. Its length follows the slots, and not the events.
class slot_log {
public:
    struct entry {
        tick at;
        std::uint32_t slot;
    };

    explicit slot_log(memory_resource& memory) noexcept : entries_{memory} {}

    void add(std::uint32_t slot, tick at) { entries_.push_back({at, slot}); }
    /// It may hold a slot's earlier events too.
    [[nodiscard]] slice<const entry> since(tick when) const {
        return later_than<entry>(entries_.begin(), entries_.end(), when);
    }
    /// Drops the entries that are not `latest_of(slot)`, if they are the greater part.
    template <class LatestOf>
    void tidy(std::size_t slot_count, LatestOf latest_of) {
        if (entries_.size() > 2 * slot_count + 64) {
            entries_.erase_if([&](entry each) { return latest_of(each.slot) != each.at; });
        }
    }

private:
    buffer<entry> entries_;
};

class recorded_world : pinned {
public:
    recorded_world(memory_resource& memory, const travelling_types& described)
        : types{described}, values{memory}, changes{memory}, deaths{memory}, slots_{memory} {
        slots_.pad_to(types.size(), {});
    }

    const travelling_types& types;
    value_table values;
    slot_log changes;
    fifo<ended_stay> deaths;

    [[nodiscard]] tick now() const noexcept { return now_; }
    void advance() {
        values.forget_old(++now_);
        changes.tidy(slots_.size(), [&](std::uint32_t slot) { return slots_[slot].changed; });
    }

    [[nodiscard]] std::size_t size() const noexcept { return slots_.size(); }
    [[nodiscard]] const recorded_slot& operator[](std::uint32_t slot) const noexcept {
        return slots_[slot];
    }
    [[nodiscard]] bool holds(std::uint32_t slot, entity handle) const noexcept {
        return slot < size() && slots_[slot].handle == handle;
    }

    /// Puts an entity in a slot, in place of any other.
    void occupy(std::uint32_t slot, entity handle) {
        if (holds(slot, handle)) { return; }
        slots_.pad_to(slot + std::size_t{1}, {});
        vacate(slot);
        touch(slot);
        slots_[slot] = {.handle = handle, .born = now_, .renewed = now_, .changed = now_};
    }
    void vacate(std::uint32_t slot) {
        recorded_slot& left = slots_[slot];
        if (!left.handle) { return; }
        deaths.push({left.born, now_, slot});
        values.clear(left.values);
        left = {};
    }

    /// Records a value, unless it is as it was.
    TESSERA_DETAIL_INLINE void set(std::uint32_t slot, const travelling_type& type, presence state,
                                   byte_span bytes = {}) {
        kept_value* const old = find_in(slots_[slot].values, type.number);
        if (old != nullptr ? old->state == state && old->has_bytes(bytes)
                           : state == presence::absent) {
            return;
        }
        touch(slot);
        if (old != nullptr && old->state == state && old->size == bytes.size() &&
            type.rounded.empty()) {
            return value_table::overwrite(*old, bytes, now_);
        }
        values.assign(slots_[slot].values, {type.number, type.rounded.size(), state, bytes}, now_);
    }

    void set_owner(std::uint32_t slot, peer owner) {
        recorded_slot& owned = slots_[slot];
        if (owned.owner == owner) { return; }
        for (const kept_value* value = owned.values; value != nullptr; value = value->next) {
            if (!types[value->type].owner_only) { continue; }
            // Sent whole, it brings these values to the new owner and takes them from the old.
            touch(slot);
            owned.renewed = now_;
        }
        owned.owner = owner;
    }

private:
    void touch(std::uint32_t slot) {
        if (slots_[slot].changed == now_) { return; }
        changes.add(slot, now_);
        slots_[slot].changed = now_;
    }

    buffer<recorded_slot> slots_;
    tick now_ = 0;
};

} // namespace tessera::detail::net
