// How far a query with `changed` terms had looked, at the moments that a rollback can return to.
#pragma once

#include <tessera/world/detail/world_state.hpp>

namespace tessera::detail {

/// A restore stamps only what differs. But a value that was news to a query when it was captured
/// must be news again, since what the query did about it has been undone. So the query goes back to
/// where it stood then.
class seen_history {
public:
    explicit seen_history(const world_state& state) noexcept
        : past_{state.memory}, replacements_{state.replacements} {}

    /// Allocates, once, what the other calls need.
    void start() { past_.pad_to(length, {}); }

    [[nodiscard]] TESSERA_DETAIL_INLINE bool is_behind(const world_state& state) const noexcept {
        return !past_.empty() && replacements_ != state.replacements;
    }

    /// Moves `seen` to `next`.
    void advance(const world_state& state, stamp& seen, stamp next) noexcept {
        replace(state, seen, next, state.clock.now());
    }

    /// Moves `seen` back for the replacements that have happened since the last call.
    TESSERA_DETAIL_NOINLINE void rewind(const world_state& state, stamp& seen) noexcept {
        const bool is_one =
            std::exchange(replacements_, state.replacements) + 1 == state.replacements;
        stamp then =
            is_one && state.restored_moment >= forgotten_ && state.restored_moment != 0 ? seen : 0;
        for (const entry& each : past_) {
            if (each.until > state.restored_moment) { then = smaller(then, each.seen); }
        }
        replace(state, seen, then, state.replaced_at);
    }

private:
    static constexpr std::size_t length = 32;

    struct entry {
        stamp seen;
        stamp until;
    };

    /// Only a value that held while a frame was captured is worth remembering.
    void replace(const world_state& state, stamp& seen, stamp next, stamp when) noexcept {
        if (!past_.empty() && state.captured_at >= last_change_) {
            entry& oldest = past_[count_++ % length];
            forgotten_ = larger(forgotten_, oldest.until);
            oldest = {seen, when};
        }
        last_change_ = when;
        seen = next;
    }

    buffer<entry> past_;
    std::size_t count_ = 0;
    stamp forgotten_ = 0; ///< nothing is known of the moments before this
    stamp last_change_ = 0;
    std::uint64_t replacements_;
};

} // namespace tessera::detail
