// Reading and advancing the clock of a phase.
#pragma once

#include <tessera/schedule/detail/phase_clocks.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY phase_clock read_clock(const world_state& state,
                                           const step_time& now) noexcept {
    const keyed_table<phase_clock>* clocks = find_own_resource<const fixed_clocks>(state);
    if (!now.is_fixed) { clocks = find_own_resource<const variable_clocks>(state); }
    const phase_clock* const found = clocks != nullptr ? clocks->find(now.clock) : nullptr;
    return found != nullptr ? *found : phase_clock{};
}

TESSERA_DETAIL_COLD_BODY void declare_clock_reads(runtime_access& out) {
    out.add(own_resource_reads<fixed_clocks, variable_clocks>{});
}

TESSERA_DETAIL_BODY void advance_clock(world_state& state, const step_time& now) {
    using table = keyed_table<phase_clock>;
    table& clocks = now.is_fixed ? static_cast<table&>(open_own_resource<fixed_clocks>(state))
                                 : open_own_resource<variable_clocks>(state);
    phase_clock& own = clocks.open(now.clock, "phases whose systems take a frame_clock");
    own.nanoseconds += static_cast<std::uint64_t>(now.step.count());
    if (++own.ticks == 1) { // which phase steps first depends on the display rate
        shell_sort(clocks.entries, clocks.count,
                   [](const phase_clock& a, const phase_clock& b) { return a.key < b.key; });
    }
}

} // namespace tessera::detail
