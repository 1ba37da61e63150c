// Clocks, states and kept events through pauses, rollbacks and saves.
#include "support/counting_resource.hpp"
#include "support/warnings.hpp"
#include "support/world_fixture.hpp"

#include <tessera/tessera.hpp>

#include <catch2/generators/catch_generators.hpp>

namespace schedule_state_tests {

enum class mode { playing, paused };
struct order {
    char kind;
    int cost; // after padding
};
struct chat {
    std::string text;
};
struct built {
    tessera::entity tower;
};
struct hit {
    tessera::entity victim;
};

} // namespace schedule_state_tests

template <>
struct tessera::event_traits<schedule_state_tests::order> {
    static constexpr bool kept = true;
};
template <>
struct tessera::event_traits<schedule_state_tests::chat> {
    static constexpr bool kept = true;
};
template <>
struct tessera::event_traits<schedule_state_tests::built> {
    static constexpr bool kept = true;
};
template <>
struct tessera::component_traits<schedule_state_tests::built> {
    static void references(schedule_state_tests::built& event, reference_visitor visit) {
        visit(event.tower);
    }
};

namespace schedule_state_tests {

namespace ts = tessera;
using namespace std::chrono_literals;
using namespace test;

struct game {
    game() {
        frame.add_phase("sim").every(10ms);
        frame
            .add("build",
                 [this](ts::event_reader<order> in, ts::frame_clock clock) {
                     for (const order& each : in) {
                         log += each.kind + std::to_string(clock.tick());
                     }
                 })
            .in_phase("sim")
            .run_if(ts::in_state(mode::playing));
        frame.add("hud", [this](ts::event_reader<order> in, ts::frame_clock clock) {
            log.append(in.size(), '$');
            drawn = clock.total();
        });
        frame.add("dim", [this] { log += "dim "; }).on_enter(mode::paused);
        ts::set_state(world, mode::playing);
    }
    std::string run(std::chrono::nanoseconds time = 10ms) {
        frame.run(time);
        return std::exchange(log, {});
    }

    const ts::schema types;
    ts::world world;
    ts::schedule frame{world};
    std::string log;
    std::chrono::nanoseconds drawn{};
};

TEST_CASE_METHOD(game, "a kept event waits through a pause, a rollback and a save") {
    ts::set_state(world, mode::paused);
    world.create(ts::during{mode::paused});
    ts::send_event(world, order{'a', 1});
    CHECK(run() == "dim $");
    CHECK(run() == "");
    ts::set_state(world, mode::playing);
    ts::send_event(world, order{'b', 2});
    const ts::snapshot before = ts::capture(world);
    const std::vector<std::byte> file = ts::save(world, types);
    CHECK(run() == "$a2b2");
    CHECK(run() == "");

    ts::restore(world, before);
    CHECK(ts::current_state<mode>{world} == mode::paused);
    CHECK(ts::save(world, types) == file);
    CHECK(run() == "$a2b2");

    game other;
    REQUIRE(ts::load(other.world, types, file));
    CHECK(other.run() == "$a2b2");
    CHECK(other.drawn == 20ms);
    CHECK(other.world.size() == 0);
    CHECK(ts::save(other.world, types) == ts::save(world, types));
}

TEST_CASE("the display rate shows in no checksum, and run_phase replays a step alone") {
    const auto play = [](const auto& advance) {
        game each;
        each.frame
            .add("turn",
                 [](ts::frame_clock clock, ts::commands& later) {
                     if (clock.tick() == 2) { ts::set_state(later, mode::paused); }
                     if (clock.tick() % 2 == 0) {
                         later.create(health{static_cast<int>(clock.tick())});
                     }
                 })
            .in_phase("sim");
        each.frame
            .add("resume",
                 [](ts::commands& later, ts::frame_clock clock) {
                     later.create(health{static_cast<int>(100 + clock.tick())});
                     ts::set_state(later, mode::playing);
                 })
            .on_enter(mode::paused);
        advance(each.frame);
        CHECK(each.world.size() == 4);
        return ts::checksum(each.world, ts::schema{}.add<health>("health"));
    };
    const auto frames = [&](int count) {
        return play([=](ts::schedule& frame) {
            for (int i = 0; i < count; ++i) { frame.run(60'000us / count); }
        });
    };
    CHECK(frames(1) == frames(6));
    CHECK(frames(1) == frames(25));
    const std::uint64_t replayed = play([](ts::schedule& frame) {
        for (int i = 0; i < 6; ++i) { frame.run_phase("sim"); }
    });
    CHECK(frames(1) == replayed);
}

TEST_CASE("kept events that wait for the next frame show in no checksum") {
    ts::schema types;
    types.add<chat>(
        "chat", 1, [](const chat& each, ts::byte_writer& out) { out.write_string(each.text); },
        [](ts::byte_reader& in) { return chat{std::string{in.read_string()}}; });
    const auto play = [&](int frames) {
        game each;
        std::vector<std::uint64_t> sums;
        each.frame.add("listen", [](ts::event_reader<chat> /*lines*/) {});
        each.frame
            .add("report",
                 [&](ts::world& all) {
                     ts::send_event(all, order{'a', 1});
                     ts::send_event(all, chat{"hello"});
                     sums.push_back(ts::checksum(all, types));
                 })
            .in_phase("sim");
        for (int i = 0; i < frames; ++i) { each.run(30ms / frames); }
        return sums;
    };
    CHECK(play(1) == play(3));
}

TEST_CASE_METHOD(game, "a reader that a damaged file puts past the end gets the next event") {
    ts::set_state(world, mode::paused);
    ts::send_event(world, order{'a', 1});
    CHECK(run() == "dim $");
    auto& logs = world.resource<ts::detail::plain_event_logs>().logs;
    logs.at(0).cursors.at(0).position = 1000;
    REQUIRE(ts::load(world, types, ts::save(world, types)));
    ts::send_event(world, order{'b', 2});
    CHECK(run() == "$");
}

TEST_CASE_METHOD(game,
                 "a system that has the whole world rolls back, loads and runs a nested schedule") {
    const ts::entity counter = world.create(health{});
    ts::schedule sim{world};
    int input = 1;
    sim.add("count", [&](health& own, ts::frame_clock clock) {
        CHECK(clock.step() == 10ms);
        own.value += input * static_cast<int>(clock.tick());
    });
    const ts::schema saved = ts::schema{}.add<health>("health");
    ts::snapshot_ring history{world, 8};
    std::vector<std::byte> file;
    const bool loads = GENERATE(false, true);

    ts::schedule outer{world};
    outer.add_phase("net").every(10ms);
    std::uint64_t tick = 0;
    outer
        .add("advance",
             [&](ts::world& all) {
                 if (tick == 2) { file = ts::save(all, saved); }
                 if (tick == 4) { // the input had changed at tick 2
                     input = 10;
                     REQUIRE((loads ? static_cast<bool>(ts::load(all, saved, file))
                                    : history.restore(2)));
                     sim.run(), sim.run();
                 }
                 history.capture(tick++);
                 sim.run();
             })
        .in_phase("net");
    outer.run(50ms);
    CHECK(world.get<const health>(counter).value == 0 + 1 + 20 + 30 + 40);

    outer.add("peek", [&] { static_cast<void>(ts::capture(world)); });
    CHECK_REFUSED(outer.run(), "system \"peek\" captured the world", "tessera::world&");
}

TEST_CASE_METHOD(game, "kept events that are not plain bytes need the schema's functions") {
    const auto listen = [](game& in) {
        in.frame.add("listen", [&in](ts::event_reader<chat> lines) {
            for (const chat& each : lines) { in.log += each.text; }
        });
    };
    listen(*this);
    ts::send_event(world, chat{"hello"});
    CHECK_REFUSED(ts::save(world, types), "kept_events", "save_and_load_functions", "chat");
    CHECK(!ts::save(world, ts::schema{}.exclude<chat>()).empty());

    const auto write = [](const chat& each, ts::byte_writer& out) { out.write_string(each.text); };
    const auto read = [](ts::byte_reader& in) { return chat{std::string{in.read_string()}}; };
    const auto file = ts::save(world, ts::schema{}.add<chat>("chat", 1, write, read));
    const ts::snapshot before = ts::capture(world);
    CHECK(run() == "hello");
    ts::restore(world, before);
    CHECK(run() == "hello");

    game newer;
    REQUIRE(ts::load(newer.world,
                     ts::schema{}.add<chat>("chat", 2, write, read).migrate<chat>(1, read), file));
    listen(newer);
    CHECK(newer.run() == "hello");
    CHECK(newer.run() == "");
}

TEST_CASE_METHOD(game, "events name pending entities, and arrive with real ones") {
    ts::thread_pool threads{2};
    entities named;
    frame.add("make", [](ts::commands& later, ts::event_writer<built> out) {
        const ts::entity tower = later.create(health{});
        out.send({tower});
        later.send(built{tower});
        later.send(hit{tower}); // it has no references trait
    });
    frame.add("too early", [&](ts::event_reader<built> in) { CHECK(in.empty()); });
    frame
        .add("hear",
             [&](ts::event_reader<built> towers, ts::event_reader<hit> hits) {
                 for (const built& each : towers) { named.push_back(each.tower); }
                 for (const hit& each : hits) { named.push_back(each.victim); }
             })
        .after("make");
    frame.run(threads, 0ms);

    REQUIRE(named.size() == 3);
    CHECK(world.has<health>(named[0]));
    CHECK(named == entities(3, named[0]));
}

TEST_CASE_METHOD(game, "events that a pause or a restore drops are reported") {
    const warnings heard;
    frame.add("score", [](ts::event_reader<hit> /*in*/) {}).run_if(ts::in_state(mode::paused));
    const ts::snapshot before = ts::capture(world);
    run();
    ts::restore(world, before);
    CHECK(heard.count() == 0);
    for (int i = 0; i < 2; ++i) {
        ts::send_event(world, hit{});
        run();
        ts::send_event(world, hit{});
        ts::restore(world, before);
    }
    CHECK(heard.count("system \"score\" lost events") == 2);
    CHECK(heard.count("a condition was false") == 1);
    CHECK(heard.count("restored") == 1);
}

TEST_CASE_METHOD(game, "events do not pile up for a schedule that never runs") {
    const warnings heard;
    ts::schedule idle{world};
    std::size_t hits = 0;
    std::size_t orders = 0;
    idle.add("late", [&](ts::event_reader<hit> ordinary, ts::event_reader<order> kept) {
        hits = ordinary.size();
        orders = kept.size();
    });
    frame.add("send", [](ts::event_writer<hit> ordinary, ts::event_writer<order> kept) {
        for (int i = 0; i < 100; ++i) { ordinary.send({}), kept.send({}); }
    });
    for (int i = 0; i < 200; ++i) { run(); }
    idle.run();
    CHECK((hits >= 2048 && hits <= 4196));
    CHECK((orders >= 2048 && orders <= 4196));
    CHECK(heard.count("were waiting for system \"late\"") == 2);

    for (int i = 0; i < 200; ++i) { run(); }
    idle.run();
    CHECK(hits == 20'000);
    CHECK(orders == 20'000);
}

TEST_CASE("threads share the kept events, and leave the same save as one thread") {
    const auto play = [](std::size_t thread_count) {
        ts::world world;
        world.create_many(5000, health{});
        ts::schedule frame{world, {.wake_threshold = {}}};
        frame.add("order",
                  [](const health& /*own*/, ts::event_writer<order> out, ts::frame_clock clock) {
                      out.send({'a', static_cast<int>(clock.tick())});
                  });
        frame.add("build", [](ts::event_writer<built> out) { out.send({}); });
        for (const char* name : {"x", "y", "z"}) {
            frame.add(name, [](ts::event_reader<order> /*a*/, ts::event_reader<built> /*b*/) {});
        }
        frame.enable("y", false);
        ts::thread_pool threads{thread_count};
        for (int i = 0; i < 4; ++i) { frame.run(threads, 1ms); }
        return ts::save(world, ts::schema{}.add<health>("health"));
    };
    const std::vector<std::byte> alone = play(1);
    CHECK(alone.size() > sizeof(order) * 20'000);
    CHECK((play(3) == alone));
}

TEST_CASE("a steady frame with a clock, a state, kept events and a ring allocates nothing") {
    counting_resource memory;
    ts::world world{&memory};
    ts::schedule frame{world};
    frame.add("send", [](ts::event_writer<order> out, ts::frame_clock /*clock*/) { out.send({}); });
    frame.add("read", [](ts::event_reader<order> /*in*/) {}).in_set("gameplay");
    frame.set("gameplay").run_if(ts::in_state(mode::playing));
    ts::set_state(world, mode::playing);
    ts::snapshot_ring history{world, 2};
    std::size_t allocations = 0;
    for (std::uint64_t tick = 0; tick < 20; ++tick) {
        if (tick == 10) { allocations = memory.allocations(); }
        frame.run(1ms);
        history.capture(tick);
    }
    CHECK(memory.allocations() == allocations);
}

} // namespace schedule_state_tests
