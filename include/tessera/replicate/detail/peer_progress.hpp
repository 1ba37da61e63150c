// What one peer has been sent, and what it has acknowledged.
#pragma once

#include <tessera/replicate/detail/audience.hpp>
#include <tessera/replicate/detail/backlog.hpp>

namespace tessera::detail::net {

enum class packet_scope : std::uint8_t {
    all_changes,   ///< all that changed since the peer's base
    whole_backlog, ///< the same, put together from the backlog
    part,          ///< some of the backlog
};

/// While all that has changed fits in a packet, one tick says what a peer has, and peers with the
/// same tick get the same bytes. Otherwise the peer has a backlog, with a tick for each slot in it.
class peer_progress : pinned {
public:
    peer_progress(memory_resource& memory, audience& of) noexcept
        : sees{of}, owed{memory}, sent_{memory}, sent_slots_{memory} {}

    audience& sees;
    backlog owed;
    bool has_backlog = false;
    /// The peer has each slot that is not in the backlog as it was at this tick.
    tick covered = 0;

    /// The newest tick of which the peer has acknowledged everything.
    [[nodiscard]] tick base() const noexcept { return acknowledged_[0]; }
    /// With an earlier tick to predict from. A near one magnifies rounding, and a far one is out of
    /// date, so it is about half as far behind the base as that is behind `now`.
    [[nodiscard]] known_ticks known(tick now) const noexcept {
        known_ticks found{base(), 0};
        for (const tick each : std::span{acknowledged_}.subspan(1)) {
            if (each == 0) { break; }
            found.earlier = each;
            if (base() - each >= (now - base()) / 2) { break; }
        }
        return found;
    }

    [[nodiscard]] std::uint64_t next_number() const noexcept { return sent_.next(); }
    [[nodiscard]] bool has_answered() const noexcept { return has_answered_; }

    /// Whether it may have been sent an entity that was visible from one tick until before another.
    [[nodiscard]] bool may_have_seen(tick entered, tick left) const {
        if (entered <= larger(covered, dropped_until_)) { return true; }
        const auto during = later_than<sent_packet>(sent_.begin(), sent_.end(), entered - 1);
        return !during.empty() && during.front().at < left;
    }
    /// Two peers with the same base and the same hash agree on `may_have_seen`.
    [[nodiscard]] std::uint64_t hash_of_sent() const noexcept {
        std::uint64_t hash = hash_mix(0, dropped_until_);
        for (const sent_packet& each : sent_) { hash = hash_mix(hash, each.at); }
        return hash;
    }

    /// `carried` are the slots that a `part` holds. `world_size` is in slots.
    void note_sent(tick at, packet_scope scope, std::span<const std::uint32_t> carried,
                   std::size_t world_size) {
        while (sent_.size() >= most_unanswered ||
               (!sent_.empty() && sent_slots_.size() > most_unanswered * 256 + world_size)) {
            drop_oldest();
        }
        const std::uint64_t first = sent_slots_.next();
        for (const std::uint32_t slot : carried) { sent_slots_.push(slot); }
        sent_.push({at, first, sent_slots_.next(), scope});
    }

    /// A client applies no packet after a newer one, so those that it has passed over are lost.
    void acknowledge(const applied_packets& applied) noexcept {
        has_answered_ = has_answered_ || applied.recent != 0;
        while (sent_.first() < applied.end) {
            if (applied.has(sent_.first())) { note_applied(sent_.front()); }
            drop_oldest();
        }
    }

private:
    struct sent_packet {
        tick at;
        std::uint64_t first_slot; ///< in `sent_slots_`
        std::uint64_t end_slot;
        packet_scope scope;
    };

    static constexpr std::uint64_t most_unanswered = 1024;

    void note_applied(const sent_packet& packet) noexcept {
        for (std::uint64_t i = packet.first_slot; i < packet.end_slot; ++i) {
            if (owed_slot* const slot = owed.find(sent_slots_[i])) {
                slot->known = larger(slot->known, packet.at);
            }
        }
        if (packet.scope == packet_scope::part) { return; }
        if (packet.at != base()) {
            std::shift_right(std::begin(acknowledged_), std::end(acknowledged_), 1);
            acknowledged_[0] = packet.at;
        }
        if (packet.scope == packet_scope::whole_backlog && packet.at >= sees.forgotten_until()) {
            owed.clear();
            has_backlog = false;
        }
        if (!has_backlog) { covered = base(); }
    }

    void drop_oldest() noexcept {
        dropped_until_ = sent_.front().at;
        sent_slots_.drop(sent_.front().end_slot - sent_slots_.first());
        sent_.drop();
    }

    tick acknowledged_[8] = {}; ///< the newest first
    fifo<sent_packet> sent_;    ///< by number
    fifo<std::uint32_t> sent_slots_;
    tick dropped_until_ = 0; ///< the tick of the last packet that left `sent_`
    bool has_answered_ = false;
};

} // namespace tessera::detail::net
