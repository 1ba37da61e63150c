#include "support/world_fixture.hpp"

#include <tessera/schedule.hpp>
#include <tessera/snapshot/snapshot.hpp>

#include <algorithm>
#include <functional>
#include <memory>

namespace schedule_parameters {

namespace ts = tessera;
using namespace test;

/// A user's parameter: the entities of a list that is given when the system is added.
struct listed {
    const entities* members;
};

/// A user's parameter that holds on to a part of its state.
struct loan {
    std::shared_ptr<int> share;
};

} // namespace schedule_parameters

template <>
struct tessera::system_parameter<schedule_parameters::loan> {
    static constexpr bool takes_argument = true;

    system_parameter(world& /*source*/, long& report) : loans_at_end{report} {}
    ~system_parameter() { loans_at_end = share.use_count() - 1; }
    [[nodiscard]] schedule_parameters::loan get() const { return {share}; }

    long& loans_at_end;
    std::shared_ptr<int> share = std::make_shared<int>();
};

template <>
struct tessera::system_parameter<schedule_parameters::listed> {
    using access = access_set<const test::position>;
    static constexpr bool takes_argument = true;
    static constexpr bool splittable = true;

    system_parameter(world& /*source*/, const test::entities& given) : members{&given} {}
    [[nodiscard]] schedule_parameters::listed get() const { return {members}; }
    [[nodiscard]] bool admits(entity e) const {
        return std::find(members->begin(), members->end(), e) != members->end();
    }

    const test::entities* members;
};

namespace schedule_parameters {

void reap(ts::query<const health>& living, ts::resource<const int> least, ts::commands& later) {
    living.each([&](ts::entity e, const health& own) {
        if (own.value < *least) { later.destroy(e); }
    });
}

TEST_CASE_METHOD(world_fixture, "a function takes queries, resources and commands") {
    create_numbered(10);
    ts::schedule frame{world};
    frame.add("reap", reap);
    CHECK_REFUSED(frame.run(), "system \"reap\" takes the resource int", "set_resource");
    world.set_resource(4);
    frame.run();
    CHECK(world.size() == 6);
}

TEST_CASE_METHOD(world_fixture, "a per-entity system takes its parameters in any order") {
    const ts::entity plain = world.create(health{1}, position{2, 0});
    const ts::entity burnt = world.create(health{1}, position{2, 0}, burning{100});
    const ts::entity thawing = world.create(health{1}, position{2, 0}, frozen{});
    const ts::entity skipped = world.create(health{1}, position{2, 0}, frozen{});
    world.enable<frozen>(thawing, false);
    ts::schedule frame{world};
    frame.add("mix", [](const burning* fire, ts::without<frozen>, ts::local<int> calls, health& own,
                        position place) {
        own.value += place.x + (fire != nullptr ? fire->value : 0) + 10 * ++*calls;
    });
    frame.run();
    CHECK(world.get<health>(plain).value == 13);
    CHECK(world.get<health>(burnt).value == 123);
    CHECK(world.get<health>(thawing).value == 33);
    CHECK(world.get<health>(skipped).value == 1);
}

TEST_CASE("a system can be called with no schedule") {
    const auto tally = [](const health& own, ts::resource<const int> least, ts::local<int> calls,
                          ts::reduction<int> sum, ts::event_writer<int> out) {
        *sum += own.value;
        if (own.value < *least) { out.send(++*calls); }
    };
    const int least = 5;
    int calls = 10;
    int sum = 1;
    std::pmr::vector<int> sent;
    tally(health{3}, ts::resource{least}, ts::local{calls}, ts::reduction{sum},
          ts::event_writer{sent});
    CHECK(sum == 4);
    CHECK(sent == std::pmr::vector<int>{11});
}

struct spawner {
    std::string* log;
    std::unique_ptr<int> runs = std::make_unique<int>(0);

    void start(ts::commands& later) const {
        *log += "start ";
        later.create(health{});
    }
    void operator()(ts::query<const health>& all) {
        *log += std::to_string(all.count()) + '/' + std::to_string(++*runs) + ' ';
    }
    void stop(ts::world& world) const {
        *log += "stop ";
        world.clear();
    }
};

TEST_CASE_METHOD(world_fixture, "a class starts before its first frame and stops when it goes") {
    std::string log;
    spawner borrowed{&log};
    {
        ts::schedule frame{world};
        frame.add("unused", spawner{&log});
        frame.remove("unused");
        frame.add("owned", spawner{&log});
        frame.run();
        frame.run();
        frame.remove("owned");
        frame.add("borrowed", std::ref(borrowed));
        frame.run();
    }
    CHECK(log == "start 1/1 1/2 stop start 1/1 stop ");
    CHECK(*borrowed.runs == 1);
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(world_fixture, "each reader sees each event once, whenever it runs") {
    const auto into = [](std::string& log) {
        return [&log](ts::event_reader<char> events) { log.append(events.begin(), events.end()); };
    };
    std::string early;
    std::string late;
    std::string elsewhere;
    ts::schedule frame{world};
    ts::schedule seldom{world};
    frame.add("early", into(early));
    frame.add("send", [next = 'a'](ts::event_writer<char> out) mutable { out.send(next++); });
    frame.add("late", into(late));
    seldom.add("elsewhere", into(elsewhere));

    frame.run();
    ts::send_event(world, '!');
    frame.run();
    frame.enable("late", false);
    frame.run();
    frame.enable("late");
    frame.run();
    seldom.run();
    seldom.run();
    CHECK(early == "a!bc");
    CHECK(late == "a!bd");
    CHECK(elsewhere == "a!bcd");
}

TEST_CASE_METHOD(world_fixture, "a job hears in the next frame what an earlier job has sent") {
    world.create(health{1});
    std::string log;
    ts::schedule frame{world};
    frame.add("both",
              ts::multiplex([next = 'a'](ts::event_writer<char> out) mutable { out.send(next++); },
                            [&](const health&, ts::event_reader<char> events) {
                                log.append(events.begin(), events.end()).append("|");
                            }));
    for (int i = 0; i < 3; ++i) { frame.run(); }
    CHECK(log == "|a|b|");
}

TEST_CASE_METHOD(world_fixture, "a system that has the whole world may send while it reads") {
    std::string log;
    bool throws = false;
    ts::schedule frame{world};
    frame.add("echo", [&](ts::event_reader<char> events, ts::world& whole) {
        for (const char each : events) {
            log += each;
            ts::send_event(whole, static_cast<char>(each + 1));
            ts::send_event(whole, each);
        }
        log += '|';
        if (std::exchange(throws, false)) { throw std::bad_alloc{}; }
    });
    ts::send_event(world, 'a');
    frame.run();
    frame.run();
    CHECK(log == "a|ba|");

    throws = true;
    CHECK_THROWS_AS(frame.run(), std::bad_alloc);
    ts::send_event(world, 'x');
    frame.run();
    CHECK(log == "a|ba|cbba|cbbax|");
}

TEST_CASE_METHOD(world_fixture, "a restore drops the events that have not been read") {
    std::string log;
    ts::schedule frame{world};
    frame.add("read",
              [&](ts::event_reader<char> events) { log.append(events.begin(), events.end()); });
    const ts::snapshot saved = ts::capture(world);
    ts::send_event(world, 'a');
    ts::restore(world, saved);
    ts::send_event(world, 'b');
    frame.run();
    CHECK(log == "b");
}

TEST_CASE_METHOD(world_fixture, "events are not kept once nobody waits for them") {
    ts::schedule frame{world};
    frame.add("read", [](ts::event_reader<counted>) {});
    for (int i = 0; i < 100; ++i) {
        ts::send_event(world, counted{i});
        frame.run();
    }
    CHECK(living_values == 1);
}

TEST_CASE_METHOD(world_fixture, "a system sees others' writes, and does not trigger itself") {
    const ts::entity e = world.create(health{});
    const ts::entity other = world.create(position{});
    ts::schedule frame{world};
    frame.add("rows", [](ts::changed<health>, health& own) { ++own.value; });
    frame.add("query", [](ts::query<ts::changed<position>, position>& moved) {
        moved.each([](position& place) { ++place.x; });
        moved.each([](position& place) { ++place.y; });
    });
    frame.run();
    frame.run();
    CHECK(world.get<health>(e).value == 1);
    CHECK(world.get<position>(other) == position{1, 1});
    frame.run();
    CHECK(world.get<health>(e).value == 2);
    CHECK(world.get<position>(other) == position{2, 2});
}

TEST_CASE_METHOD(world_fixture, "a user's parameter has an argument, an access and a filter") {
    const entities made = create_numbered(200);
    const entities borrowed{made[3], made[130]};
    const auto hurt = [](health& own, listed list) {
        own.value = -static_cast<int>(list.members->size());
    };
    ts::schedule frame{world};
    frame.add("borrowed", hurt, borrowed);
    frame.add("kept", hurt, entities{made[64]});
    frame.add("move", [](position&) {});
    frame.run();

    std::vector<int> hurt_values;
    for (const auto [e, own] : ts::query<const health>{world}) {
        if (own.value < 0) { hurt_values.push_back(own.value); }
    }
    CHECK(hurt_values == std::vector{-2, -1, -2});
    CHECK_FALSE(frame.conflict_between("kept", "move").empty());
}

TEST_CASE("a schedule survives the failure of each allocation") {
    for (std::size_t allowed = 0, failures = 1; failures != 0; ++allowed) {
        counting_resource memory;
        ts::world world{&memory};
        world.create_many(3, health{1});
        world.set_resource(2);
        ts::schedule frame{world};
        const std::function<void()> steps[] = {
            [&] { frame.add_phase("a phase with a name too long to be stored in place"); },
            [&] { frame.add("reap", reap); }, [&] { frame.run(); }};

        failures = 0;
        memory.failure.blow_after(allowed);
        for (const std::function<void()>& step : steps) {
            try {
                step();
            } catch (const std::bad_alloc&) {
                ++failures;
                step();
            }
        }
        CHECK(world.size() == 0);
    }
}

TEST_CASE("what a job has fetched ends before the parameter that gave it") {
    ts::world world;
    world.create(position{});
    long loans_at_end = -1;
    {
        ts::schedule frame{world};
        frame.add("borrow", [](position& /*at*/, const loan& /*held*/) {}, loans_at_end);
        frame.run();
    }
    CHECK(loans_at_end == 0);
}

} // namespace schedule_parameters
