// The hook for tracers and profilers.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <string_view>

namespace tessera {

/// Hears of each frame, system, piece of a split system, and application of commands. Calls come
/// from the thread that does the work, so from several at once, and nest on each. A name ends in a
/// null, and lives until the schedule's systems, their settings or its phases change.
class profiler {
public:
    virtual ~profiler() = default;
    /// Work of this name starts on this thread.
    virtual void begin(std::string_view name) noexcept = 0;
    /// It has ended, perhaps by an exception.
    virtual void end(std::string_view name) noexcept = 0;
};

} // namespace tessera
