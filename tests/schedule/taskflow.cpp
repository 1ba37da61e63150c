// needs: taskflow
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

} // namespace on_taskflow
