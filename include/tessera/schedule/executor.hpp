// What a schedule asks of a job system.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <concepts>
#include <cstddef>

namespace tessera {

/// Work for one thread: two pointers, free to copy. It never throws or waits for another task.
struct task {
    /// The work. An executor calls it once, with `context`.
    void (*function)(void*) noexcept = nullptr;
    /// The argument for `function`.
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

} // namespace tessera
