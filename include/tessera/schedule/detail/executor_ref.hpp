// An executor with its type erased.
#pragma once

#include <tessera/schedule/executor.hpp>

namespace tessera::detail {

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

} // namespace tessera::detail
