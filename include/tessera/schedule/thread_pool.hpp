// The default executor.
#pragma once

#include <tessera/base/detail/utility.hpp>
#include <tessera/base/failure.hpp>
#include <tessera/schedule/detail/wakeup.hpp>
#include <tessera/schedule/executor.hpp>

#include <string>
#include <vector>

namespace tessera {

/// Worker threads that sleep while there is nothing to do. Several schedules may share one pool.
class thread_pool : detail::pinned {
public:
    /// One thread for each core.
    thread_pool() : thread_pool{std::thread::hardware_concurrency()} {}

    /// `threads` in all, the caller's among them. Zero means one.
    template <std::integral Count>
    explicit thread_pool(Count threads) {
        if (std::cmp_less(threads, 0) || std::cmp_greater(threads, most_threads)) {
            detail::fail({"a thread_pool was asked for ", std::string_view{std::to_string(threads)},
                          " threads, but has from 1 to ", most_threads},
                         "Pass the number of cores that it may use, or nothing for all of them.");
        }
        detail::scope_guard undo{[this] { stop(); }};
        queue_.reserve(static_cast<std::size_t>(threads));
        while (concurrency() < static_cast<std::size_t>(threads)) {
            workers_.emplace_back([this] { serve(); });
        }
        undo.dismiss();
    }

    /// Finishes the tasks that were submitted.
    ~thread_pool() { stop(); }

    /// The workers and the caller.
    [[nodiscard]] std::size_t concurrency() const noexcept { return workers_.size() + 1; }

    /// Queues a task and wakes a worker.
    void submit(task work) {
        const std::lock_guard lock{mutex_};
        queue_.push_back(work);
        queued_.ring_one();
    }

    /// Runs here the tasks that no worker has started.
    void flush() {
        std::unique_lock lock{mutex_};
        run_queued(lock);
    }

private:
    static constexpr std::size_t most_threads = 4096;

    void run_queued(std::unique_lock<std::mutex>& lock) {
        while (!queue_.empty()) {
            const task work = queue_.front();
            queue_.erase(queue_.begin());
            lock.unlock();
            work();
            lock.lock();
        }
    }

    void serve() {
        std::unique_lock lock{mutex_};
        for (run_queued(lock); !stopping_; run_queued(lock)) { queued_.wait(lock); }
    }

    void stop() noexcept {
        {
            const std::lock_guard lock{mutex_};
            stopping_ = true;
            queued_.ring_all();
        }
        for (std::thread& worker : workers_) { worker.join(); }
        flush();
    }

    std::mutex mutex_;
    detail::wakeup queued_;
    std::vector<task> queue_;
    bool stopping_ = false;
    std::vector<std::thread> workers_;
};

} // namespace tessera
