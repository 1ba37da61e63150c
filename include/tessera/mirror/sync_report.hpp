// The counts that a mirror reports.
#pragma once

#include <cstddef>

namespace tessera {

/// What one sync of a mirror uploaded and allocated.
struct sync_report {
    std::size_t bytes = 0;       ///< bytes written to buffers, pointer buffers included
    std::size_t calls = 0;       ///< calls to a buffer's `write`
    std::size_t allocations = 0; ///< calls to a buffer's `allocate`
    /// Batches that cannot be drawn, since a buffer failed. The next sync tries them again.
    std::size_t failed_batches = 0;

    std::size_t reactive_bytes = 0;    ///< the share of `bytes` for reactive properties
    std::size_t static_bytes = 0;      ///< the share of `bytes` for static properties
    std::size_t each_update_bytes = 0; ///< the share of `bytes` for each-update properties
    std::size_t pointer_bytes = 0;     ///< the share of `bytes` for pointer buffers
};

} // namespace tessera
