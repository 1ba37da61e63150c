#include "support/world_fixture.hpp"

#include <tessera/schedule.hpp>

#include <functional>

namespace schedule_multiplex {

namespace ts = tessera;
using namespace test;

void accelerate(velocity& speed) { speed.x += 1; }
void integrate(std::span<position> places, std::span<const velocity> speeds) {
    for (std::size_t i = 0; i < places.size(); ++i) { places[i].x += speeds[i].x; }
}
void heal(health& own) { ++own.value; }

/// Logs its hooks in capitals, and each batch in lower case.
struct logging_job {
    std::string* log;
    char name;

    void before() const { *log += {'<', name}; }
    void operator()(std::span<const health> /*batch*/) const {
        *log += static_cast<char>(name - 'A' + 'a');
    }
    void after() const { *log += {name, '>'}; }
};

std::string steps_of(const ts::schedule& frame) {
    std::string text;
    for (const ts::plan::step& step : frame.plan().steps) {
        for (const std::string& name : step.systems) { text += name; }
        text += ' ';
    }
    return text;
}

TEST_CASE_METHOD(world_fixture, "a multiplex runs its jobs in order, on those that have it all") {
    const ts::entity whole = world.create(position{}, velocity{2, 0});
    const ts::entity part = world.create(velocity{2, 0});
    const ts::entity off = world.create(position{}, velocity{2, 0});
    world.enable<position>(off, false);
    ts::query<ts::changed<position>> moved{world};
    moved.mark_seen();

    ts::schedule frame{world};
    frame.add("physics", ts::multiplex(accelerate, integrate, accelerate));
    frame.run();
    CHECK(world.get<const position>(whole).x == 3);
    CHECK(world.get<const velocity>(whole).x == 4);
    CHECK(world.get<const velocity>(part).x == 2);
    CHECK(world.get<const velocity>(off).x == 2);
    CHECK(moved.contains(whole));
    CHECK(frame.plan().steps[0].notes == std::vector<std::string>{"splits"});
}

TEST_CASE_METHOD(world_fixture, "a pass that outgrows the cache visits each entity once") {
    constexpr std::size_t count = 70'001;
    world.create_many(count, position{}, velocity{});
    ts::schedule frame{world, {.fuse = true}};
    frame.add("a", ts::multiplex(accelerate, integrate, [](const health*, const burning*) {}));
    frame.add("b", accelerate);
    frame.add("c", integrate);
    frame.run();
    CHECK(steps_of(frame) == "abc ");
    std::size_t right = 0;
    ts::query<const position>{world}.each([&](position place) { right += place.x == 3 ? 1 : 0; });
    CHECK(right == count);
}

TEST_CASE_METHOD(world_fixture, "hooks surround the pass, even with no entities") {
    std::string log;
    ts::schedule frame{world};
    frame.add("jobs", ts::multiplex(logging_job{&log, 'A'}, logging_job{&log, 'B'})
                          .after_pass([&] { log += ']'; })
                          .before_pass([&] { log += '['; }));
    frame.run();
    CHECK(std::exchange(log, {}) == "[<A<BA>B>]");
    create_numbered(several_chunks);
    frame.run();
    CHECK(log.starts_with("[<A<Bababab"));
    CHECK(log.ends_with("abA>B>]"));
}

TEST_CASE_METHOD(world_fixture, "jobs can be listed at run time") {
    const ts::entity e = world.create(position{}, velocity{}, health{});
    std::string log;
    ts::job_list jobs{world};
    for (const char name : {'A', 'B'}) { jobs.add(accelerate).add(logging_job{&log, name}); }
    ts::schedule frame{world};
    frame.add("jobs", ts::multiplex(std::move(jobs), integrate));
    frame.add("none", ts::multiplex(ts::job_list{world}));
    frame.add("heal", heal);
    frame.run();
    CHECK(world.get<position>(e).x == 2);
    CHECK(log == "<A<BabA>B>");
    CHECK_FALSE(frame.conflict_between("jobs", "heal").empty());

    ts::world other;
    CHECK_REFUSED(frame.add("foreign", ts::multiplex(ts::job_list{other})), "another world");
}

TEST_CASE_METHOD(world_fixture, "a multiplex does not split if one job looks up what one writes") {
    ts::schedule frame{world};
    frame.add("jobs", ts::multiplex(heal, [](position&, ts::query<const health>&) {}));
    CHECK(frame.plan().steps[0].notes.at(0).starts_with("not split: it reaches other entities"));
}

TEST_CASE_METHOD(world_fixture, "fused systems each visit their own entities") {
    const ts::entity whole = world.create(position{}, velocity{2, 0});
    const ts::entity part = world.create(velocity{2, 0}, health{});
    ts::schedule frame{world, {.fuse = true}};
    frame.add("a", accelerate);
    frame.add("b", integrate);
    frame.add("c", heal);
    frame.run();
    frame.enable("a", false);
    const ts::entity later = world.create(health{});
    frame.run();
    CHECK(world.get<position>(whole).x == 6);
    CHECK(world.get<velocity>(part).x == 3);
    CHECK(world.get<health>(part).value == 2);
    CHECK(world.get<health>(later).value == 1);
    CHECK(frame.plan().text().find("a + b + c [fused, splits, a off]") != std::string::npos);
}

TEST_CASE_METHOD(world_fixture, "systems are not fused where that could show") {
    ts::schedule frame{world, {.fuse = true}};
    frame.add("a", heal);
    std::string wanted = "a b ";
    SECTION("a lookup") {
        frame.add("b", [](position&, ts::query<const health>&) {});
    }
    SECTION("a change filter") {
        frame.add("b", [](ts::changed<health>) {});
    }
    SECTION("a condition") {
        frame.add("b", accelerate).run_if([](ts::query<const health>& all) { return all.empty(); });
    }
    SECTION("a capture") {
        frame.add("b", [&wanted](health&) { wanted.clear(); });
    }
    SECTION("hooks") { frame.add("b", logging_job{nullptr, 'B'}).split(); }
    SECTION("pinning") { frame.add("b", heal).pinned(); }
    SECTION("state that the schedule cannot see") {
        frame.add("b", heal).split(false);
        frame.add("c", heal).split(false);
        wanted = "a b c ";
    }
    SECTION("one object that both borrow") {
        static auto numbering = [next = 0](health& own) mutable { own.value = next++; };
        frame.add("b", std::ref(numbering));
        frame.add("c", std::ref(numbering));
        wanted = "a b c ";
    }
    SECTION("commands that the second is to see") {
        frame.add("b", [](health&, ts::commands&) {});
        frame.add("c", heal).after("b");
        wanted = "ab c ";
    }
    SECTION("more than 64") {
        for (int i = 0; i < 64; ++i) { frame.add(std::to_string(i), heal); }
        CHECK(steps_of(frame).ends_with("62 63 "));
        return;
    }
    CHECK(steps_of(frame) == wanted);
}

} // namespace schedule_multiplex
