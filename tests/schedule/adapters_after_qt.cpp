// needs: tbb taskflow
// The adapters bring in their libraries with Qt's macros in force, and leave those as they were.
#include <catch2/catch_test_macros.hpp>

#define signals public
#define slots
#define emit

#include <tessera/adapters/taskflow.hpp>
#include <tessera/adapters/tbb.hpp>
#include <tessera/schedule.hpp>

namespace {

TEST_CASE("an adapter works after Qt's macros, which still work after it") {
    tessera::world world;
    tessera::schedule frame{world};
    int runs = 0;
    frame.add("count", [&] { emit runs++; });
    oneapi::tbb::task_arena arena{2};
    tessera::tbb_executor threads{arena};
    frame.run(threads);

    CHECK(runs == 1);
}

} // namespace
