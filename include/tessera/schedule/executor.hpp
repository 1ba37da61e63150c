// What a schedule asks of a job system.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <concepts>
#include <cstddef>

namespace tessera {

/// Work for one thread: two pointers, free to copy. It never throws or waits for another task.
struct task {
    void (*function)(void*) noexcept = nullptr;
    void* context = nullptr;

    /// Does the work.
    void operator()() const noexcept { function(context); }
};

/// A source of threads.
///
/// - `concurrency()`: how many threads may work at once, the one that runs the schedule included.
/// - `submit(work)`: has `work` called once, on any thread. Any thread may call it, as may a task.
/// - `flush()`: called by the schedule's thread when all that remains is for its tasks to return.
///   It runs those that no other thread is sure to start, and may do nothing if there are none.
///   A worker that is busy with something that waits for the frame is not sure to start anything.
template <class Executor>
concept executor = requires(Executor& threads, task work) {
    { threads.concurrency() } -> std::convertible_to<std::size_t>;
    threads.submit(work);
    threads.flush();
};

namespace detail {

class task_queue;
struct queue_access;

/// True for the library's own executors, but not for classes that derive from them.
template <class Executor>
inline constexpr bool has_task_queue = false;

/// A borrowed executor of any type. The default has one thread.
struct executor_ref {
    executor_ref() = default;

    template <executor Executor, class Access = queue_access>
    explicit executor_ref(Executor& threads)
        : concurrency{static_cast<std::size_t>(threads.concurrency())},
          self{detail::address_of(threads)},
          submit{[](void* erased, task work) { static_cast<Executor*>(erased)->submit(work); }},
          flush{[](void* erased) { static_cast<Executor*>(erased)->flush(); }} {
        if constexpr (has_task_queue<Executor>) { queue = Access::queue_of(threads); }
    }

    std::size_t concurrency = 1;
    void* self = nullptr;
    void (*submit)(void*, task) = nullptr;
    void (*flush)(void*) = nullptr;
    const task_queue* queue = nullptr; ///< if set, a frame takes its tasks back and does not flush
};

} // namespace detail
} // namespace tessera
