// Tasks that no thread has started, for the executors that come with the library.
#pragma once

#include <tessera/base/detail/utility.hpp>
#include <tessera/schedule/detail/executor_ref.hpp>

namespace tessera::detail {

/// The context of the tasks that a frame submits.
class frame_helper {
public:
    virtual void assist() noexcept = 0;

    static void run(void* self) noexcept { static_cast<frame_helper*>(self)->assist(); }

protected:
    ~frame_helper() = default;
};

/// A job system is given no task, only a copy of this to `visit`. So a frame can take back what no
/// worker came for, and a visit that comes late finds nothing. Copies share one queue, and any
/// thread may use it.
class task_queue {
public:
    task_queue();
    task_queue(const task_queue& other) noexcept;
    task_queue& operator=(const task_queue&) = delete;
    ~task_queue();

    /// Queues a task for a thread that is in `serve`.
    void push(task work) const;
    /// Queues a task, and calls `send_visitor` unless enough visitors are on their way already.
    void push(task work, function_ref<void()> send_visitor) const;
    /// Drops the tasks that have this context, and returns how many there were.
    [[nodiscard]] std::size_t withdraw(const void* context) const noexcept;

    /// Runs the oldest task, if there is one.
    void visit() const noexcept;
    /// Runs tasks, and sleeps between them, until `close`.
    void serve() const;
    void close() const noexcept;
    /// Runs tasks until none is queued.
    void drain() const noexcept;
    /// Waits for the tasks that other threads have started, but for those of frames, which do their
    /// own waiting.
    void await_started() const;

    /// Counts a frame as using the executor.
    void begin_use() const noexcept;
    void end_use() const noexcept;
    /// For the destructor of `executor`, which is refused during a frame or a `drain`.
    void require_unused(const char* executor) const;

private:
    struct shared;
    shared* shared_;
};

/// The friend of the executors that have a `task_queue`.
struct queue_access {
    template <class Executor>
    [[nodiscard]] static const task_queue* queue_of(const Executor& threads) noexcept {
        return &threads.queue_;
    }
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/task_queue.ipp>
#endif
