// Commands as a system parameter.
#pragma once

#include <tessera/command/commands.hpp>
#include <tessera/schedule/detail/schedule_board.hpp>

namespace tessera {

/// The pieces of a split system are joined before they apply, so where they parted cannot show.
template <>
struct system_parameter<commands> {
    static constexpr bool splittable = true;

    explicit system_parameter(world& source)
        : recorded_{source}, board_{detail::schedule_board::of(detail::state_of(source))} {}

    [[nodiscard]] commands& get() noexcept { return recorded_; }
    void merge(system_parameter& later) {
        detail::stream_of(recorded_).take_from(detail::stream_of(later.recorded_));
    }
    void finish() { loads_ = stream().state().loads; }
    void apply() {
        if (loads_ != stream().state().loads) {
            stream().note_load();
        } // an earlier system's command did it
        board_.skipped_commands += recorded_.apply();
    }
    void discard() noexcept { detail::stream_of(recorded_).abandon(); }

private:
    [[nodiscard]] detail::command_stream& stream() noexcept { return detail::stream_of(recorded_); }

    commands recorded_;
    detail::schedule_board& board_;
    std::uint64_t loads_ = 0; ///< when the system last ran
};

} // namespace tessera
