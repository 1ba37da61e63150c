// Lends an executor to the parallel loops of a world, outside a frame.
#pragma once

#include <tessera/query/detail/parallel_pass.hpp>
#include <tessera/schedule/detail/executor_ref.hpp>

namespace tessera::detail {

/// Calls `loop`. If the world is in a frame or another parallel loop, that one's threads stay.
void lend_threads(world_state& state, const executor_ref& threads, function_ref<void()> loop);

template <class Executor>
struct executor_loan {
    static_assert(executor<Executor>,
                  "tessera: an executor has concurrency, submit and flush, and is not const");

    static void during(world_state& state, Executor& threads, function_ref<void()> loop) {
        lend_threads(state, executor_ref{threads}, loop);
    }
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/executor_loan.ipp>
#endif
