#include "fixture.hpp"

#include <thread>

namespace computed_tests {

/// A schedule that wakes its second thread for any work.
struct scheduled : fixture {
    ts::thread_pool pool{2};
    ts::schedule frame{world, {.wake_threshold = {}}};
};

struct reader {
    void operator()(const ts::computed<int>& input) const { *seen = input.value(); }
    int* seen;
};

inline void add_one(health& each) { ++each.value; }

TEST_CASE_METHOD(scheduled, "parallel readers wait for a writer and cause one refresh") {
    create_numbered(100);
    ts::computed total = make_total();
    int doublings = 0;
    const auto twice = derive(total, doublings, [](int x) { return 2 * x; });
    std::string heard;
    const auto on_this_thread = [&, home = std::this_thread::get_id()](char event) {
        return std::function{
            [=, &heard] { heard += std::this_thread::get_id() == home ? event : '!'; }};
    };
    CHECK(total.value() == 4950);
    const auto dirtied = total.on_dirty(on_this_thread('d'));
    const auto changed = total.on_changed(on_this_thread('c'));

    int seen[6] = {};
    frame.add("heal", add_one);
    for (int i = 0; i < 6; ++i) {
        frame.add("read " + std::to_string(i), reader{seen + i}, i % 2 == 0 ? total : twice);
    }
    for (int run = 1; run <= 50; ++run) {
        frame.run(pool);
        for (int i = 0; i < 6; ++i) { REQUIRE(seen[i] == (4950 + 100 * run) * (1 + i % 2)); }
        REQUIRE(calls == 1 + run);
        REQUIRE(doublings == run);
        REQUIRE(std::exchange(heard, {}) == "dc");
    }
    const ts::plan plan = frame.plan();
    for (std::size_t i = 1; i <= 6; ++i) { CHECK(plan.steps[i].waits_for.size() == 1); }
}

TEST_CASE_METHOD(scheduled, "a system that splits keeps the computed that it was given") {
    create_numbered(10'000);
    {
        ts::computed given = from([] { return 7; });
        frame.add(
            "copy", [](health& own, const ts::computed<int>& input) { own.value = input.value(); },
            given);
        given = from([] { return 0; });
        frame.run(pool);
    }
    ts::thread_pool larger{3};
    frame.run(larger);
    CHECK(sum_of(living{world}) == 70'000);
}

TEST_CASE_METHOD(scheduled, "a system that writes a computed's inputs sees one value throughout") {
    world.create_many(several_chunks, health{1});
    world.set_resource(rules{1});
    const ts::computed total = make_total();
    const ts::computed limit{world, [](ts::resource<const rules> r) { return r->limit; }};
    frame.add(
        "share", [](health& each, const ts::computed<int>& sum) { each.value = sum.value() % 7; },
        total);
    frame.add(
        "raise",
        [](ts::resource<rules> r, const ts::computed<int>& old) { r->limit = old.value() + 1; },
        limit);
    int each = 1;
    for (int run = 1; run <= 3; ++run) {
        frame.run(pool);
        each = each * int{several_chunks} % 7;
        CHECK(total.value() == each * int{several_chunks});
        CHECK(limit.value() == 1 + run);
    }
}

TEST_CASE_METHOD(scheduled, "a system cannot reach a computed through a capture") {
    ts::computed total = make_total();
    int seen = 0;
    SECTION("its own") {
        frame.add("sly", std::function{[&] { seen = total.value(); }});
    }
    SECTION("that of a computed which it takes") {
        const ts::computed copy = from([&] { return total.value(); });
        SECTION("dirty") {}
        SECTION("clean") { CHECK(copy.value() == 0); }
        frame.add("sly", reader{&seen}, copy);
    }
    CHECK_REFUSED(frame.run(), "sly", "capture");
    world.create(health{1});
    CHECK(total.value() == 1);
}

TEST_CASE_METHOD(scheduled, "a mark made in a system counts from the end of the running systems") {
    int data = 0;
    int seen = -1;
    ts::computed copy = from([&] { return data; });
    frame.add("read", reader{&seen}, copy);
    frame
        .add("edit", std::function{[&] {
                 ++data;
                 copy.mark_dirty();
             }})
        .after("read");
    for (int run = 0; run < 3; ++run) {
        frame.run(pool);
        CHECK(seen == run);
    }
}

TEST_CASE_METHOD(scheduled, "systems and multiplexed jobs run over either kind of group") {
    entities all(several_chunks);
    world.create_many(all, health{9}, position{});
    set(all.front(), 0);
    set(all.back(), 1);
    const ts::component_group<position> low{world, below(2)};
    frame.add(
        "move",
        [](const ts::component_group<position>& members) {
            members.each([](position& each) { ++each.x; });
        },
        low);
    frame.add("heal", ts::over(low, add_one, [](std::span<position> batch) { ++batch[0].y; }));
    frame.add("mark", ts::over(ts::entity_group{world, below(2)},
                               [](ts::entity e, ts::commands& later) { later.add(e, frozen{}); }));
    for (int run = 0; run < 3; ++run) { frame.run(pool); }

    CHECK(world.get<const position>(all.front()) == position{2, 2});
    CHECK(world.get<const position>(all.back()) == position{1, 1});
    CHECK(world.get<const position>(all[1]) == position{});
    CHECK(world.has<frozen>(all.front()));
    CHECK_FALSE(world.has<frozen>(all.back()));
    CHECK(low.empty());
}

TEST_CASE_METHOD(scheduled, "a system that moves rows still finds the members of its group") {
    const entities all = create_numbered(4);
    entities visited;
    frame.add(
        "shuffle",
        [&](ts::world& whole, const ts::component_group<const health>& low) {
            whole.destroy(all[0]); // the last row, which is no member, takes its place
            whole.add(all[1], frozen{});
            low.each([&](ts::entity e, const health&) { visited.push_back(e); });
        },
        ts::component_group<const health>{world, below(2)});
    frame.run();
    CHECK(visited == entities{all[1]});
}

TEST_CASE_METHOD(scheduled, "nobody hears of a member that joins and dies within a frame") {
    ts::entity_group low{world, below(2)};
    int events = 0;
    const auto count = [&](ts::entity) { ++events; };
    const ts::subscription listening[] = {low.on_added(count), low.on_removing(count),
                                          low.on_removed(count)};
    entities reaped;
    frame.add("note", [&](ts::removed<health>& gone) { reaped = listed(gone.take()); });
    frame.add(
        "reap",
        [](const ts::entity_group& doomed, ts::commands& later) {
            for (const ts::entity e : doomed.entities()) { later.destroy(e); }
        },
        low);
    const ts::entity e = world.create(health{0});
    frame.run(pool);
    frame.run(pool);
    CHECK(reaped == entities{e});
    CHECK(events == 0);
}

} // namespace computed_tests
