// Runs schedules on Taskflow's threads.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/schedule/executor.hpp>
#endif

#include <taskflow/taskflow.hpp>

#include <atomic>

namespace tessera {

/// An executor that borrows Taskflow's. A schedule may be run from one of its tasks.
class taskflow_executor {
public:
    /// `workers` must outlive the executor.
    explicit taskflow_executor(tf::Executor& workers) noexcept : workers_{workers} {}

    /// The workers, and the caller if it is not one of them.
    [[nodiscard]] std::size_t concurrency() const {
        return workers_.num_workers() + (on_worker() ? 0 : 1);
    }
    /// Starts an asynchronous task.
    void submit(task work) {
        workers_.silent_async([this, work] {
            --unstarted_;
            work();
        });
        ++unstarted_;
    }
    /// A worker helps until the tasks have started; another thread can leave them to the workers.
    void flush() {
        if (on_worker()) {
            workers_.corun_until([this] { return unstarted_ <= 0; });
        }
    }

private:
    [[nodiscard]] bool on_worker() const { return workers_.this_worker_id() >= 0; }

    tf::Executor& workers_;
    std::atomic<std::ptrdiff_t> unstarted_{0};
};

} // namespace tessera
