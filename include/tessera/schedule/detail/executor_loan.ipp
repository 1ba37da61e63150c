// Gives one parallel loop a dispatcher of its own.
#pragma once

#include <tessera/schedule/detail/dispatcher.hpp>
#include <tessera/schedule/detail/executor_loan.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void lend_threads(world_state& state, const executor_ref& threads,
                                      function_ref<void()> loop) {
    if (state.threads != nullptr || state.is(lock_frozen)) { return loop(); }
    const world_link keeps_state{state};
    if (threads.queue != nullptr) { threads.queue->begin_use(); }
    const scope_guard done{[&] {
        if (threads.queue != nullptr) { threads.queue->end_use(); }
    }};
    refresh_board unused{state.memory};
    dispatcher{unused}.serve_loops(state, threads, loop);
}

} // namespace tessera::detail
