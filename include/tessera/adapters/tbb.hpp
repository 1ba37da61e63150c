// Runs schedules on oneTBB's threads.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/schedule/executor.hpp>
#endif

// oneTBB has a function named like Qt's macro.
#pragma push_macro("emit")
#undef emit
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#pragma pop_macro("emit")

namespace tessera {

/// An executor that borrows a task arena. It serves one `run` at a time.
class tbb_executor {
public:
    /// `arena` must outlive the executor.
    explicit tbb_executor(oneapi::tbb::task_arena& arena) : arena_{arena} {}

    /// The arena's limit.
    [[nodiscard]] std::size_t concurrency() const {
        return static_cast<std::size_t>(arena_.max_concurrency());
    }
    /// Spawns a task in the arena.
    void submit(task work) {
        arena_.execute([&] { group_.run(work); });
    }
    /// Joins the arena until the tasks have ended.
    void flush() {
        arena_.execute([&] { group_.wait(); });
    }

private:
    oneapi::tbb::task_arena& arena_;
    // Isolated, since a task that is cancelled with its caller's group would be awaited for ever.
    oneapi::tbb::task_group_context context_{oneapi::tbb::task_group_context::isolated};
    oneapi::tbb::task_group group_{context_};
};

} // namespace tessera
