#include "fixture.hpp"

#include <map>

namespace computed_tests {

TEST_CASE_METHOD(fixture, "a hundred joins cost one refresh, and none if nobody reads") {
    const ts::computed total = make_total();
    CHECK(total.dirty());
    for (int i = 0; i < 100; ++i) { world.create(health{i}); }
    CHECK(calls == 0);
    CHECK(total.value() == 4950);
    CHECK(total.value() == 4950);
    CHECK_FALSE(total.dirty());
    CHECK(calls == 1);
}

TEST_CASE_METHOD(fixture, "changes that a computed cannot see leave it clean") {
    const ts::entity seen = world.create(health{1}, position{});
    const ts::entity hidden = world.create(health{2}, frozen{});
    ts::computed count{world,
                       [](ts::query<const health, ts::with<position>, ts::without<frozen>>& q) {
                           return q.count();
                       }};
    CHECK(count.value() == 1);

    world.get<position>(seen).x = 1;
    CHECK(world.get<const health>(seen).value == 1);
    set(hidden, 3);
    world.destroy(world.create(velocity{}));
    set(world.create(health{}, position{}, frozen{}), 4);
    world.set_resource(rules{});
    world.shrink_to_fit();
    CHECK_FALSE(count.dirty());
}

TEST_CASE_METHOD(fixture, "a computed notices a match that goes without a trace") {
    const ts::entity first = world.create(health{1});
    const ts::entity alone = world.create(health{2}, position{});
    const ts::computed total = make_total();
    CHECK(total.value() == 3);

    SECTION("its archetype is freed") {
        world.destroy(alone);
        world.shrink_to_fit();
        CHECK(total.value() == 1);
    }
    SECTION("another takes its place") {
        world.destroy(first);
        world.create(health{10});
        CHECK(total.value() == 12);
    }
    SECTION("the world is cleared") {
        world.clear();
        CHECK(total.value() == 0);
    }
}

TEST_CASE_METHOD(fixture, "a resource is an input") {
    ts::computed limit{world, [](ts::resource<const rules> r) { return r->limit; }};
    CHECK_REFUSED(limit.value(), "rules", "not set");
    world.set_resource(rules{1});
    CHECK(limit.value() == 1);
    CHECK(world.resource<const rules>().limit == 1);
    CHECK_FALSE(limit.dirty());
    world.resource<rules>().limit = 2;
    CHECK(limit.value() == 2);
    world.remove_resource<rules>();
    CHECK(limit.dirty());
}

TEST_CASE_METHOD(fixture, "the structure is an input of a view that declares no component") {
    ts::computed count{world, [](ts::world_view<> view) {
                           return view.query({.all = ts::type_pack<health>{}}).count();
                       }};
    CHECK(count.value() == 0);
    const ts::entity e = world.create(health{1});
    CHECK(count.value() == 1);
    set(e, 2);
    CHECK_FALSE(count.dirty());
    world.enable<health>(e, false);
    CHECK(count.value() == 0);
    world.enable<health>(e, true);
    CHECK(count.value() == 1);
    world.destroy(e);
    CHECK(count.value() == 0);
}

TEST_CASE_METHOD(fixture, "a computed follows a user's signal, and can be marked by hand") {
    int data = 1;
    ts::signal<int> edited;
    ts::computed copy = from([&] { return data; });
    copy.depends_on(edited);
    CHECK(copy.value() == 1);

    data = 2;
    CHECK(copy.value() == 1);
    edited.publish(2);
    CHECK(copy.value() == 2);
    data = 3;
    copy.mark_dirty();
    CHECK(copy.value() == 3);

    copy = make_total();
    CHECK(edited.empty());
}

TEST_CASE_METHOD(fixture, "on_dirty fires once as clean turns to dirty, and computes nothing") {
    const ts::entity e = world.create(health{1});
    ts::computed total = make_total();
    int fired = 0;
    auto listening = total.on_dirty(tally{&fired});
    world.create(health{1});
    CHECK(fired == 0); // it has never been clean
    CHECK(total.value() == 2);

    SECTION("at the end of a structural change") {
        world.create(health{1});
        CHECK(fired == 1);
        world.create(health{1});
    }
    SECTION("at the end of a writing pass") {
        ts::query<health>{world}.each([&](health&) { CHECK(fired == 0); });
    }
    SECTION("when it is marked") { total.mark_dirty(); }
    SECTION("after a write through a reference, when somebody next looks") {
        set(e, 5);
        CHECK(fired == 0);
        SECTION("the world") { ts::notify_computeds(world); }
        SECTION("an unrelated change") { world.create(position{}); }
        SECTION("dirty") { CHECK(total.dirty()); }
    }
    CHECK(fired == 1);
    CHECK(calls == 1);

    static_cast<void>(total.value());
    set(e, 6);
    static_cast<void>(total.value());
    CHECK(fired == 2);
    listening.reset();
    world.destroy(e);
    CHECK(fired == 2);
}

TEST_CASE_METHOD(fixture, "on_changed follows a refresh that changes the value") {
    const ts::entity e = world.create(health{1});
    ts::computed total = make_total();
    std::vector<int> heard;
    const auto listening = total.on_changed([&](const int& now) { heard.push_back(now); });
    CHECK(total.value() == 1);

    world.add(e, health{2});
    world.add(e, health{3});
    CHECK(heard == std::vector{1});
    for ([[maybe_unused]] auto row : living{world}) { CHECK(total.value() == 3); }
    CHECK(heard == std::vector{1, 3});

    const std::uint64_t version = total.version();
    set(e, 3);
    CHECK(total.version() == version);
    total.force_refresh();
    CHECK(calls == 4);
    CHECK(heard == std::vector{1, 3});
}

TEST_CASE_METHOD(fixture, "a value that cannot be compared changes with each refresh") {
    static_assert(ts::detail::is_comparable<std::map<int, std::vector<position>>>());
    static_assert(!ts::detail::is_comparable<std::map<int, std::optional<health>>>());
    static_assert(!ts::detail::is_comparable<std::array<std::tuple<int, health>, 2>>());
    ts::computed list{world, [] { return std::vector<move_only>{}; }};
    int fired = 0;
    const auto listening = list.on_changed(tally{&fired});
    list.force_refresh();
    list.force_refresh();
    CHECK(fired == 2);
}

TEST_CASE_METHOD(fixture, "on_dirty may refresh, and a callback may drop the computed") {
    std::optional total{make_total()};
    CHECK(total->value() == 0);
    const auto refreshing = total->on_dirty([&] { total->force_refresh(); });
    world.create(health{1});
    world.create(health{1});
    CHECK(calls == 3);

    const auto dropping = total->on_changed([&] { total.reset(); });
    world.create(health{1});
    CHECK_FALSE(total);
    CHECK_FALSE(dropping);
}

TEST_CASE_METHOD(fixture, "dirtiness passes down a chain, and an equal value spares the rest") {
    const ts::entity e = world.create(health{1});
    int parity_calls = 0;
    int label_calls = 0;
    int fired = 0;
    const auto parity = derive(make_total(), parity_calls, [](int total) { return total % 2; });
    auto label = derive(parity, label_calls, [](int odd) { return odd * 100; });
    CHECK(label.value() == 100);
    const auto listening = label.on_dirty(tally{&fired});

    world.add(e, health{3});
    CHECK(fired == 1);
    CHECK(label.dirty());
    CHECK(std::tuple{calls, parity_calls, label_calls} == std::tuple{1, 1, 1});
    CHECK(label.value() == 100);
    CHECK(std::tuple{calls, parity_calls, label_calls} == std::tuple{2, 2, 1});

    set(e, 4);
    CHECK(parity.value() == 0);
    CHECK(label.dirty());
    CHECK(label.value() == 0);
    CHECK(fired == 2);
}

TEST_CASE_METHOD(fixture, "a ladder of diamonds evaluates each rung once") {
    const ts::entity e = world.create(health{1});
    int side_calls = 0;
    ts::computed top = make_total();
    for (int rung = 0; rung < 60; ++rung) { // 2^60 paths
        top = ts::computed{
            world,
            [](const ts::computed<int>& a, ts::computed<int>& b) { return a.value() - b.value(); },
            derive(top, side_calls, [](int x) { return 2 * x; }), top};
    }
    CHECK(top.value() == 1);
    CHECK_FALSE(top.dirty());
    set(e, 7);
    CHECK(top.dirty());
    CHECK(side_calls == 60);
    CHECK(top.value() == 7);
    CHECK(side_calls == 120);
}

TEST_CASE_METHOD(fixture, "a captured computed is an input for as long as it is read") {
    const ts::entity e = world.create(health{1});
    const ts::computed total = make_total();
    bool wanted = true;
    ts::computed shown = from([&] { return wanted ? total.value() : -1; });
    CHECK(shown.value() == 1);
    set(e, 2);
    CHECK(shown.value() == 2);

    wanted = false;
    shown.mark_dirty();
    set(e, 3);
    CHECK(shown.value() == -1);
    set(e, 4);
    CHECK_FALSE(shown.dirty());
    CHECK(calls == 2);
}

TEST_CASE_METHOD(fixture, "a cycle is refused, and can be broken") {
    std::optional<ts::computed<int>> second;
    bool loops = true;
    const ts::computed first = from([&] { return loops ? second->value() : 1; });
    second = derive(first, calls, [](int x) { return x + 1; });
    CHECK_REFUSED(first.value(), "depends on itself");
    CHECK_REFUSED(second->value(), "depends on itself");
    loops = false;
    CHECK(second->value() == 2);
}

TEST_CASE_METHOD(fixture, "a chain may be a thousand deep, and no more") {
    const ts::entity e = world.create(health{1});
    ts::computed top = make_total();
    const auto next = [](int x) { return x + 1; };
    for (int depth = 1; depth < 1000; ++depth) { top = derive(top, calls, next); }
    CHECK(top.value() == 1000);
    CHECK_REFUSED(derive(top, calls, next), "more than 1000 deep");

    set(e, 2);
    const ts::computed capturing = from([&] { return top.value(); });
    CHECK_REFUSED(capturing.value(), "more than 1000 deep");
    CHECK(top.value() == 1001);
}

TEST_CASE_METHOD(fixture, "a change during a refresh leaves it dirty") {
    const ts::entity e = world.create(health{1});
    const ts::computed total = make_total();
    std::function<void()> meddle;
    ts::computed copy = derive(total, calls, [&](int value) {
        if (meddle) { std::exchange(meddle, {})(); }
        return value;
    });
    SECTION("a write") {
        meddle = [&] { set(e, 2); };
    }
    SECTION("a new entity") {
        meddle = [&] { world.create(health{1}); };
    }
    CHECK(copy.value() == 1);
    CHECK(copy.dirty());
    CHECK(copy.value() == 2);

    meddle = [&] { copy.mark_dirty(); };
    copy.force_refresh();
    CHECK(copy.dirty());
}

TEST_CASE_METHOD(fixture, "a read in the middle of a writing pass misses none of its writes") {
    create_numbered(3);
    const ts::computed total = make_total();
    ts::query<health>{world}.each([&](health& each) {
        static_cast<void>(total.value());
        each.value = 10;
    });
    CHECK(total.value() == 30);
}

TEST_CASE_METHOD(fixture, "a function that throws leaves it dirty, with no notification") {
    bool fails = true;
    int fired = 0;
    ts::computed risky = derive(make_total(), calls, [&](int) {
        if (fails) { throw constructor_error{}; }
        return 1;
    });
    const auto listening = risky.on_changed(tally{&fired});
    CHECK_THROWS_AS(risky.value(), constructor_error);
    CHECK(risky.dirty());
    CHECK(fired == 0);
    fails = false;
    CHECK(risky.value() == 1);
    CHECK(fired == 1);
}

TEST_CASE_METHOD(fixture, "an eager computed refreshes and notifies without being read") {
    ts::computed total = make_total();
    int heard = -1;
    const auto listening = total.on_changed([&](int now) { heard = now; });
    total.set_eager();
    CHECK(heard == 0);
    const ts::entity e = world.create(health{1});
    CHECK(heard == 1);
    world.create_many(100, health{1});
    CHECK(heard == 101);
    CHECK(calls == 3);
    set(e, 2);
    ts::notify_computeds(world);
    CHECK(heard == 102);

    total.set_eager(false);
    world.destroy(e);
    CHECK(heard == 102);
}

TEST_CASE_METHOD(fixture, "an eager computed that never comes to rest is refused") {
    ts::computed restless = derive(make_total(), calls, [&](int value) {
        world.create(health{1});
        return value;
    });
    CHECK_REFUSED(restless.set_eager(), "keeps changing its own inputs");
}

TEST_CASE_METHOD(fixture, "a value that is refreshed in place keeps its memory") {
    const entities all = create_numbered(3);
    ts::computed values{world, [](std::vector<int>& out, living& q) {
                            out.clear();
                            for (auto [e, each] : q) { out.push_back(each.value); }
                        }};
    int fired = 0;
    const auto listening = values.on_changed(tally{&fired});
    const int* const storage = values.value().data();
    set(all[1], 1);
    CHECK(values.value() == std::vector{0, 1, 2});
    CHECK(fired == 1);
    set(all[1], 9);
    CHECK(values.value() == std::vector{0, 9, 2});
    CHECK(values.value().data() == storage);
    CHECK(fired == 2);

    bool differs = false;
    ts::computed reporting{world, [&](health& /*out*/) { return differs; }};
    const std::uint64_t version = reporting.version();
    reporting.force_refresh();
    CHECK(reporting.version() == version);
    differs = true;
    reporting.force_refresh();
    CHECK(reporting.version() > version);
}

TEST_CASE_METHOD(fixture, "a computed follows a moved world, and is refused once it has gone") {
    world.create(health{1});
    ts::computed total = make_total();
    total.set_eager();
    ts::world other = std::exchange(world, ts::world{});
    other.create(health{2});
    CHECK(total.value() == 3);
    CHECK_REFUSED(derive(total, calls, std::identity{}), "another world");
    other = ts::world{};
    CHECK_REFUSED(total.value(), "world was destroyed");

    const ts::computed taken = std::move(total);
    CHECK_REFUSED(total.dirty(), "moved from"); // NOLINT(bugprone-use-after-move)
}

} // namespace computed_tests
