// The readers of one type of event: who they are, and how far they may fall behind.
#pragma once

#include <tessera/schedule/detail/schedule_board.hpp>

namespace tessera::detail {

/// A reader is idle once this many frames have ended without its turn.
inline constexpr std::uint64_t frames_until_idle = 64;
/// The most events that wait for an idle reader, and for one whose schedule has never run.
inline constexpr std::size_t most_waiting_events = 262'144;
inline constexpr std::size_t most_events_before_first_run = 4'096;

struct reader_seat : pinned {
    /// The same in any process, and after the system has been replaced.
    std::uint64_t key = 0;
    parameter_origin origin;
    std::uint64_t last_turn = 0; ///< as a count of the world's frames
    std::size_t position = 0;    ///< of its next event, unless the events are kept

    /// How many of the oldest of `waiting` events it has to give up. It warns if there are any.
    [[nodiscard]] std::size_t excess(const world_state& state, std::size_t waiting,
                                     std::string_view event) const noexcept {
        const bool has_run = origin.schedule_has_run != nullptr && *origin.schedule_has_run;
        const std::size_t most = has_run ? most_waiting_events : most_events_before_first_run;
        if (waiting <= most || state.progress.frames - last_turn < frames_until_idle) { return 0; }
        const bool named = !origin.system.empty();
        state.warnings.warn({"more than ", most, " events of type ", event, " were waiting for ",
                             named ? "system \"" : "a reader", origin.system, named ? "\"" : "",
                             ", and the oldest were dropped"},
                            "Run the reader's schedule, remove the reader, or stop sending them.");
        return waiting - most / 2;
    }
};

class reader_list : public buffer<reader_seat*> {
public:
    using buffer::buffer;

    /// Gives a seat to the reader that is being built. Returns the one it replaces, or null.
    const reader_seat* join(reader_seat& seat, world_state& state) {
        seat.origin = schedule_board::of(state).building;
        seat.last_turn = state.progress.frames;
        const reader_seat* holder = nullptr;
        seat.key = hash_mix(hash_text(seat.origin.system), seat.origin.part);
        while ((holder = last_with(seat.key)) != nullptr && !replaces(seat, *holder)) {
            ++seat.key;
        }
        push_back(&seat);
        return holder;
    }
    void leave(const reader_seat& seat) noexcept {
        erase_if([&](const reader_seat* each) { return each == &seat; });
    }

private:
    [[nodiscard]] static bool replaces(const reader_seat& fresh, const reader_seat& old) noexcept {
        return fresh.origin.system.data() == old.origin.system.data() &&
               fresh.origin.build != old.origin.build;
    }
    [[nodiscard]] const reader_seat* last_with(std::uint64_t key) const noexcept {
        const reader_seat* found = nullptr;
        for (const reader_seat* each : *this) { found = each->key == key ? each : found; }
        return found;
    }
};

} // namespace tessera::detail
