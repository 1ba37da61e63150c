#include "support/warnings.hpp"
#include "support/world_fixture.hpp"

#include <tessera/schedule.hpp>

namespace time_tests {

namespace ts = tessera;
using namespace std::chrono_literals;
using namespace test;

/// Keeps the clocks that it is given.
struct recorder {
    void operator()(ts::frame_clock clock) { seen.push_back(clock); }
    std::vector<ts::frame_clock> seen;
};

struct game : world_fixture {
    game() {
        frame.add_phase("sim").every(10ms);
        frame.add_phase("draw");
        frame.add("step", std::ref(sim)).in_phase("sim");
        frame.add("show", std::ref(draw)).in_phase("draw");
    }
    recorder sim;
    recorder draw;
    ts::schedule frame{world};
};

TEST_CASE_METHOD(game, "each phase is told its own step, tick and total") {
    frame.run(25ms);
    frame.run(8ms);

    REQUIRE(sim.seen.size() == 3);
    CHECK(sim.seen[2].seconds() == 0.01F);
    CHECK(sim.seen[2].tick() == 2);
    CHECK(sim.seen[2].total() == 20ms);
    CHECK(sim.seen[2].fraction() == 0);
    CHECK(draw.seen[0].fraction() == 0.5);
    CHECK(draw.seen[1].step() == 8ms);
    CHECK(draw.seen[1].tick() == 1);
    CHECK(draw.seen[1].total() == 25ms);
    CHECK(draw.seen[1].real_total() == 33ms);
}

TEST_CASE_METHOD(game, "a paused phase stands still, and does not catch up afterwards") {
    frame.run(15ms);
    frame.set_speed("sim", 0);
    frame.run(5s);
    frame.run();
    CHECK(sim.seen.size() == 1);
    CHECK(draw.seen[1].fraction() == 0.5);
    CHECK(draw.seen[1].real_seconds() == 5);

    frame.run_phase("sim");
    CHECK(sim.seen.size() == 2);
    CHECK(draw.seen.size() == 3);
    CHECK(frame.step_fraction("sim") == 0.5);

    frame.set_speed("sim", 0.25);
    frame.set_speed("draw", 2);
    frame.run(10ms);
    CHECK(sim.seen.size() == 2);
    CHECK(draw.seen.back().fraction() == 0.75);
    CHECK(draw.seen.back().step() == 20ms);
    CHECK(draw.seen.back().real_seconds() == 0.01F);

    frame.set_speed("sim", 20);
    frame.run(10ms);
    CHECK(sim.seen.size() == 22);
    CHECK_REFUSED(frame.set_speed("sim", -1), "negative");
    CHECK_REFUSED(frame.run_phase("sin"), "unknown phase \"sin\"");
}

TEST_CASE_METHOD(game, "an entry system has the real time, and can pause a phase between steps") {
    enum class mode { paused };
    frame
        .add("ask",
             [](ts::frame_clock clock, ts::commands& later) {
                 if (clock.tick() == 1) { ts::set_state(later, mode::paused); }
             })
        .in_phase("sim");
    frame
        .add("pause",
             [&](ts::world& /*all*/, ts::frame_clock clock) {
                 CHECK(clock.real_total() == 60ms);
                 frame.set_speed("sim", 0);
             })
        .on_enter(mode::paused);
    frame.run(60ms);
    CHECK(sim.seen.size() == 2);
    CHECK(draw.seen.size() == 1);
}

TEST_CASE_METHOD(game, "the steps add up to the time that passed, exactly, after days") {
    frame.add_phase("slow").every(1h, 100);
    recorder slow;
    frame.add("hourly", std::ref(slow)).in_phase("slow");
    frame.set_speed("draw", 1.0 / 3);
    for (int i = 0; i < 3000; ++i) { frame.run(100s + 1ns); }
    frame.run(0s);

    CHECK(slow.seen.size() == 83);
    CHECK(slow.seen.back().total() == 82h);
    CHECK(draw.seen.back().real_total() == 300'000s + 3000ns);
    CHECK(std::chrono::abs(draw.seen.back().total() - (100'000s + 1000ns)) <= 1ns);
}

TEST_CASE_METHOD(game, "a nested schedule has its system's step, and a clock of its own") {
    ts::schedule inner{world};
    inner.add_phase("sim");
    recorder nested;
    inner.add("nested", std::ref(nested)).in_phase("sim");
    frame.add("twice", [&](ts::world& /*all*/) { inner.run(), inner.run(); })
        .in_phase("sim")
        .before("step");
    frame.run(20ms);

    REQUIRE(nested.seen.size() == 4);
    CHECK(nested.seen[3].step() == 10ms);
    CHECK(nested.seen[3].tick() == 3);
    CHECK(sim.seen[1].tick() == 1);
}

TEST_CASE_METHOD(game, "a clock that was given no time says so") {
    const warnings heard;
    frame.run_phase("draw", 4ms);
    CHECK(draw.seen[0].step() == 4ms);
    CHECK(heard.count() == 0);
    frame.run();
    frame.run();
    CHECK(heard.count() == 1);
    CHECK(heard.count("in system \"show\", the frame_clock stands still") == 1);
}

} // namespace time_tests
