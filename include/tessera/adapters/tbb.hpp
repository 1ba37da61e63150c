// Runs schedules on oneTBB's threads.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/schedule/detail/executor_loan.hpp>
#include <tessera/schedule/detail/task_queue.hpp>
#include <tessera/schedule/executor.hpp>
#endif

// oneTBB has a function named like Qt's macro.
#pragma push_macro("emit")
#undef emit
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#pragma pop_macro("emit")

namespace tessera {

/// An executor that borrows a task arena. Runs may share it and nest on it, and none waits for a
/// worker that has not come.
class tbb_executor : detail::pinned {
public:
    /// `arena` must outlive the executor.
    explicit tbb_executor(oneapi::tbb::task_arena& arena) : arena_{arena} {}
    /// It is refused during a frame that runs on the executor.
    ~tbb_executor() { queue_.require_unused("a tbb_executor"); }

    /// The arena's limit.
    [[nodiscard]] std::size_t concurrency() const {
        return static_cast<std::size_t>(arena_.max_concurrency());
    }
    /// Offers a task to the arena's workers.
    void submit(task work) {
        using control = oneapi::tbb::global_control;
        // For what is enqueued, oneTBB would start a worker although the program allows none.
        if (control::active_value(control::max_allowed_parallelism) == 1) {
            return queue_.push(work);
        }
        // Joining the arena to spawn would wait for as long as all its slots are taken.
        queue_.push(work, [this] { arena_.enqueue([tasks = queue_] { tasks.visit(); }); });
    }
    /// Runs here the tasks that no worker has started, and waits for the others.
    void flush() {
        queue_.drain();
        queue_.await_started();
    }

private:
    friend struct detail::queue_access;

    oneapi::tbb::task_arena& arena_;
    detail::task_queue queue_;
};

/// \cond
template <>
inline constexpr bool detail::has_task_queue<tbb_executor> = true;
/// \endcond

} // namespace tessera
