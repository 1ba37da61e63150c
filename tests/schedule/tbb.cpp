// needs: tbb
#include "schedule/busy_engine.hpp"
#include "schedule/random_frames.hpp"

#include <tessera/adapters/tbb.hpp>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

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

TEST_CASE("a frame ends while every slot of the arena is taken") {
    const global_control allowed{global_control::max_allowed_parallelism, 8};
    task_arena arena{2, 0};
    ts::tbb_executor threads{arena};
    busy_engine::check_frames_end(threads, 2, [&](const auto& job) { arena.enqueue(job); });
}

TEST_CASE("runs nest on one tbb_executor") {
    const global_control allowed{global_control::max_allowed_parallelism, 8};
    task_arena arena{4};
    ts::tbb_executor threads{arena};
    busy_engine::check_nested_runs(threads);
    arena.execute([&] { busy_engine::check_nested_runs(threads); });
}

TEST_CASE("systems and computeds may have loops of oneTBB's own") {
    const global_control allowed{global_control::max_allowed_parallelism, 8};
    task_arena arena{4};
    ts::tbb_executor threads{arena};
    arena.execute([&] {
        busy_engine::check_inner_loops(
            threads, [](const auto& body) { oneapi::tbb::parallel_for(0, 8, body); });
    });
}

TEST_CASE("flush returns once the tasks given to a tbb_executor have ended") {
    task_arena arena{2};
    ts::tbb_executor threads{arena};
    std::atomic<int> ended{0};
    for (int i = 0; i < 20; ++i) {
        threads.submit({[](void* count) noexcept {
                            std::this_thread::sleep_for(std::chrono::microseconds{200});
                            ++*static_cast<std::atomic<int>*>(count);
                        },
                        &ended});
    }
    threads.flush();
    CHECK(ended == 20);
}

} // namespace on_tbb
