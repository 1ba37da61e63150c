// A client's record of what the server has sent, and of what its own world has yet to be given.
#pragma once

#include <tessera/replicate/detail/record_reader.hpp>

#include <set>
#include <unordered_map>

namespace tessera::detail::net {

/// The bits of `kept_value::owed`.
enum owed_bit : std::uint8_t {
    owed_value = 1,    ///< it has changed, come or gone, or so has an entity that it names
    owed_switch = 2,   ///< it has been enabled or disabled
    owed_unlisted = 4, ///< only while a whole record is taken: the record has not named it yet
};

/// An entity, or a resource.
struct received_slot {
    entity remote; ///< the server's handle
    entity local;  ///< null until it is created; the game may have destroyed it since
    kept_value* values = nullptr;
    bool is_pending = false;
};

/// A value names one of the server's entities, which the client may or may not have.
struct mention {
    entity target; ///< the server's handle
    std::uint32_t type;
    std::uint64_t rank; ///< of a single link
    std::uint32_t slot;

    friend auto operator<=>(const mention&, const mention&) = default;
};

class received_world : pinned {
public:
    received_world(memory_resource& memory, const travelling_types& described)
        : types{described}, values{memory}, pending{memory}, doomed{memory}, pool_{memory},
          slots_{pool_.get()}, by_target_{pool_.get()}, by_holder_{pool_.get()} {}

    const travelling_types& types;
    value_table values;
    /// The slots that have something for the world. Some may have been emptied since.
    buffer<std::uint32_t> pending;
    /// The local entities that are to be destroyed.
    buffer<entity> doomed;

    /// Null if the slot is empty.
    [[nodiscard]] received_slot* find(std::uint32_t slot) noexcept {
        const auto found = slots_.find(slot);
        return found != slots_.end() ? &found->second : nullptr;
    }
    /// Null if the client has not been given that entity. The result may be dead.
    [[nodiscard]] entity local(entity remote) const noexcept {
        const auto found = is_pending(remote) ? slots_.end() : slots_.find(types.slot_of(remote));
        return found != slots_.end() && found->second.remote == remote ? found->second.local
                                                                       : entity{};
    }

    void take(const record_reader& packet, tick now) {
        values.forget_old(now);
        const slice<const read_record> all = packet.records();
        for (std::size_t i = 0; i < all.size();) {
            const std::size_t count = i + 1 < all.size() && all[i + 1].slot == all[i].slot ? 2 : 1;
            take_slot(packet, all.subspan(i, count), now);
            i += count;
        }
    }

    void retire_all() {
        buffer<std::uint32_t> all{pending.memory()};
        for (const auto& each : slots_) { all.push_back(each.first); }
        std::sort(all.begin(), all.end());
        for (const std::uint32_t slot : all) { retire(slot); }
    }

    /// Has the values that name an entity given to the world again, since it has come or gone.
    void renew_mentions_of(entity remote) {
        for (auto at = by_target_.lower_bound({remote, 0, 0, 0});
             at != by_target_.end() && at->target == remote; ++at) {
            owe(at->slot, at->type);
        }
    }
    void owe(std::uint32_t slot, std::uint32_t type) {
        received_slot* const holder = find(slot);
        if (kept_value* const value = holder != nullptr ? find_in(holder->values, type) : nullptr) {
            make_pending(slot, *holder);
            value->owed |= owed_value;
        }
    }

    void add_mention(const mention& added) {
        if (!added.target) { return; }
        by_holder_.insert(added);
        by_target_.insert(added);
    }
    /// Forgets what the values of a slot name, for the types from `first` until before `end`.
    void forget_mentions(std::uint32_t slot, std::uint32_t first, std::uint32_t end) {
        auto at = by_holder_.lower_bound({{}, first, 0, slot});
        for (; at != by_holder_.end() && at->slot == slot && at->type < end;) {
            by_target_.erase(*at);
            at = by_holder_.erase(at);
        }
    }
    /// Offers the slots whose links of the same type come after this one at its target, in order,
    /// until one is taken.
    void for_each_later(const mention& link, function_ref<bool(const received_slot&)> takes) {
        auto at = by_target_.upper_bound(link);
        while (at != by_target_.end() && at->target == link.target && at->type == link.type &&
               !takes(*find(at->slot))) {
            ++at;
        }
    }

private:
    struct by_holder {
        bool operator()(const mention& a, const mention& b) const noexcept {
            return std::tuple{a.slot, a.type, a.target} < std::tuple{b.slot, b.type, b.target};
        }
    };

    void make_pending(std::uint32_t slot, received_slot& held) {
        if (!held.is_pending) { pending.push_back(slot); }
        held.is_pending = true;
    }

    void take_slot(const record_reader& packet, slice<const read_record> records, tick now) {
        const read_record& first = records[0];
        if (first.kind == record_kind::gone) { return retire(first.slot); }
        const bool is_whole = first.kind == record_kind::whole;
        received_slot& held = is_whole ? occupy(first) : *find(first.slot);
        make_pending(first.slot, held);
        for (kept_value* each = held.values; is_whole && each != nullptr; each = each->next) {
            each->owed |= owed_unlisted;
        }
        for (const read_record& each : records) {
            packet.for_each_value(each,
                                  [&](const value_table::change& given) { set(held, given, now); });
        }
        for (const kept_value* next = held.values; is_whole && next != nullptr;) {
            const kept_value& each = *std::exchange(next, next->next);
            if ((each.owed & owed_unlisted) != 0) {
                set(held, {each.type, 0, presence::absent, {}}, now);
            }
        }
    }

    received_slot& occupy(const read_record& whole) {
        const entity remote = types.is_resource_slot(whole.slot)
                                  ? entity{}
                                  : entity{whole.slot - types.size(), whole.generation};
        if (const received_slot* const old = find(whole.slot); old && old->remote != remote) {
            retire(whole.slot);
        }
        return slots_.try_emplace(whole.slot, received_slot{remote, {}}).first->second;
    }

    /// A value is sent until it is acknowledged, and only the first copy counts as a change.
    void set(received_slot& held, const value_table::change& given, tick now) {
        kept_value* value = find_in(held.values, given.type);
        const presence was = value != nullptr ? value->state : presence::absent;
        const bool differs = (was == presence::absent) != (given.state == presence::absent) ||
                             (value != nullptr && !value->has_bytes(given.bytes));
        if (differs || was != given.state) {
            value = &values.assign(held.values, given, now);
            value->owed |= differs ? owed_value : owed_switch;
        }
        if (value != nullptr) { value->owed &= owed_value | owed_switch; }
    }

    void retire(std::uint32_t slot) {
        received_slot* const held = find(slot);
        if (held == nullptr) { return; }
        if (types.is_resource_slot(slot)) {
            make_pending(slot, *held);
            return set(*held, {slot, 0, presence::absent, {}}, 0);
        }
        renew_mentions_of(held->remote);
        doomed.push_back(held->local);
        forget_mentions(slot, 0, types.size());
        values.clear(held->values);
        slots_.erase(slot);
    }

    node_pool pool_;
    // A packet can name any slot, so a table by index would let it choose how much is allocated.
    std::pmr::unordered_map<std::uint32_t, received_slot> slots_;
    std::pmr::set<mention> by_target_;
    std::pmr::set<mention, by_holder> by_holder_;
};

} // namespace tessera::detail::net
