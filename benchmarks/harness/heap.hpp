// Measures the heap, and puts it in the same state for every contender.
#pragma once

#include <cstddef>

namespace bench {

/// Watches `operator new` on all threads while it lives. Only one may live at a time.
class heap_meter {
public:
    heap_meter();
    ~heap_meter();
    heap_meter(const heap_meter&) = delete;
    heap_meter& operator=(const heap_meter&) = delete;

    /// Requested since the meter was made and not yet freed.
    [[nodiscard]] std::size_t live_bytes() const;
    [[nodiscard]] std::size_t allocations() const;
};

/// Stops the allocator from returning freed pages to the system. Otherwise page faults fall on
/// whichever contender's block sizes happen to cross its thresholds. False if it cannot be told.
bool keep_heap_warm();

/// Returns free pages to the system, so that the next world gets other physical memory.
void release_free_pages();

} // namespace bench
