// Which computeds and groups parallel systems are refreshing right now.
#pragma once

#include <tessera/base/detail/memory.hpp>

#include <atomic>
#include <bit>

namespace tessera::detail {

/// A helper starts no system that would wait for one of these refreshes. Its thread may have come
/// from a wait inside a subtask of that very refresh, which then would never end. A world has one
/// board, on which each computed has one of 64 places.
class refresh_board : pinned {
public:
    explicit refresh_board(memory_resource& /*memory*/) noexcept {}

    [[nodiscard]] std::uint32_t take_place() noexcept { return next_place_++ % places; }

    void begin(std::uint32_t place) noexcept { ++busy_[place]; }
    void end(std::uint32_t place) noexcept {
        --busy_[place];
        if (on_end) { on_end(); }
    }

    /// `bits` has a bit for each place.
    [[nodiscard]] bool is_any_busy(std::uint64_t bits) const noexcept {
        for (; bits != 0; bits &= bits - 1) {
            if (busy_[std::countr_zero(bits)] != 0) { return true; }
        }
        return false;
    }

    /// Set while systems run in parallel.
    function_ref<void()> on_end;

private:
    static constexpr std::uint32_t places = 64;

    std::atomic<std::uint32_t> busy_[places] = {};
    std::uint32_t next_place_ = 0;
};

} // namespace tessera::detail
