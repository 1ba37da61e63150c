#include "support/world_fixture.hpp"

#include <tessera/schedule.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace schedule_order {

namespace ts = tessera;
using namespace test;
using namespace std::chrono_literals;

/// Systems with one-letter names, which they append to a log.
struct logging_fixture : world_fixture {
    std::string log;
    ts::schedule frame{world};

    template <class... Parameters>
    ts::system_settings add(const std::string& name) {
        return frame.add(
            name, std::function<void(Parameters...)>{[this, name](Parameters...) { log += name; }});
    }
    template <class... Arguments>
    std::string run(Arguments... arguments) {
        frame.run(arguments...);
        return std::exchange(log, {});
    }
};

using writer = ts::query<health>&;
using reader = ts::query<const health>&;
using mover = ts::query<position>&;

TEST_CASE_METHOD(logging_fixture, "before and after override the order of adding") {
    add("a").after("c");
    add("b");
    add("c");
    add("d").before("c");
    CHECK(run() == "dcab");
}

TEST_CASE_METHOD(logging_fixture, "a constraint disturbs no conflicting pair that it need not") {
    add<writer>("a").after("c");
    SECTION("b conflicts with the one that waits") {
        add<writer>("b");
        add<mover>("c");
        CHECK(run() == "cab");
    }
    SECTION("b conflicts with the one that is awaited") {
        add<mover>("b");
        add<mover>("c");
        CHECK(run() == "bca");
    }
}

TEST_CASE_METHOD(logging_fixture, "random constraints without a cycle are all met") {
    std::mt19937 random{1};
    std::string hidden_order;
    for (char name = '0'; name <= 'z'; ++name) { hidden_order += name; }
    const std::string names = hidden_order;
    std::shuffle(hidden_order.begin(), hidden_order.end(), random);
    std::vector<std::pair<char, char>> pairs;
    for (const char name : names) {
        ts::system_settings added = name % 2 == 0 ? add<writer>({name}) : add<mover>({name});
        if (const std::size_t rank = hidden_order.find(name); rank != 0) {
            pairs.emplace_back(hidden_order[random() % rank], name);
            added.after(std::string{pairs.back().first});
        }
    }
    const std::string order = run();
    CHECK(std::is_permutation(order.begin(), order.end(), names.begin(), names.end()));
    for (const auto& [first, second] : pairs) { CHECK(order.find(first) < order.find(second)); }
}

TEST_CASE_METHOD(logging_fixture, "a cycle or an unknown name is an error that lists the systems") {
    add("a").after("c");
    add("b").after("a");
    ts::system_settings bystander = add("x").after("a");
    CHECK_REFUSED(frame.run(), R"(system "a" is to run after the unknown system "c")",
                  R"("a" "b" "x")");
    add("c").after("b");
    CHECK_REFUSED(frame.plan(), R"(cycle: "b" before "c" before "a" before "b")");
    frame.remove("c");
    add("c");
    CHECK(run() == "cabx");
    bystander.before("x");
    CHECK_REFUSED(frame.run(), R"("x" before "x")");
    CHECK_REFUSED(add("a"), "already has a system \"a\"");
    CHECK_REFUSED(frame.enable("nobody"), "unknown system \"nobody\"");
}

TEST_CASE_METHOD(logging_fixture, "phases run in the order they were added") {
    frame.add_phase("input");
    frame.add_phase("draw");
    ts::system_settings draws = add("d").in_phase("draw").after("i");
    add("m");
    add("i").in_phase("input");
    CHECK(run() == "mid");
    frame.add_phase("main");
    CHECK(run() == "idm");
    CHECK_REFUSED(frame.add_phase("draw"), "already has a phase");

    draws.after("m");
    CHECK_REFUSED(frame.run(), R"("m" is to run before "d")", R"("main" comes after "draw")");
    draws.in_phase("drw");
    CHECK_REFUSED(frame.run(), "unknown phase \"drw\"", R"("input" "draw" "main")");
}

TEST_CASE_METHOD(logging_fixture, "a fixed phase runs once for each interval that has passed") {
    ts::phase_settings physics = frame.add_phase("physics").every(10ms, 3);
    add("m");
    add("p").in_phase("physics");
    CHECK(run(4ms) == "m");
    CHECK(run(21ms) == "mpp");
    CHECK(frame.step_fraction("physics") == 0.5);
    CHECK(run(5ms) == "mp");
    CHECK(run(1h) == "mppp");
    CHECK(run(0s) == "m");
    CHECK(run() == "mp");
    CHECK(frame.plan().text().find("phase physics [every 10000 us]") != std::string::npos);
    CHECK_REFUSED(frame.run(-1ms), "negative");
    CHECK_REFUSED(frame.run(std::chrono::duration<double>{std::nan("")}), "not a number");
    CHECK_REFUSED(frame.run(1'000'000'001s), "too large");
    CHECK_REFUSED(physics.every(0s), "zero");
    CHECK_REFUSED(physics.every(1ms, 0), "zero");
}

TEST_CASE_METHOD(logging_fixture,
                 "a condition is asked in its system's turn, and adds its access") {
    world.set_resource(0);
    frame.add("count", [](ts::resource<int> frames) { ++*frames; });
    add("a").run_if([](ts::resource<const int> frames) { return *frames % 2 == 0; });
    add("b");
    CHECK(run() == "b");
    CHECK(run() == "ab");
    frame.enable("b", false);
    CHECK((frame.enabled("a") && !frame.enabled("b")));
    CHECK(run().empty());
    frame.enable("b");
    CHECK(run() == "ab");
    CHECK(frame.conflict_between("count", "a") == "count writes resource int, which a reads");
}

TEST_CASE_METHOD(logging_fixture,
                 "commands are seen after a constraint, a lone system or a phase") {
    const auto count = [&](reader all) { log += std::to_string(all.count()); };
    const auto spawn = [](ts::commands& later) { later.create(health{}); };
    frame.add_phase("late");
    frame.add("spawn", spawn);
    frame.add("unordered", count);
    frame.add("ordered", count).after("spawn");
    frame.add("again", spawn);
    frame.add("whole", [&](ts::world& all) { log += std::to_string(all.size()); });
    frame.add("last", spawn);
    frame.add("late", count).in_phase("late");
    frame.add("final", spawn).in_phase("late");
    CHECK(run() == "0123");
    CHECK(world.size() == 4);
}

TEST_CASE_METHOD(logging_fixture,
                 "the plan says what runs together and what keeps the rest apart") {
    add<writer>("w");
    add<reader>("r1");
    add<reader>("r2").pinned();
    add<mover>("free");
    add<writer>("w2");
    add<ts::commands&>("spawn").after("free");
    add("next").after("spawn");
    frame.enable("next", false);
    CHECK(frame.plan().text() == "phase main\n"
                                 "  wave 1\n"
                                 "    w\n"
                                 "    free\n"
                                 "  wave 2\n"
                                 "    r1\n"
                                 "      after w: w writes test::health, which r1 reads\n"
                                 "    r2 [pinned]\n"
                                 "      after w: w writes test::health, which r2 reads\n"
                                 "    spawn\n"
                                 "      after free: ordered by before or after\n"
                                 "  wave 3\n"
                                 "    w2\n"
                                 "      after r1: w2 writes test::health, which r1 reads\n"
                                 "      after r2: w2 writes test::health, which r2 reads\n"
                                 "  apply commands of spawn (next is ordered after them)\n"
                                 "  wave 1\n"
                                 "    next [off]\n"
                                 "  barrier (end of phase)\n");
}

TEST_CASE_METHOD(logging_fixture, "a name stays on its line of the plan's text") {
    add<writer>("a\n  wave 9\r\x1B\xFF\xC3\xA9");
    add<writer>("b\xE2\x80\xA8");
    CHECK(frame.plan().text() == "phase main\n"
                                 "  wave 1\n"
                                 "    a\\n  wave 9\\x0d\\x1b\\xff\xC3\xA9\n"
                                 "  wave 2\n"
                                 "    b\\xe2\\x80\\xa8\n"
                                 "      after a\\n  wave 9\\x0d\\x1b\\xff\xC3\xA9: both write "
                                 "test::health\n"
                                 "  barrier (end of phase)\n");
}

TEST_CASE_METHOD(logging_fixture, "names stay text in Graphviz") {
    add<writer>("a\"]; b\\N\n&lt;");
    add<writer>("c");
    CHECK(frame.plan().graphviz() == R"dot(digraph plan {
  node [shape=box];
  subgraph cluster0 {
    label="main";
    step0 [label="a\"]; b\\N\n&amp;lt;"];
    step1 [label="c"];
    end0 [shape=ellipse, label="barrier (end of phase)"];
  }
  step0 -> step1 [label="both write test::health"];
  step1 -> end0 [style=dashed];
}
)dot");
}

TEST_CASE_METHOD(logging_fixture, "systems come and go between frames, and not during one") {
    CHECK(run().empty());
    add("a");
    add("b");
    CHECK(frame.time_of("a") == 0ns);
    CHECK(run() == "ab");
    CHECK(frame.time_of("a") > 0ns);
    CHECK(frame.remove("a"));
    CHECK_FALSE(frame.remove("a"));
    add("a");
    CHECK(frame.systems() == std::vector<std::string_view>{"b", "a"});

    const std::function<void()> misuses[] = {[&] { add("c"); }, [&] { frame.remove("a"); },
                                             [&] { frame.enable("a"); }, [&] { frame.run(); }};
    for (const std::function<void()>& misuse : misuses) {
        frame.add("meddle", misuse);
        CHECK_REFUSED(frame.run(), "while that schedule was running", "between frames");
        frame.remove("meddle");
    }
    log.clear();
    CHECK(run() == "ba");
}

TEST_CASE_METHOD(logging_fixture,
                 "a schedule follows a moved world, and outlives a destroyed one") {
    add<writer>("a");
    ts::schedule moved = std::move(frame);
    ts::world other = std::move(world);
    moved.run();
    CHECK(log == "a");
    CHECK_REFUSED(frame.run(), "moved from"); // NOLINT(bugprone-use-after-move)
    other = ts::world{};
    world = ts::world{};
    CHECK_REFUSED(moved.run(), "world was destroyed");
}

TEST_CASE_METHOD(logging_fixture, "a schedule does not run inside a pass") {
    world.create(health{});
    add("a");
    CHECK_REFUSED(ts::query<health>{world}.each([&](health&) { frame.run(); }), "ran a schedule");
    CHECK(log.empty());
}

} // namespace schedule_order
