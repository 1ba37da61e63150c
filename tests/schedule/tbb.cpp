// needs: tbb
#include "schedule/random_frames.hpp"

#include <tessera/adapters/tbb.hpp>

#include <oneapi/tbb/global_control.h>

namespace on_tbb {

namespace ts = tessera;
using oneapi::tbb::global_control;
using oneapi::tbb::task_arena;

TEST_CASE("random schedules give the same world on oneTBB") {
    const global_control allowed{global_control::max_allowed_parallelism, 8};
    for (const int count : {1, 2, 3, 8}) {
        task_arena arena{count};
        ts::tbb_executor threads{arena};
        random_frames::check_same_as_one_thread(8, threads);
    }
}

TEST_CASE("systems overlap on oneTBB, from outside the arena and from inside") {
    const global_control allowed{global_control::max_allowed_parallelism, 8};
    task_arena arena{2};
    ts::tbb_executor threads{arena};
    random_frames::check_overlap_and_recovery(threads);
    arena.execute([&] { random_frames::check_overlap_and_recovery(threads); });
}

TEST_CASE("a frame ends when oneTBB has no workers to give") {
    const global_control allowed{global_control::max_allowed_parallelism, 1};
    task_arena arena{4};
    ts::tbb_executor threads{arena};
    random_frames::check_same_as_one_thread(2, threads);
}

} // namespace on_tbb
