#include "support/world_fixture.hpp"

#include <tessera/schedule.hpp>

#include <functional>

namespace schedule_access {

namespace ts = tessera;
using namespace test;

template <class A, class B>
constexpr bool clash = ts::conflicts(ts::access_set<A>{}, ts::access_set<B>{}) &&
                       ts::conflicts(ts::access_set<B>{}, ts::access_set<A>{});
template <class A, class B>
constexpr bool share = !ts::conflicts(ts::access_set<A>{}, ts::access_set<B>{}) &&
                       !ts::conflicts(ts::access_set<B>{}, ts::access_set<A>{});

TEST_CASE("a write conflicts with any other use of the same data") {
    STATIC_CHECK(clash<health, health>);
    STATIC_CHECK(clash<health, const health>);
    STATIC_CHECK(share<const health, const health>);
    STATIC_CHECK(share<health, position>);
    STATIC_CHECK(share<health, ts::resource<health>>);
    STATIC_CHECK(clash<ts::resource<health>, ts::resource<const health>>);
    STATIC_CHECK(clash<ts::reduction<int>, ts::resource<const int>>);
    STATIC_CHECK(clash<ts::event_writer<health>, ts::event_reader<health>>);
    STATIC_CHECK(share<ts::event_reader<health>, ts::event_reader<health>>);
    STATIC_CHECK(share<ts::commands, ts::commands>);
    STATIC_CHECK(clash<ts::world, ts::local<int>>);
    STATIC_CHECK(clash<health, ts::query<ts::maybe<const health>>>);
    STATIC_CHECK(share<health, ts::query<ts::with<health>, ts::added<health>>>);
}

TEST_CASE("only with and without prove two writers disjoint") {
    using thawed = ts::query<health, ts::without<frozen>>;
    STATIC_CHECK(share<thawed, ts::query<health, ts::with<frozen>>>);
    STATIC_CHECK(share<thawed, ts::query<health, const frozen>>);
    STATIC_CHECK(clash<thawed, thawed>);
    STATIC_CHECK(clash<thawed, health>);
    STATIC_CHECK(clash<thawed, ts::query<health, ts::maybe<const frozen>>>);
    STATIC_CHECK(clash<thawed, ts::query<health, ts::any_of<frozen, position>>>);
    STATIC_CHECK(clash<thawed, ts::query<ts::changed<health>, ts::with<frozen>>>);
    // The filter of one query says nothing about another.
    STATIC_CHECK(clash<thawed, ts::access_set<ts::query<health>, ts::query<ts::with<frozen>>>>);
}

void reap(ts::query<const health>&, ts::resource<const position>, ts::commands&);
struct hooked_job {
    void start(ts::world&);
    void before(ts::resource<velocity>);
    void operator()(std::span<position>, std::span<const velocity>) const;
};

TEST_CASE("a system's access follows from its signature") {
    constexpr auto reaps = ts::access_of<decltype(reap)>;
    STATIC_CHECK(reaps.reads<health>() && !reaps.writes<health>() && !reaps.reads<position>());
    STATIC_CHECK(reaps.reads_resource<position>() && !reaps.writes_resource<position>());

    constexpr auto job = ts::access_of<hooked_job>;
    STATIC_CHECK(job.writes<position>() && !job.writes<velocity>() && !job.reads<health>());
    STATIC_CHECK(job.writes_resource<velocity>());
    STATIC_CHECK(!ts::conflicts(reaps, job));

    const auto heal = [](health&, const burning*) {};
    constexpr auto both = ts::access_of<decltype(ts::multiplex(heal, hooked_job{}))>;
    STATIC_CHECK(both.writes<health>() && both.writes<position>() && both.reads<burning>());
    STATIC_CHECK(ts::conflicts(reaps, both));
}

struct follower {
    using access = ts::access_set<position, const velocity, ts::resource<const health>>;
    ts::entity target;

    void operator()(auto& view) const {
        view.template get<position>(target).x += view.template resource<const health>().value;
    }
};

TEST_CASE_METHOD(world_fixture, "a system that declares its set gets a view limited to it") {
    const ts::entity e = world.create(position{1, 0}, velocity{5, 0});
    world.set_resource(health{10});
    ts::schedule frame{world};
    frame.add("member", follower{e});
    frame.add("given", ts::access_set<position, const velocity, const frozen>{}, [&](auto& view) {
        view.template query<position, const velocity, ts::without<frozen>>().each(
            [](position& place, const velocity& speed) { place.x *= speed.x; });
        CHECK(view.template has<velocity>(e));
        CHECK(view.template try_get<const frozen>(e) == nullptr);
    });
    frame.run();
    CHECK(world.get<position>(e).x == 55);
    CHECK(frame.conflict_between("member", "given") == "both write test::position");
}

struct scripted {
    ts::component_id id;
    void declare(ts::runtime_access& access) const { access.write(id); }
    void operator()() const {}
};

TEST_CASE_METHOD(world_fixture, "access can be declared at run time") {
    ts::schedule frame{world};
    frame.add("script", scripted{world.id_of<health>()});
    frame.add("other", scripted{world.id_of<position>()});
    frame.add("reader", [](const health&) {});
    CHECK(frame.conflict_between("reader", "script") ==
          "script writes test::health, which reader reads");
    CHECK(frame.conflict_between("reader", "other").empty());
    CHECK_REFUSED(frame.add("bad", scripted{ts::component_id{999}}), "999");
    CHECK_FALSE(frame.contains("bad"));
}

TEST_CASE_METHOD(world_fixture, "a captured world is caught, with both names") {
    const ts::entity e = world.create(health{1}, position{});
    world.set_resource(velocity{});
    const ts::query<position> captured{world};
    std::function<void()> body;
    ts::schedule frame{world};
    frame.add("sneak", [&](ts::query<const health>&, ts::resource<const velocity>) { body(); });
    const auto run = [&](std::function<void()> misuse) {
        body = std::move(misuse);
        frame.run();
    };

    CHECK_REFUSED(run([&] { world.destroy(e); }), "system \"sneak\" destroyed", "commands");
    CHECK_REFUSED(run([&] { world.enable(e, false); }), "system \"sneak\"");
    CHECK_REFUSED(run([&] { ts::send_event(world, 1); }), "system \"sneak\"", "send_event");
#ifndef NDEBUG
    CHECK_REFUSED(run([&] { world.get<position>(e).x = 1; }), "\"sneak\" wrote test::position");
    CHECK_REFUSED(run([&] { world.get<health>(e).value = 0; }), "\"sneak\" wrote test::health");
    CHECK_REFUSED(run([&] { world.resource<velocity>().x = 1; }), "\"sneak\"", "test::velocity");
    CHECK_REFUSED(run([&] { captured.each([](position&) {}); }), "\"sneak\"", "test::position");
#endif
    run([] {});
    CHECK(world.get<health>(e).value == 1);
}

TEST_CASE_METHOD(world_fixture, "a pass locks the world even if its hooks may change it") {
    create_numbered(3);
    bool destroys = true;
    ts::schedule frame{world};
    frame.add("reap", ts::multiplex([&](ts::entity self, const health&) {
                          if (destroys) { world.destroy(self); }
                      }).after_pass([](ts::world& whole) { whole.create(health{}); }));
    CHECK_REFUSED(frame.run(), "system \"reap\" destroyed", "commands");
    CHECK(world.size() == 3);
    destroys = false;
    frame.run();
    CHECK(world.size() == 4);
}

} // namespace schedule_access
