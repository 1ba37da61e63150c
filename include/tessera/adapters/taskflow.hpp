// Runs schedules on Taskflow's threads.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/schedule/detail/executor_loan.hpp>
#include <tessera/schedule/detail/task_queue.hpp>
#include <tessera/schedule/executor.hpp>
#endif

#include <taskflow/taskflow.hpp>

namespace tessera {

/// An executor that borrows Taskflow's. A schedule may be run from one of its tasks. Runs may share
/// it and nest on it, and none waits for a worker that has not come.
class taskflow_executor : detail::pinned {
public:
    /// `workers` must outlive the executor.
    explicit taskflow_executor(tf::Executor& workers) noexcept : workers_{workers} {}
    /// It is refused during a frame that runs on the executor.
    ~taskflow_executor() { queue_.require_unused("a taskflow_executor"); }

    /// The workers, and the caller if it is not one of them.
    [[nodiscard]] std::size_t concurrency() const {
        return workers_.num_workers() + (workers_.this_worker_id() >= 0 ? 0 : 1);
    }
    /// Offers a task to the workers.
    void submit(task work) {
        queue_.push(work, [this] { workers_.silent_async([tasks = queue_] { tasks.visit(); }); });
    }
    /// Runs here the tasks that no worker has started.
    void flush() { queue_.drain(); }

private:
    friend struct detail::queue_access;

    tf::Executor& workers_;
    detail::task_queue queue_;
};

/// \cond
template <>
inline constexpr bool detail::has_task_queue<taskflow_executor> = true;
/// \endcond

} // namespace tessera
