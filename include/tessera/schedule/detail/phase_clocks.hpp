// How many steps each phase has taken, and how much time they covered.
#pragma once

#include <tessera/schedule/detail/schedule_board.hpp>

namespace tessera::detail {

struct phase_clock {
    std::uint64_t key = 0;
    std::uint64_t ticks = 0;
    std::uint64_t nanoseconds = 0;
};

/// The two kinds are apart because checksums leave out the second, which follows the display rate.
struct fixed_clocks : keyed_table<phase_clock> {};
struct variable_clocks : keyed_table<phase_clock> {};

[[nodiscard]] phase_clock read_clock(const world_state& state, const step_time& now) noexcept;

/// Declares what `read_clock` reads.
void declare_clock_reads(runtime_access& out);

/// Counts a step that has ended.
void advance_clock(world_state& state, const step_time& now);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/phase_clocks.ipp>
#endif
