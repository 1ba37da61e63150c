// The options for how a schedule runs its frames.
#pragma once

#include <tessera/schedule/detail/durations.hpp>

namespace tessera {

/// Choices for a whole schedule. None of them changes a result.
struct schedule_options {
    /// Lets neighbouring per-entity systems share one pass, where that cannot show.
    bool fuse = false;
    /// The least work, by recent timings, for which another thread is woken. Zero: any work.
    std::chrono::nanoseconds wake_threshold = std::chrono::microseconds{50};
};

} // namespace tessera
