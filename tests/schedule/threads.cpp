#include "schedule/random_frames.hpp"
#include "support/world_fixture.hpp"

#include <catch2/matchers/catch_matchers_exception.hpp>

#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <map>

namespace schedule_threads {

namespace ts = tessera;
using namespace test;
using random_frames::meeting;

constexpr ts::schedule_options eager{.wake_threshold = {}};

/// Claims four threads, and runs what it is given only when it has to.
struct reluctant_executor {
    std::vector<ts::task> queued;
    std::size_t submitted = 0;

    static std::size_t concurrency() { return 4; }
    void submit(ts::task work) {
        queued.push_back(work);
        ++submitted;
    }
    void flush() {
        for (const ts::task work : std::exchange(queued, {})) { work(); }
    }
};

struct inline_executor {
    static std::size_t concurrency() { return 4; }
    static void submit(ts::task work) { work(); }
    static void flush() {}
};

TEST_CASE("random schedules give the same world on 1, 2, 3 and 8 threads, fused or not") {
    ts::thread_pool two{2};
    ts::thread_pool three{3};
    ts::thread_pool eight{8};
    random_frames::check_same_as_one_thread(16, two, three, eight);
}

TEST_CASE("an executor may run a task at once, or not until the end") {
    reluctant_executor late;
    inline_executor at_once;
    random_frames::check_same_as_one_thread(3, late, at_once);
    CHECK(late.submitted > 0);
}

TEST_CASE("independent systems overlap, and a pinned one stays on the calling thread") {
    ts::thread_pool pool{2};
    random_frames::check_overlap_and_recovery(pool);
}

TEST_CASE_METHOD(world_fixture, "writers that their filters prove disjoint overlap in one chunk") {
    const entities made = create_numbered(200);
    for (std::size_t i = 0; i < made.size(); i += 2) { world.add(made[i], selected{}); }
    ts::query<ts::changed<health>> changed{world};
    changed.mark_seen();

    meeting both{2};
    std::atomic<int> met{0};
    const auto body = [&](const auto& rows, int value) {
        met += both.attend() ? 1 : 0;
        rows.each([&](health& each) { each.value = value; });
    };
    ts::schedule frame{world};
    frame.add("in", [&](ts::query<health, ts::with<selected>>& rows) { body(rows, 1); });
    frame.add("out", [&](ts::query<health, ts::without<selected>>& rows) { body(rows, 2); });
    ts::thread_pool pool{2};
    frame.run(pool);

    CHECK(met == 2);
    CHECK(world.get<const health>(made[10]).value == 1);
    CHECK(world.get<const health>(made[11]).value == 2);
    CHECK(changed.count() == 200);
}

TEST_CASE_METHOD(world_fixture, "conflicting systems never overlap, and keep their order") {
    std::atomic<int> readers{0};
    std::atomic<int> writers{0};
    std::atomic<int> faults{0};
    std::atomic<int> writes{0};
    const auto stay = [](std::atomic<int>& inside) {
        ++inside;
        std::this_thread::sleep_for(std::chrono::microseconds{100});
        --inside;
    };
    ts::schedule frame{world, eager};
    for (int i = 0; i < 12; ++i) {
        if (i % 3 == 0) {
            frame.add(std::to_string(i), [&, i](ts::query<health>&) {
                faults += readers + writers + (writes % 4 != i / 3 ? 1 : 0);
                stay(writers);
                ++writes;
            });
        } else {
            frame.add(std::to_string(i), [&, i](ts::query<const health>&) {
                stay(readers);
                faults += writers + (writes % 4 != (i / 3 + 1) % 4 ? 1 : 0);
            });
        }
    }
    ts::thread_pool pool{4};
    for (int i = 0; i < 10; ++i) { frame.run(pool); }
    CHECK(writes == 40);
    CHECK(faults == 0);
}

TEST_CASE_METHOD(world_fixture, "a wide system runs on two threads, with commands in row order") {
    const entities made = create_numbered(several_chunks);
    meeting ends{2};
    std::atomic<int> met{0};
    ts::schedule frame{world};
    frame
        .add("wide",
             [&](const health& own, ts::commands& later) {
                 if (own.value == 0 || own.value == several_chunks - 1) { met += ends.attend(); }
                 if (own.value % 1000 == 0) { later.create(position{own.value, 0}); }
             })
        .split();
    ts::thread_pool pool{2};
    frame.run(pool);

    CHECK(met == 2);
    int count = 0;
    for (const auto [created, place] : ts::query<const position>{world}) {
        CHECK(place.x == count * 1000);
        CHECK(created.index() == made.back().index() + static_cast<std::uint32_t>(++count));
    }
    CHECK(count == 9);
}

TEST_CASE_METHOD(world_fixture, "a callable that may have mutable state is never split") {
    const entities made = create_numbered(1000);
    int total = 0;
    ts::schedule frame{world, eager};
    frame.add("mutable", [next = 0](health& own) mutable { own.value = next--; }).split();
    frame.add("reference", [&total](const health& own) { total += own.value; });
    frame.add("local", [](health& own, ts::local<int> seen) { own.value += * seen += 2; }).split();
    reluctant_executor threads;
    frame.run(threads);

    CHECK(threads.submitted == 0);
    CHECK(total == -499'500);
    CHECK(world.get<const health>(made.back()).value == 1001);
    const ts::plan plan = frame.plan();
    CHECK(plan.steps[0].notes.at(0) == "not split: it has mutable state");
    CHECK(plan.steps[1].notes.at(0) == "not split: it may hold a pointer or reference");
    CHECK(plan.steps[2].notes.at(0) == "not split: a parameter cannot be shared");
}

struct numbering {
    void operator()(health& own) const { own.value = next--; }
    mutable int next = 0;
};
struct raising {
    void operator()(health& own) const { own.value += amount; }
    int amount = 1;
};

TEST_CASE_METHOD(world_fixture, "a mutable member is mutable state, and a plain one is not") {
    const entities made = create_numbered(1000);
    ts::schedule frame{world, eager};
    frame.add("mutable", numbering{});
    frame.add("plain", raising{});
    frame.add("capture", [last = made.back()](ts::entity self, health& own) {
        own.value += self == last ? 8 : 0;
    });
    ts::thread_pool pool{2};
    frame.run(pool);

    CHECK(world.get<const health>(made.back()).value == -990);
    const ts::plan plan = frame.plan();
    CHECK(plan.steps[0].notes.at(0) == "not split: it may have a mutable member");
    CHECK(plan.steps[1].notes.at(0) == "splits");
    CHECK(plan.steps[2].notes.at(0) == "splits");
}

TEST_CASE_METHOD(world_fixture, "a reduction has the same bits on any number of threads") {
    create_numbered(several_chunks);
    ts::schedule frame{world, eager};
    frame.add("sum", [](const health& own, ts::reduction<float> sum) {
        *sum += 1.0F / static_cast<float>(own.value + 1);
    });
    frame.run();
    const float alone = world.resource<const float>();
    CHECK((alone > 9.6003F && alone < 9.6004F));
    for (const int count : {2, 3, 8}) {
        ts::thread_pool pool{count};
        world.resource<float>() = -1;
        frame.run(pool);
        CHECK(world.resource<const float>() == alone);
    }
}

TEST_CASE_METHOD(world_fixture, "an exception drops the commands that have not applied") {
    create_numbered(1000);
    world.set_resource(position{900, 0});
    ts::schedule frame{world, eager};
    frame.add("breed", [](const health& own, ts::resource<const position> bad, ts::commands& later,
                          ts::reduction<int> count) {
        later.create(counted{own.value});
        ++*count;
        if (own.value == bad->x) { throw std::runtime_error{"bad row"}; }
    });
    for (const int count : {1, 3}) {
        ts::thread_pool pool{count};
        CHECK_THROWS_WITH(frame.run(pool), "bad row");
        CHECK(living_values == 0);
    }
    world.resource<position>().x = -1;
    ts::thread_pool pool{3};
    frame.run(pool);
    CHECK(world.size() == 2000);
    CHECK(world.resource<int>() == 1000);
}

TEST_CASE_METHOD(world_fixture, "of two exceptions the earlier system's is rethrown") {
    meeting both{2};
    ts::schedule frame{world};
    for (const char* name : {"first", "second"}) {
        frame.add(name, std::function<void()>{[&, name] {
                      both.attend();
                      throw std::runtime_error{name};
                  }});
    }
    ts::thread_pool pool{2};
    CHECK_THROWS_WITH(frame.run(pool), "first");
}

TEST_CASE_METHOD(world_fixture, "parallel systems may meet the same new component type") {
    meeting both{2};
    ts::schedule frame{world};
    for (const int value : {1, 2}) {
        frame.add(std::to_string(value), [&, value](ts::commands& later) {
            both.attend();
            later.create(numbered<77>{value});
        });
    }
    ts::thread_pool pool{2};
    frame.run(pool);
    std::vector<int> values;
    for (const auto [e, each] : ts::query<const numbered<77>>{world}) {
        values.push_back(each.value);
    }
    CHECK(values == std::vector{1, 2});
}

TEST_CASE_METHOD(world_fixture, "no thread is woken for work below the threshold") {
    create_numbered(1000);
    for (const auto threshold : {std::chrono::hours{1}, std::chrono::hours{0}}) {
        ts::schedule frame{world, {.wake_threshold = threshold}};
        frame.add("a", std::function<void()>{[] {}});
        frame.add("b", std::function<void()>{[] {}});
        reluctant_executor threads;
        frame.run(threads);
        CHECK((threads.submitted == 0) == (threshold.count() != 0));
    }
}

TEST_CASE_METHOD(world_fixture, "a steady frame allocates nothing, on one thread or several") {
    create_numbered(1000);
    for (const int count : {1, 3}) {
        ts::schedule frame{world, {.fuse = true, .wake_threshold = {}}};
        frame.add("churn", [](ts::entity e, const health& own, ts::commands& later,
                              ts::reduction<int> sum, ts::event_writer<position> out) {
            later.add(e, own);
            ++*sum;
            out.send({});
        });
        frame.add("listen", std::function<void(ts::event_reader<position>)>{[](auto) {}});
        ts::thread_pool pool{count};
        for (int i = 0; i < 3; ++i) { frame.run(pool); }
        const std::size_t before = memory.allocations();
        for (int i = 0; i < 5; ++i) { frame.run(pool); }
        CHECK(memory.allocations() == before);
    }
}

TEST_CASE_METHOD(world_fixture, "time_of shows a spike in a system that has been idle") {
    std::chrono::milliseconds pause{0};
    ts::schedule frame{world};
    frame.add("spiky", std::function<void()>{[&] { std::this_thread::sleep_for(pause); }});
    for (int i = 0; i < 40; ++i) { frame.run(); }
    CHECK(frame.time_of("spiky").count() > 0);
    pause = std::chrono::milliseconds{2};
    frame.run();
    CHECK(frame.time_of("spiky") >= pause);
}

TEST_CASE_METHOD(world_fixture, "a profiler hears nested spans on the thread that does the work") {
    struct recorder : ts::profiler {
        std::mutex mutex;
        std::map<std::thread::id, std::vector<std::string_view>> open;
        std::map<std::string, int> ended;

        void begin(std::string_view name) noexcept override {
            const std::scoped_lock lock{mutex};
            open[std::this_thread::get_id()].push_back(name);
        }
        void end(std::string_view name) noexcept override {
            const std::scoped_lock lock{mutex};
            auto& stack = open[std::this_thread::get_id()];
            if (stack.empty() || stack.back() != name) { return; }
            ++ended[std::string{name}];
            stack.pop_back();
        }
    } heard;
    create_numbered(128);
    ts::schedule frame{world, eager};
    frame.add("wide", [](health&, ts::commands&) {});
    frame.add("plain", std::function<void()>{[] {}});
    frame.set_profiler(&heard);
    ts::thread_pool pool{2};
    frame.run(pool);
    CHECK(heard.ended == std::map<std::string, int>{
                             {"apply commands", 1}, {"frame", 1}, {"plain", 1}, {"wide", 2}});
}

TEST_CASE("two threads run schedules on one pool") {
    ts::thread_pool pool{3};
    random_frames::outcome other;
    std::thread second{[&] { other = random_frames::play(5, false, pool); }};
    const random_frames::outcome own = random_frames::play(5, false, pool);
    second.join();
    CHECK((own.contents == other.contents));
}

TEST_CASE("a pool counts its caller, and refuses an absurd size") {
    CHECK(ts::thread_pool{3}.concurrency() == 3);
    CHECK(ts::thread_pool{0}.concurrency() == 1);
    CHECK(ts::thread_pool{}.concurrency() >= 1);
    CHECK_REFUSED(ts::thread_pool{-1}, "for -1 threads", "from 1 to 4096");
    CHECK_REFUSED(ts::thread_pool{4097}, "for 4097 threads", "from 1 to 4096");
}

#if defined(__linux__)
TEST_CASE("idle workers sleep") {
    const auto is_asleep = [](const std::filesystem::path& thread) {
        std::string line;
        std::getline(std::ifstream{thread / "stat"}, line);
        return line.find(") S ") != std::string::npos;
    };
    ts::thread_pool pool{2};
    std::promise<std::filesystem::path> worker;
    std::future<std::filesystem::path> told = worker.get_future();
    pool.submit({[](void* out) noexcept {
                     static_cast<decltype(worker)*>(out)->set_value(
                         std::filesystem::canonical("/proc/thread-self"));
                 },
                 &worker});
    const std::filesystem::path thread = told.get();
    for (int tries = 0; tries < 10'000 && !is_asleep(thread); ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    CHECK(is_asleep(thread));
}
#endif

} // namespace schedule_threads
