#include "schedule/busy_engine.hpp"
#include "schedule/random_frames.hpp"

#include <tessera/schedule/detail/float_environment.hpp>

#include <cfenv>
#include <functional>
#include <optional>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

namespace schedule_job_systems {

namespace ts = tessera;
using namespace test;
using busy_engine::eager;
using random_frames::meeting;

/// Keeps its tasks until somebody helps.
struct helping_executor {
    static std::size_t concurrency() { return 4; }
    void submit(ts::task work) {
        const std::scoped_lock lock{guard};
        queued.push_back(work);
    }
    void flush() {
        std::unique_lock lock{guard};
        const std::vector<ts::task> taken = std::exchange(queued, {});
        lock.unlock();
        for (const ts::task work : taken) { work(); }
    }

    std::mutex guard;
    std::vector<ts::task> queued;
};

ts::task as_task(std::function<void()>& job) {
    return {[](void* erased) noexcept { (*static_cast<std::function<void()>*>(erased))(); }, &job};
}

TEST_CASE("a frame ends while a pool's workers are busy, and runs none of their jobs") {
    std::function<void()> job;
    std::atomic<bool> ran_here{false};
    std::function<void()> queued = [&, home = std::this_thread::get_id()] {
        ran_here = std::this_thread::get_id() == home;
    };
    ts::thread_pool pool{2};
    busy_engine::check_frames_end(pool, 1, [&](const auto& blocker) {
        job = blocker;
        pool.submit(as_task(job));
        pool.submit(as_task(queued));
    });
    CHECK_FALSE(ran_here);
}

TEST_CASE("runs nest on one pool, and on an executor of the user's") {
    ts::thread_pool pool{3};
    busy_engine::check_nested_runs(pool);
    helping_executor own;
    busy_engine::check_nested_runs(own);
}

TEST_CASE("a system or a refresh that helps the job system starts no other system") {
    helping_executor threads;
    bool inside = false;
    busy_engine::check_inner_loops(threads, [&](const auto& body) {
        threads.flush();
        for (int i = 0; i < 8; ++i) { body(i); }
    });

    ts::world world;
    ts::schedule frame{world, eager};
    int nested = 0;
    frame.add("wait", [&] {
        inside = true;
        threads.flush();
        inside = false;
    });
    frame.add("other", [&] { nested += inside ? 10 : 1; });
    frame.run(threads);
    CHECK(nested == 1);
}

TEST_CASE_METHOD(world_fixture, "a thread in a refresh's subtask does not wait for that refresh") {
    helping_executor threads;
    const ts::computed slow{world, [&] {
                                std::thread{[&] { threads.flush(); }}.join();
                                return 7;
                            }};
    std::atomic<int> total{0};
    const auto read = [&](const ts::computed<int>& input) { total += input.value(); };
    ts::schedule frame{world, eager};
    frame.add("first", read, slow);
    frame.add("second", read, slow);
    frame.run(threads);
    CHECK(total == 14);
}

TEST_CASE_METHOD(world_fixture, "readers of one computed overlap once it has refreshed") {
    const ts::computed slow{world, [] {
                                std::this_thread::sleep_for(std::chrono::milliseconds{5});
                                return 1;
                            }};
    meeting all{3};
    std::atomic<int> met{0};
    const auto read = [&](const ts::computed<int>& one) { met += all.attend() ? one.value() : 0; };
    ts::schedule frame{world, eager};
    for (const char* name : {"a", "b", "c"}) { frame.add(name, read, slow); }
    ts::thread_pool pool{3};
    frame.run(pool);
    CHECK(met == 3);
}

TEST_CASE_METHOD(world_fixture, "a system may run the subtask of another on its thread") {
    const ts::entity hero = world.create(health{5}, position{});
    const ts::computed one{world, [] { return 1; }};
    std::function<void()> subtask;
    meeting offered{2};
    meeting done{2};
    int seen = 0;
    const ts::computed helping{world, [&] {
                                   offered.attend();
                                   subtask();
                                   done.attend();
                                   return 0;
                               }};
    ts::schedule frame{world, eager};
    frame.add(
        "owner",
        [&](ts::query<const health>& all, const ts::computed<int>& input) {
            subtask = [&] { seen = all.get<const health>(hero).value + input.value(); };
            offered.attend();
            done.attend();
        },
        one);
    frame.add("helper", [](const ts::computed<int>& /*input*/) {}, helping);
    ts::thread_pool pool{2};
    CHECK(refusal_of([&] { frame.run(pool); }).empty());
    CHECK(seen == 6);
}

TEST_CASE_METHOD(world_fixture, "a refresh may run a task that reads another world") {
    ts::world other;
    const ts::computed theirs{other, [] { return 2; }};
    int seen = 0;
    std::function<void()> job = [&] { seen = theirs.value(); };
    helping_executor threads;
    threads.submit(as_task(job));
    const ts::computed ours{world, [&threads] {
                                threads.flush();
                                return 1;
                            }};
    CHECK(ours.value() == 1);
    CHECK(seen == 2);

    const ts::computed by_reference{world, [&theirs] { return theirs.value(); }};
    CHECK_REFUSED(by_reference.value(), "another world");
    const ts::computed by_value{world, [theirs] { return theirs.value(); }};
    CHECK_REFUSED(by_value.value(), "another world");
}

TEST_CASE_METHOD(world_fixture, "a captured computed is refused while another system holds it") {
    const ts::computed one{world, [] { return 1; }};
    meeting held{2};
    meeting tried{2};
    int own_capture = 0;
    std::string refusals[2];
    ts::schedule frame{world, eager};
    frame.add(
        "holder",
        [&](const ts::computed<int>& /*input*/) {
            own_capture = one.value();
            held.attend();
            tried.attend();
        },
        one);
    frame.add("sly", [&] {
        held.attend();
        refusals[0] = refusal_of([&] { static_cast<void>(one.value()); });
        refusals[1] = refusal_of([&] { static_cast<void>(one.dirty()); });
        tried.attend();
    });
    ts::thread_pool pool{2};
    frame.run(pool);
    CHECK(own_capture == 1);
    for (const std::string& each : refusals) { CHECK_THAT(each, (is_refusal{"sly", "capture"})); }
}

void flush_tiny_numbers_to_zero() {
#if defined(__SSE2__)
    _mm_setcsr(_mm_getcsr() | 0x8040U);
#elif defined(__aarch64__)
    std::uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1U << 24U));
#endif
}

/// A third, and a number too small to be normal.
std::pair<float, float> sensitive_results() {
    const volatile float one = 1;
    const volatile float tiny = 1e-30F;
    const volatile float third = one / 3;
    const volatile float tinier = tiny * 1e-10F;
    return {float{third}, float{tinier}};
}

TEST_CASE_METHOD(world_fixture, "workers borrow the caller's floating-point modes") {
    ts::thread_pool pool{2};
    meeting both{2};
    std::pair<float, float> found[2];
    ts::schedule frame{world, eager};
    for (const int at : {0, 1}) {
        frame.add(std::to_string(at), [&, at] {
            both.attend();
            found[at] = sensitive_results();
        });
    }
    const std::pair usual = sensitive_results();
    const ts::detail::float_environment saved; // MinGW's fesetenv does not bring back every mode
    std::fesetround(FE_TOWARDZERO);
    flush_tiny_numbers_to_zero();
    const std::pair wanted = sensitive_results();
    frame.run(pool);
    saved.install();

    CHECK(wanted.first < usual.first);
#if defined(__SSE2__) || defined(__aarch64__)
    CHECK(wanted.second < usual.second);
#endif
    CHECK(found[0] == wanted);
    CHECK(found[1] == wanted);

    std::promise<std::pair<float, float>> afterwards;
    std::function<void()> job = [&] { afterwards.set_value(sensitive_results()); };
    pool.submit(as_task(job));
    CHECK(afterwards.get_future().get() == usual);
}

} // namespace schedule_job_systems
