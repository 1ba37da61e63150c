// Turns many small writes into few calls to the device, and counts them.
#pragma once

#include <tessera/mirror/detail/batch_table.hpp>

namespace tessera {

/// What one sync did.
struct sync_report {
    std::size_t bytes = 0;       ///< written to buffers, the pointer buffers among them
    std::size_t calls = 0;       ///< to a buffer's `write`
    std::size_t allocations = 0; ///< calls to a buffer's `allocate`
    /// Batches that cannot be drawn, since a buffer failed. The next sync tries them again.
    std::size_t failed_batches = 0;

    std::size_t reactive_bytes = 0;    ///< the share of `bytes` for reactive properties
    std::size_t static_bytes = 0;      ///< for static ones
    std::size_t each_update_bytes = 0; ///< for each-update ones
    std::size_t pointer_bytes = 0;     ///< for pointer buffers
};

namespace detail {

/// A place in one of a batch's buffers.
struct upload_target {
    batch_state* batch = nullptr;
    void* destination = nullptr;
    std::size_t offset = 0;
};

class upload_stream {
public:
    explicit upload_stream(memory_resource& memory) noexcept : staged_{memory} {}

    sync_report report;

    void restart() noexcept {
        report = {};
        staged_.clear();
    }

    /// Room for `size` bytes, to fill before the next call.
    [[nodiscard]] std::byte* stage(const upload_target& to, std::size_t size) {
        if (to.destination != pending_.destination ||
            to.offset != pending_.offset + staged_.size() || staged_.size() >= most_staged) {
            flush();
        }
        if (staged_.empty()) { pending_ = to; }
        return staged_.extend(size);
    }

    /// `may_continue` says that the next bytes may follow these, so that staging can save a call.
    void send(const upload_target& to, std::span<const std::byte> bytes, bool may_continue) {
        if (may_continue && bytes.size() < least_direct) {
            std::memcpy(stage(to, bytes.size()), bytes.data(), bytes.size());
        } else {
            write(to, bytes);
        }
    }

    void flush() {
        if (!staged_.empty()) { write(pending_, staged_.view()); }
        staged_.clear();
    }

private:
    static constexpr std::size_t least_direct = 4096;
    static constexpr std::size_t most_staged = std::size_t{128} * 1024; // stays in cache

    void write(const upload_target& to, std::span<const std::byte> bytes) {
        if (!to.batch->allocated) { return; }
        ++report.calls;
        to.batch->allocated = to.batch->device.write(to.destination, to.offset, bytes);
        if (to.batch->allocated) { report.bytes += bytes.size(); }
    }

    buffer<std::byte> staged_;
    upload_target pending_;
};

} // namespace detail
} // namespace tessera
