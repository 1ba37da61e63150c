// Waiting for work without missing it or burning a core.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

namespace tessera::detail {

/// A condition variable whose waiters stay awake for a moment first. Within a frame the next piece
/// of work usually comes sooner than a sleeping thread could wake. One mutex guards every call.
class wakeup {
public:
    /// May return early, so call it in a loop.
    void wait(std::unique_lock<std::mutex>& lock) {
        const std::uint64_t seen = rings_.load(std::memory_order_relaxed);
        const auto has_rung = [&] { return rings_.load(std::memory_order_relaxed) != seen; };

        lock.unlock();
        const auto bedtime = std::chrono::steady_clock::now() + patience;
        while (!has_rung() && std::chrono::steady_clock::now() < bedtime) {
            std::this_thread::yield();
        }
        lock.lock();
        if (!has_rung()) { sleepers_.wait(lock); }
    }

    void ring_one() noexcept {
        rings_.fetch_add(1, std::memory_order_relaxed);
        sleepers_.notify_one();
    }
    void ring_all() noexcept {
        rings_.fetch_add(1, std::memory_order_relaxed);
        sleepers_.notify_all();
    }

private:
    static constexpr std::chrono::microseconds patience{100};

    std::atomic<std::uint64_t> rings_{0};
    std::condition_variable sleepers_;
};

} // namespace tessera::detail
