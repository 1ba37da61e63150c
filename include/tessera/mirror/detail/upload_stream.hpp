// Turns many small writes into few calls to the device, and counts them.
#pragma once

#include <tessera/mirror/detail/batch_state.hpp>
#include <tessera/mirror/sync_report.hpp>

namespace tessera::detail {

/// A place in one of a batch's buffers.
struct upload_target {
    batch_state* batch = nullptr;
    void* destination = nullptr;
    std::size_t offset = 0;
};

class upload_stream {
public:
    upload_stream(memory_resource& memory, sync_report& report) noexcept
        : report_{report}, staged_{memory} {}

    /// Drops what an interrupted sync left staged.
    void restart() noexcept { staged_.clear(); }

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
        ++report_.calls;
        to.batch->allocated = to.batch->device.write(to.destination, to.offset, bytes);
        if (to.batch->allocated) { report_.bytes += bytes.size(); }
    }

    sync_report& report_;
    buffer<std::byte> staged_;
    upload_target pending_;
};

} // namespace tessera::detail
