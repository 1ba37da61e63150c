// The default executor.
#pragma once

#include <tessera/base/detail/utility.hpp>
#include <tessera/base/failure.hpp>
#include <tessera/schedule/detail/executor_loan.hpp>
#include <tessera/schedule/detail/task_queue.hpp>
#include <tessera/schedule/executor.hpp>

#include <string>

namespace tessera {

/// Worker threads that sleep while there is nothing to do. Several schedules may share one pool.
class thread_pool : detail::pinned {
public:
    /// One thread for each core.
    thread_pool();

    /// `threads` in all, the caller's among them. Zero means one.
    template <std::integral Count>
    explicit thread_pool(Count threads) {
        if (std::cmp_less(threads, 0) || std::cmp_greater(threads, most_threads)) {
            detail::fail({"a thread_pool was asked for ", std::string_view{std::to_string(threads)},
                          " threads, but has from 1 to ", most_threads},
                         "Pass the number of cores that it may use, or nothing for all of them.");
        }
        start(static_cast<std::size_t>(threads));
    }

    /// Finishes the tasks that were submitted. It is refused during a frame that runs on the pool,
    /// and from one of its tasks.
    ~thread_pool();

    /// The workers and the caller.
    [[nodiscard]] std::size_t concurrency() const noexcept { return concurrency_; }

    /// Queues a task and wakes a worker.
    void submit(task work) { queue_.push(work); }

    /// Runs here the tasks that no worker has started.
    void flush() { queue_.drain(); }

private:
    friend struct detail::queue_access;
    struct worker_list;

    static constexpr std::size_t most_threads = 4096;

    void start(std::size_t threads);
    void stop() noexcept;

    detail::task_queue queue_;
    worker_list* workers_ = nullptr;
    std::size_t concurrency_ = 1;
};

/// \cond
template <>
inline constexpr bool detail::has_task_queue<thread_pool> = true;
/// \endcond

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/thread_pool.ipp>
#endif
