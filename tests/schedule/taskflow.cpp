// needs: taskflow
#include "schedule/busy_engine.hpp"
#include "schedule/random_frames.hpp"

#include <tessera/adapters/taskflow.hpp>

namespace on_taskflow {

namespace ts = tessera;

TEST_CASE("random schedules give the same world on Taskflow") {
    for (const std::size_t count : {2U, 3U, 8U}) {
        tf::Executor workers{count - 1};
        ts::taskflow_executor threads{workers};
        CHECK(threads.concurrency() == count);
        random_frames::check_same_as_one_thread(8, threads);
    }
}

TEST_CASE("systems overlap on Taskflow") {
    tf::Executor workers{1};
    ts::taskflow_executor threads{workers};
    random_frames::check_overlap_and_recovery(threads);
}

TEST_CASE("a schedule runs from one of Taskflow's own tasks") {
    for (const std::size_t count : {1U, 2U}) {
        tf::Executor workers{count};
        ts::taskflow_executor threads{workers};
        workers.async([&] { random_frames::check_same_as_one_thread(3, threads); }).get();
    }
}

TEST_CASE("a frame ends while all of Taskflow's workers are busy") {
    tf::Executor workers{2};
    ts::taskflow_executor threads{workers};
    busy_engine::check_frames_end(threads, 2, [&](auto job) { workers.silent_async(job); });
}

TEST_CASE("runs nest on one taskflow_executor") {
    tf::Executor workers{3};
    ts::taskflow_executor threads{workers};
    busy_engine::check_nested_runs(threads);
    workers.async([&] { busy_engine::check_nested_runs(threads); }).get();
}

TEST_CASE("systems and computeds may wait for tasks of Taskflow's own") {
    tf::Executor workers{4};
    ts::taskflow_executor threads{workers};
    const auto loop = [&](const auto& body) {
        tf::Taskflow steps;
        for (int i = 0; i < 8; ++i) {
            steps.emplace([&body, i] { body(i); });
        }
        workers.corun(steps);
    };
    workers.async([&] { busy_engine::check_inner_loops(threads, loop); }).get();
}

} // namespace on_taskflow
