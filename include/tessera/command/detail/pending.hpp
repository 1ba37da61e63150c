// Handles of entities that commands have yet to create.
#pragma once

#include <tessera/world/detail/world_state.hpp>

namespace tessera::detail {

/// A pending handle has its number in a *round* for an index, and the round's tag for a generation.
/// A buffer that has taken over the commands of others has several rounds.
class pending_entities {
public:
    explicit pending_entities(memory_resource& memory) noexcept
        : rounds_{memory}, created_{memory} {}

    [[nodiscard]] entity issue(world_state& state) {
        created_.make_room(1);
        if (!is_open_) {
            rounds_.push_back({++state.command_rounds, created_.size(), 0});
            is_open_ = true;
        }
        if (rounds_.back().count == first_pending_index) [[unlikely]] {
            fail({"one tessera::commands holds ", first_pending_index,
                  " creations, more than a world has room for"},
                 "Create fewer entities.");
        }
        created_.push_back({});
        return {first_pending_index + rounds_.back().count++, rounds_.back().tag};
    }

    /// Where the real handle goes, which is null until then. Null if the handle is not from here.
    [[nodiscard]] entity* find(entity pending) const noexcept {
        const std::uint32_t number = pending.index() - first_pending_index;
        for (std::size_t tried = 0; tried < rounds_.size(); ++tried) {
            const round& each = rounds_[(recent_ + tried) % rounds_.size()];
            if (each.tag != pending.generation()) { continue; }
            return number < each.count ? &created_[each.first + number] : nullptr;
        }
        return nullptr;
    }

    /// Any other handle is returned as it is. The search starts where the last one ended.
    [[nodiscard]] TESSERA_DETAIL_INLINE entity real(entity handle) noexcept {
        if (handle.index() < first_mapped_) [[likely]] { return handle; }
        if (!is_pending(handle)) { return handle ? gone : handle; }
        const entity* const found = seek(handle);
        return found != nullptr ? *found : entity{};
    }
    entity* seek(entity pending) noexcept;

    /// Has those who keep pending handles replace the ones from here: by null, if never created.
    void publish(world_state& state) const;

    /// From now on, the entities that have been created count as dead.
    void forget_created() noexcept {
        for (entity& each : created_) { each = each ? gone : each; }
    }
    /// Sets whether `real` takes every handle that is not pending for a dead one.
    void disown_real(bool on) noexcept { first_mapped_ = on ? 0 : first_pending_index; }

    /// It changes nothing if it fails.
    void take_from(pending_entities& other);

    void clear() noexcept;

private:
    static constexpr entity gone{entity_table::no_slot, 1}; ///< no world has this slot

    struct round {
        std::uint32_t tag;
        std::size_t first; ///< in `created_`
        std::uint32_t count;
    };

    buffer<round> rounds_;
    buffer<entity> created_;
    std::size_t recent_ = 0;
    std::uint32_t first_mapped_ = first_pending_index;
    bool is_open_ = false; ///< the last round is this buffer's own
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/command/detail/pending.ipp>
#endif
