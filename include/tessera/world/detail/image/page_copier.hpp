// Copies many short runs of bytes at the speed of one long one.
#pragma once

#include <tessera/base/detail/memory.hpp>

#include <cstring>

namespace tessera::detail {

/// `memcpy` writes around the cache when a run is too long to stay there, which saves reading what
/// it overwrites. It sees only one page at a time, so this makes that choice for all of them. Other
/// threads may see the copies once it is destroyed.
class page_copier : pinned {
public:
    /// The least total that is written around the cache.
    static constexpr std::size_t streamed_bytes = std::size_t{16} << 20U;

    explicit page_copier(std::size_t total_bytes) noexcept
        : streams_{can_stream && total_bytes >= streamed_bytes} {}
    ~page_copier() {
        if (streams_) { fence(); }
    }

    void copy(std::byte* to, const std::byte* from, std::size_t size) const noexcept {
        if (!streams_ || size < 4 * cache_line) {
            std::memcpy(to, from, size);
            return;
        }
        std::size_t at = (0 - reinterpret_cast<std::uintptr_t>(to)) % cache_line;
        std::memcpy(to, from, at);
        // The hardware prefetches within a page of memory, so four at once keep more reads open.
        for (; size - at >= 4 * memory_page; at += 4 * memory_page) {
            for (std::size_t line = at; line < at + memory_page; line += cache_line) {
                for (std::size_t way = 0; way < 4 * memory_page; way += memory_page) {
                    stream_line(to + line + way, from + line + way);
                }
            }
        }
        for (; size - at >= cache_line; at += cache_line) { stream_line(to + at, from + at); }
        std::memcpy(to + at, from + at, size - at);
    }

private:
    static constexpr std::size_t memory_page = 4096;

#if defined(__GNUC__) && defined(__SSE2__)
    static constexpr bool can_stream = true;
    static void stream_line(std::byte* to, const std::byte* from) noexcept {
        using lane [[gnu::vector_size(16)]] = long long;
        for (std::size_t at = 0; at < cache_line; at += sizeof(lane)) {
            lane value;
            std::memcpy(&value, from + at, sizeof value);
#if defined(__clang__)
            __builtin_nontemporal_store(value, reinterpret_cast<lane*>(to + at));
#else
            __builtin_ia32_movntdq(reinterpret_cast<lane*>(to + at), value);
#endif
        }
    }
    static void fence() noexcept { __builtin_ia32_sfence(); }
#else
    static constexpr bool can_stream = false;
    static void stream_line(std::byte* to, const std::byte* from) noexcept {
        std::memcpy(to, from, cache_line);
    }
    static void fence() noexcept {}
#endif

    bool streams_;
};

} // namespace tessera::detail
