// The entities that one peer is owed, when they do not all fit in a packet.
#pragma once

#include <tessera/replicate/detail/envelope.hpp>
#include <tessera/replicate/detail/fifo.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/base/detail/slot_table.hpp>
#endif

namespace tessera::detail::net {

struct owed_slot {
    tick known;      ///< the peer has acknowledged the slot as it was at this tick
    tick changed;    ///< it has to acknowledge this tick or a later one; zero if it is not owed
    bool may_be_had; ///< whether the peer may have an entity in the slot
};

/// The next slot is the one whose priority, times the packets for which it has waited, is greatest,
/// so none waits for ever. Slots of about one priority share a queue, so a choice looks only at the
/// front of each.
class backlog : pinned {
public:
    explicit backlog(memory_resource& memory) noexcept : slots_{memory}, queues_{&memory} {}

    /// Null if the slot is not owed.
    [[nodiscard]] owed_slot* find(std::uint32_t slot) const noexcept {
        return slots_.find(slot).changed != 0 ? &slots_[slot] : nullptr;
    }

    /// The slot is not owed yet. `packet` is the number of the first that may take it.
    void add(std::uint32_t slot, owed_slot owed, float priority, std::uint64_t packet) {
        slots_.claim(slot);
        scope_guard undo{[&] { slots_.release(slot); }};
        queue_for(priority).push({packet, slot});
        undo.dismiss();
        slots_[slot] = owed;
    }

    /// Finds the slot whose turn it is. False if this packet has had them all.
    [[nodiscard]] bool choose(std::uint64_t packet) noexcept {
        double most = 0;
        for (std::size_t i = 0; i < queues_.size(); ++i) {
            if (queues_[i].waiting.empty()) { continue; }
            const std::uint64_t waited = packet + 1 - queues_[i].waiting.front().since;
            const double urgency = double{queues_[i].priority} * static_cast<double>(waited);
            if (urgency > most) {
                most = urgency;
                chosen_ = i;
            }
        }
        return most > 0;
    }
    [[nodiscard]] std::uint32_t chosen() const noexcept {
        return queues_[chosen_].waiting.front().slot;
    }
    /// It has been sent in `packet`, and waits again in case that is lost.
    void requeue_chosen(float priority, std::uint64_t packet) {
        const std::uint32_t slot = chosen();
        queue_for(priority).push({packet + 1, slot});
        queues_[chosen_].waiting.drop();
    }
    void drop_chosen() noexcept {
        slots_[chosen()] = {};
        slots_.release(chosen());
        queues_[chosen_].waiting.drop();
    }

    /// Gives its memory back too.
    void clear() noexcept {
        slots_.reset();
        queues_.clear();
    }

private:
    struct waiting_slot {
        std::uint64_t since; ///< a packet's number
        std::uint32_t slot;
    };
    struct queue {
        float priority;
        fifo<waiting_slot> waiting;
    };

    fifo<waiting_slot>& queue_for(float priority) {
        constexpr float highest = 4096;
        const float bounded = priority > 1 / highest ? smaller(priority, highest) : 1 / highest;
        constexpr std::uint32_t four_steps_an_octave = 0xFFE00000U;
        const auto level =
            std::bit_cast<float>(std::bit_cast<std::uint32_t>(bounded) & four_steps_an_octave);
        for (queue& each : queues_) {
            if (each.priority == level) { return each.waiting; }
        }
        queues_.push_back({level, fifo<waiting_slot>{*queues_.get_allocator().resource()}});
        return queues_.back().waiting;
    }

    slot_table<owed_slot> slots_;
    std::pmr::vector<queue> queues_;
    std::size_t chosen_ = 0;
};

} // namespace tessera::detail::net
