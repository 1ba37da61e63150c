// What must hold on any job system that has work of its own.
#pragma once

#include "support/world_fixture.hpp"

#include <tessera/computed.hpp>

#include <future>
#include <thread>

namespace busy_engine {

namespace ts = tessera;
using namespace test;

constexpr ts::schedule_options eager{.wake_threshold = {}};

/// Two independent systems, each of which counts in its own component.
struct small_game {
    small_game() {
        frame.add("heal", [](health& own) { ++own.value; });
        frame.add("walk", [](position& place) { ++place.x; });
    }
    [[nodiscard]] bool has_run(int frames) const {
        return world.get<const health>(hero).value == frames &&
               world.get<const position>(hero).x == frames;
    }

    ts::world world;
    ts::entity hero = world.create(health{0}, position{});
    ts::schedule frame{world, eager};
};

/// `start(job)` gives a job to a worker. The jobs end only when the frames have.
template <class Executor, class Start>
void check_frames_end(Executor& threads, int workers, Start start) {
    struct gate {
        std::promise<void> opened;
        std::shared_future<void> open = opened.get_future();
        std::atomic<int> waiting{0};
    };
    const auto shared = std::make_shared<gate>();
    for (int i = 0; i < workers; ++i) {
        start([shared] {
            ++shared->waiting;
            shared->open.wait_for(std::chrono::seconds{20});
            --shared->waiting;
        });
    }
    while (shared->waiting != workers) { std::this_thread::yield(); }
    {
        small_game game;
        for (int i = 0; i < 10; ++i) { game.frame.run(threads); }
        CHECK(game.has_run(10));
    }
    CHECK(shared->waiting == workers);
    shared->opened.set_value(); // workers now come for a schedule that has gone
}

template <class Executor>
void check_nested_runs(Executor& threads) {
    small_game outer;
    small_game inner[2];
    outer.frame.add("first", [&] { inner[0].frame.run(threads); });
    outer.frame.add("second", [&] { inner[1].frame.run(threads); });
    for (int i = 0; i < 100; ++i) { outer.frame.run(threads); }
    CHECK(outer.has_run(100));
    CHECK(inner[0].has_run(100));
    CHECK(inner[1].has_run(100));
}

/// `loop(body)` calls `body(0)` to `body(7)` as tasks, and helps the job system while it waits.
template <class Executor, class Loop>
void check_inner_loops(Executor& threads, Loop loop) {
    const throwing_handler refusals_throw;
    const auto nap = [](int i) { std::this_thread::sleep_for(std::chrono::microseconds{i * 20}); };
    ts::world world;
    const ts::entity hero = world.create(health{0}, position{});
    const ts::computed life{world, [&](ts::query<const health>& all) {
                                loop([&](int i) { loop([&](int j) { nap(i * j % 3); }); });
                                return all.get<const health>(hero).value;
                            }};
    const ts::computed place{
        world, [&](ts::query<const position>& all) { return all.get<const position>(hero).x; }};

    int turn = 0;
    std::atomic<int> right{0};
    const auto read = [&](const ts::computed<int>& input) {
        loop([&](int i) {
            nap(i);
            right += input.value() == turn ? 1 : 0;
        });
    };
    ts::schedule frame{world, eager};
    for (int i = 0; i < 6; ++i) { frame.add(std::to_string(i), read, i % 2 == 0 ? life : place); }
    frame.add("look", [&](ts::world_view<const position> view) {
        loop([&](int i) {
            nap(i);
            right += view.get<const position>(hero).x == turn ? 1 : 0;
        });
    });
    for (turn = 1; turn <= 40; ++turn) {
        world.get<health>(hero).value = world.get<position>(hero).x = turn;
        frame.run(threads);
    }
    CHECK(right == 40 * 7 * 8);
}

} // namespace busy_engine
