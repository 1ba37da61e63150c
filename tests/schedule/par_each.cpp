#include "schedule/random_frames.hpp"
#include "support/world_fixture.hpp"

#include <tessera/computed.hpp>
#include <tessera/schedule/detail/steady_cost.hpp>

#include <array>
#include <cfenv>

namespace par_each_tests {

namespace ts = tessera;
using namespace test;
using random_frames::meeting;

constexpr ts::schedule_options eager{.wake_threshold = {}};

/// Claims four threads, and starts no task until it is flushed.
struct late_executor {
    std::vector<ts::task> queued;

    static std::size_t concurrency() { return 4; }
    void submit(ts::task work) { queued.push_back(work); }
    void flush() {
        for (const ts::task work : std::exchange(queued, {})) { work(); }
    }
};

void increase(health& each) { ++each.value; }

struct fixture : world_fixture {
    /// The `x` of each position, in the order of creation.
    std::vector<int> places() {
        std::vector<int> found;
        ts::query<const position>{world}.each([&](const position& at) { found.push_back(at.x); });
        return found;
    }

    ts::thread_pool pool{2};
    ts::query<health> all{world};
    ts::commands later{world};
};

TEST_CASE_METHOD(fixture, "par_each runs on two threads, in any system and outside a schedule") {
    create_numbered(10);
    meeting ends{2};
    std::atomic<int> met{0};
    const auto body = [&](health& own) {
        if (own.value == 0 || own.value == 9) {
            met += ends.attend() && std::fegetround() == FE_DOWNWARD ? 1 : 0;
        }
    };
    ts::schedule frame{world};
    bool is_outside = false;
    SECTION("no schedule") { is_outside = true; }
    SECTION("a system") {
        frame.add("loop", [&](ts::query<health>& rows) { rows.par_each(body); });
    }
    SECTION("a system that has the world") {
        frame.add("loop", [&](ts::world& /*whole*/) { all.par_each(body); });
    }
    std::fesetround(FE_DOWNWARD);
    frame.run(pool);
    if (is_outside) { all.par_each(pool, body); }
    std::fesetround(FE_TONEAREST);
    CHECK(met == 2);
}

TEST_CASE_METHOD(fixture, "par_each visits each match once, over tiny archetypes or none") {
    all.par_each(pool, [](health& /*each*/) { FAIL("nothing matches"); });

    const entities made = create_numbered(several_chunks);
    const std::array tags{
        world.id_of<numbered<0>>(), world.id_of<numbered<1>>(), world.id_of<numbered<2>>(),
        world.id_of<numbered<3>>(), world.id_of<numbered<4>>(), world.id_of<numbered<5>>(),
        world.id_of<numbered<6>>(), world.id_of<numbered<7>>(), world.id_of<numbered<8>>(),
        world.id_of<numbered<9>>(), world.id_of<numbered<10>>()};
    for (std::size_t i = 0; i < 2048; ++i) {
        int zero = 0;
        std::vector<ts::component_value> values;
        for (std::size_t bit = 0; bit < tags.size(); ++bit) {
            if ((i >> bit & 1U) != 0) { values.push_back({tags[bit], &zero}); }
        }
        world.add_by_id(made[i], values);
    }
    for (std::size_t i = 0; i < made.size(); i += 7) { world.enable(made[i], false); }

    late_executor late;
    all.par_each(increase);
    all.par_each(pool, increase);
    all.par_each(late, increase);
    CHECK(late.queued.empty());
    std::size_t right = 0;
    for (std::size_t i = 0; i < made.size(); ++i) {
        right +=
            world.get<health>(made[i]).value == static_cast<int>(i % 7 == 0 ? i : i + 3) ? 1U : 0U;
    }
    CHECK(right == made.size());
}

TEST_CASE_METHOD(fixture, "the commands of par_each apply in row order, among the others") {
    create_numbered(1000);
    const ts::entity first = later.create(position{-1, 0});
    const auto body = [&](ts::commands& mine, ts::entity /*self*/, health& own) {
        if (own.value % 200 != 199) { return; }
        mine.add(mine.create(), position{own.value, 0});
        mine.add(first, velocity{own.value, 0});
    };
    all.par_each(pool, later, body);
    later.create(position{-2, 0});
    all.par_each(pool, later, [](ts::commands& mine, health& /*own*/) {
        mine.create(position{});
        mine.clear();
    });
    later.apply();

    CHECK(world.get<velocity>(later.resolve(first)).x == 999);
    world.destroy(later.resolve(first));
    CHECK(places() == std::vector{199, 399, 599, 799, 999, -2});
}

TEST_CASE_METHOD(fixture,
                 "loops nest in split systems and each other, with more callers than threads") {
    create_numbered(130);
    for (int i = 0; i < 3; ++i) { world.create(velocity{i, 0}); }
    ts::schedule frame{world, eager};
    const auto inner = [](const health& own, ts::query<const velocity>& others, ts::commands& out) {
        others.par_each(out, [&](ts::commands& mine, const velocity& other) {
            mine.create(position{own.value * 3 + other.x, 0});
        });
    };
    for (const char* name : {"a", "b", "c", "d"}) {
        frame.add(name, [inner](ts::query<const health>& rows, ts::query<const velocity>& others,
                                ts::commands& out) {
            rows.par_each(out,
                          [&](ts::commands& mine, const health& own) { inner(own, others, mine); });
        });
    }
    frame.add("split", inner);

    std::vector<int> expected(std::size_t{5} * 390);
    for (std::size_t i = 0; i < expected.size(); ++i) { expected[i] = static_cast<int>(i % 390); }
    std::size_t settled = 0;
    for (int round = 0; round < 5; ++round) {
        frame.run(pool);
        CHECK(places() == expected);
        ts::query<const position>{world}.destroy_all();
        if (round == 2) { settled = memory.bytes_in_use(); }
    }
    CHECK(memory.bytes_in_use() == settled);
}

TEST_CASE_METHOD(fixture, "par_each stamps and consumes changes as each does") {
    const entities made = create_numbered(1000);
    ts::query<ts::changed<health>> seen{world};
    ts::query<health, ts::changed<health>> fresh{world};
    fresh.mark_seen();
    seen.mark_seen();
    ts::query<ts::mut<health>>{world}.par_each(pool, [](ts::mut<health> own) {
        if (own->value == 70) { own.write(); }
    });
    CHECK(seen.count() == 64);

    fresh.par_each(pool, increase);
    fresh.par_each(pool, increase);
    CHECK(world.get<const health>(made[64]).value == 65);
    CHECK(world.get<const health>(made[128]).value == 128);
    CHECK(seen.count() == 64);
}

TEST_CASE_METHOD(fixture,
                 "a par_each that throws gives its first row's exception and no commands") {
    create_numbered(1000);
    later.create(position{1, 0});
    std::string what;
    try {
        all.par_each(pool, later, [](ts::commands& mine, health& own) {
            mine.create(move_only{1});
            if (own.value >= 500) { throw std::runtime_error{std::to_string(own.value)}; }
        });
    } catch (const std::runtime_error& error) { what = error.what(); }
    CHECK(what == "500");
    CHECK(later.size() == 1);
}

TEST_CASE_METHOD(fixture, "what would race in a par_each is refused on any number of threads") {
    const ts::entity only = world.create(health{});
    const ts::computed count{world, [](ts::query<const health>& rows) { return rows.count(); }};
    CHECK_REFUSED(all.par_each([&](health&) { all.each(increase); }), "inside its own par_each");
    CHECK_REFUSED(all.par_each(pool, [&](health&) { all.par_each(increase); }), "its own par_each");
    CHECK_REFUSED(all.par_each([&](health&) { world.enable(only, false); }),
                  "during a parallel loop");
    CHECK_REFUSED(all.par_each([&](health&) { static_cast<void>(count.value()); }), "computed");

    all.par_each(increase);
    CHECK(world.get<health>(only).value == 1);
}

TEST_CASE_METHOD(fixture, "a steady par_each allocates nothing") {
    create_numbered(1000);
    const auto frame = [&] {
        all.par_each(pool, later, [](ts::commands& mine, ts::entity self, const health& own) {
            mine.add(self, own);
        });
        later.apply();
    };
    frame();
    frame();
    const std::size_t before = memory.allocations();
    for (int i = 0; i < 5; ++i) { frame(); }
    CHECK(memory.allocations() == before);
}

TEST_CASE("a stall or jitter does not move the cost by which a system is cut, and a change does") {
    using std::chrono::microseconds;
    ts::detail::steady_cost cost{microseconds{2000}};
    const auto after = [&](std::initializer_list<int> runs) {
        for (const int each : runs) { cost.record(microseconds{each}); }
        return cost.get() / microseconds{1};
    };
    CHECK(after({90, 45, 40, 50}) == 40);
    CHECK(after({9000, 9000, 9000, 20, 70, 70, 70, 70}) == 40);
    CHECK(after({900, 800, 900, 900}) == 800);
    CHECK(after({30}) == 30);
}

} // namespace par_each_tests
