// Time as a system parameter.
#pragma once

#include <tessera/schedule/detail/phase_clocks.hpp>

namespace tessera {

/// A system parameter: the time of the phase that the system runs in.
class frame_clock {
public:
    /// The clock of a first step of this length, so that a test can call a system directly.
    explicit frame_clock(std::chrono::nanoseconds length) noexcept
        : frame_clock{{.step = length, .real_step = length, .real_total = length}, {}} {}

    /// The time that this step covers: a fixed phase's interval, or else the time given to `run`
    /// times the phase's speed.
    [[nodiscard]] std::chrono::nanoseconds step() const noexcept { return now_.step; }
    /// The time that this step covers, in seconds.
    [[nodiscard]] TESSERA_DETAIL_INLINE float seconds() const noexcept { return seconds_; }

    /// How many steps the phase took before this one. It rolls back, and is saved.
    [[nodiscard]] std::uint64_t tick() const noexcept { return past_.ticks; }
    /// The time that the phase's earlier steps covered. It rolls back, and is saved.
    [[nodiscard]] std::chrono::nanoseconds total() const noexcept {
        return std::chrono::nanoseconds{static_cast<std::int64_t>(past_.nanoseconds)};
    }

    /// The time given to `run`, in seconds, whatever the phase's speed. It is for menus, and does
    /// not replay.
    [[nodiscard]] float real_seconds() const noexcept { return in_seconds(now_.real_step); }
    /// All the time given to this schedule's `run` so far. It does not roll back.
    [[nodiscard]] std::chrono::nanoseconds real_total() const noexcept { return now_.real_total; }

    /// For drawing: how far the schedule's quickest fixed phase is towards its next step, from 0 up
    /// to 1. It is zero within a fixed step.
    [[nodiscard]] double fraction() const noexcept { return now_.fraction; }

private:
    friend struct system_parameter<frame_clock>;

    frame_clock(const detail::step_time& now, detail::phase_clock past) noexcept
        : now_{now}, past_{past}, seconds_{in_seconds(now.step)} {}

    static float in_seconds(std::chrono::nanoseconds time) noexcept {
        return static_cast<float>(static_cast<double>(time.count()) / 1e9);
    }

    detail::step_time now_;
    detail::phase_clock past_;
    float seconds_;
};

template <>
struct system_parameter<frame_clock> {
    static constexpr bool splittable = true;

    explicit system_parameter(world& source)
        : link_{detail::state_of(source)},
          board_{detail::schedule_board::of(detail::state_of(source))} {}

    static void declare(runtime_access& out) { detail::declare_clock_reads(out); }

    [[nodiscard]] frame_clock get() {
        const detail::world_state& state = link_.state("a frame_clock");
        if (board_.now.lacks_time && !std::exchange(has_warned_, true)) {
            state.warnings.warn({"the frame_clock stands still, since run was given no time"},
                                "Pass run the time that has passed, or give the phase a fixed step "
                                "with every.");
        }
        return {board_.now, detail::read_clock(state, board_.now)};
    }

private:
    detail::world_link link_;
    const detail::schedule_board& board_;
    bool has_warned_ = false;
};

} // namespace tessera
