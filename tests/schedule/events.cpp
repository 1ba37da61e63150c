#include "support/world_fixture.hpp"

#include <tessera/schedule.hpp>
#include <tessera/snapshot.hpp>

#include <functional>

namespace schedule_events {
struct spawned {
    tessera::entity who;
};
struct aim {
    tessera::entity at;
};
} // namespace schedule_events

template <>
struct tessera::component_traits<schedule_events::spawned> {
    static void references(schedule_events::spawned& value, reference_visitor visit) {
        visit(value.who);
    }
};
template <>
struct tessera::component_traits<schedule_events::aim> {
    static void references(schedule_events::aim& value, reference_visitor visit) {
        visit(value.at);
    }
};

namespace schedule_events {

namespace ts = tessera;
using namespace test;

struct letters_into {
    void operator()(ts::event_reader<char> events) const {
        log->append(events.begin(), events.end());
    }
    std::string* log;
};

/// Notes the health of each entity that it hears of: -1 for null, and -2 for one that is not alive.
struct greeter {
    void operator()(ts::event_reader<spawned> events, ts::query<const health>& all) const {
        for (const spawned& each : events) {
            const health* const found = all.try_get<const health>(each.who);
            const int missing = each.who ? -2 : -1;
            seen->push_back(found != nullptr ? found->value : missing);
        }
    }
    std::vector<int>* seen;
};

void spawn_seven(ts::commands& later, ts::event_writer<spawned> out) {
    out.send({later.create(health{7})});
}

TEST_CASE_METHOD(world_fixture, "an event waits for the readers that are added after it") {
    std::string logs[3];
    ts::schedule frame{world};
    ts::schedule second{world};
    ts::send_event(world, 'a');
    frame.add("first", letters_into{&logs[0]});
    ts::send_event(world, 'b');
    second.add("second", letters_into{&logs[1]});
    frame.run();
    second.run();
    ts::send_event(world, 'c');
    frame.add("late", letters_into{&logs[2]});
    frame.run();
    CHECK(logs[0] == "abc");
    CHECK(logs[1] == "ab");
    CHECK(logs[2] == "c");
}

TEST_CASE_METHOD(world_fixture, "an event that nobody has read outlasts one frame, and not two") {
    ts::schedule setup{world};
    setup.add("send", [next = 'a'](ts::event_writer<char> out) mutable { out.send(next++); });
    for (int i = 0; i < 3; ++i) { setup.run(); }
    std::string log;
    ts::schedule game{world};
    game.add("read", letters_into{&log});
    game.run();
    CHECK(log == "c");
}

TEST_CASE_METHOD(world_fixture, "events with no reader do not pile up") {
    ts::schedule frame{world};
    for (int i = 0; i < 100; ++i) {
        ts::send_event(world, counted{i});
        frame.run();
    }
    CHECK(living_values <= 3);
}

TEST_CASE_METHOD(world_fixture, "a reader that replaces another gets only what that one missed") {
    std::string log;
    ts::schedule frame{world};
    frame.add("read", letters_into{&log});
    ts::send_event(world, 'a');
    frame.run();
    ts::send_event(world, 'b');
    frame.remove("read");
    frame.add("read", letters_into{&log});
    frame.run();
    CHECK(log == "ab");
}

TEST_CASE_METHOD(world_fixture, "a restore drops the events that wait for a reader") {
    const ts::snapshot saved = ts::capture(world);
    ts::send_event(world, 'a');
    ts::restore(world, saved);
    ts::send_event(world, 'b');
    std::string log;
    ts::schedule frame{world};
    frame.add("read", letters_into{&log});
    frame.run();
    CHECK(log == "b");
}

TEST_CASE_METHOD(world_fixture, "a reader never sees the pending handle in an event") {
    std::vector<int> before;
    std::vector<int> beside;
    std::vector<int> after;
    const ts::entity old = world.create(health{1});
    ts::schedule frame{world};
    frame.add("before", greeter{&before});
    frame.add("spawn", spawn_seven);
    frame.add("recall", [old](ts::event_writer<spawned> out) { out.send({old}); });
    frame.add("beside", greeter{&beside});
    frame.add("after", greeter{&after}).after("spawn");
    frame.run();
    CHECK(after == std::vector{7, 1});
    CHECK(beside.empty());
    frame.run();
    CHECK(before == std::vector{7, 1});
    CHECK(beside == std::vector{7, 1});
}

TEST_CASE_METHOD(world_fixture, "the pieces of a split system send handles that become real") {
    create_numbered(1000);
    std::vector<int> seen;
    ts::schedule frame{world, {.wake_threshold = {}}};
    frame.add("breed", [](const health& own, ts::commands& later, ts::event_writer<spawned> out) {
        if (own.value % 250 == 0) { out.send({later.create(health{own.value + 1})}); }
    });
    frame.add("greet", greeter{&seen}).after("breed");
    ts::thread_pool threads{2};
    frame.run(threads);
    CHECK(seen == std::vector{1, 251, 501, 751});
}

TEST_CASE_METHOD(world_fixture, "an event sent outside a frame follows the user's commands") {
    std::vector<int> seen;
    ts::schedule frame{world};
    frame.add("greet", greeter{&seen});
    ts::commands later{world};
    ts::send_event(world, spawned{later.create(health{3})});
    later.apply();
    frame.run();
    CHECK(seen == std::vector{3});
}

TEST_CASE_METHOD(world_fixture, "a handle whose commands an exception dropped becomes null") {
    std::vector<int> seen;
    bool throws = true;
    ts::schedule frame{world};
    frame.add("greet", greeter{&seen});
    frame.add("spawn", spawn_seven);
    frame.add("fail", [&] {
        if (std::exchange(throws, false)) { throw std::bad_alloc{}; }
    });
    CHECK_THROWS_AS(frame.run(), std::bad_alloc);
    frame.run();
    frame.run();
    CHECK(seen == std::vector{-1, 7});
}

TEST_CASE_METHOD(world_fixture, "pending handles that a system stores become real") {
    const ts::entity turret = world.create(aim{});
    world.set_resource(spawned{});
    int remembered = 0;
    ts::schedule frame{world};
    frame.add("aim", [](aim& own, ts::commands& later) { own.at = later.create(health{1}); });
    frame.add("note", [](ts::resource<spawned> last, ts::commands& later) {
        last->who = later.create(health{2});
    });
    frame.add("keep",
              [&](ts::local<ts::entity> last, ts::commands& later, ts::query<const health>& all) {
                  if (*last) { remembered = all.get<const health>(*last).value; }
                  *last = later.create(health{3});
              });
    frame.run();
    frame.run();
    CHECK(world.get<const health>(world.get<const aim>(turret).at).value == 1);
    CHECK(world.get<const health>(world.resource<const spawned>().who).value == 2);
    CHECK(remembered == 3);
}

} // namespace schedule_events
