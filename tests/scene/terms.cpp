#include "support/counting_resource.hpp"
#include "support/refusal.hpp"

#include <tessera/tessera.hpp>

#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <atomic>
#include <memory>
#include <random>
#include <thread>
#include <vector>

namespace scene_terms {

namespace ts = tessera;

struct position {
    int x;
};
struct speed {
    int x;
};
struct team {
    int id;
};
struct attacks {};
struct likes {
    int amount;
};

} // namespace scene_terms

template <>
struct tessera::relation_traits<scene_terms::attacks> {
    static constexpr bool exclusive = true;
};

namespace scene_terms {

using entities = std::vector<ts::entity>;
using numbers = std::vector<int>;
using goal = ts::via<attacks, const position>;
using liked = ts::via<likes, const position>;

template <class Range>
entities list(Range&& range) {
    entities found;
    for (const ts::entity each : range) { found.push_back(each); }
    return found;
}

/// Ann attacks Bob, who attacks Cat. Ann likes Cat and then Bob, and Bob likes Cat.
struct trio {
    trio() {
        ts::relate<attacks>(world, ann, bob);
        ts::relate<attacks>(world, bob, cat);
        ts::relate(world, ann, cat, likes{5});
        ts::relate(world, ann, bob, likes{6});
        ts::relate(world, bob, cat, likes{7});
    }

    test::counting_resource memory;
    ts::world world{&memory};
    ts::entity ann = world.create(position{1}, speed{0});
    ts::entity bob = world.create(position{2}, speed{0});
    ts::entity cat = world.create(position{3}, speed{0});
};

TEST_CASE_METHOD(trio, "relation terms match by links, and hand out what those lead to") {
    CHECK(ts::query<const position, ts::related<likes>>{world}.count() == 2);
    CHECK(std::get<0>(ts::query<const position, ts::unrelated<attacks>>{world}.single()) == cat);

    entities aims;
    ts::query<ts::target<attacks>>{world}.each([&](ts::entity at) { aims.push_back(at); });
    CHECK(aims == entities{bob, cat});

    using second = ts::via<attacks, goal>;
    const ts::query<second> raiders{world};
    CHECK(std::get<1>(raiders.single()).x == 3);
    CHECK(raiders.get<second>(ann).x == 3);
    CHECK(raiders.try_get<second>(bob) == nullptr);
    CHECK_REFUSED(raiders.get<second>(bob), "its links lead to nothing");

    numbers goals;
    const ts::query<const speed, ts::maybe<goal>> movers{world};
    for (const auto [self, own, at] : movers) { goals.push_back(at != nullptr ? at->x : -1); }
    CHECK(goals == numbers{2, 3, -1});
}

TEST_CASE_METHOD(trio, "an entity is visited once for each link, and terms share the link") {
    const ts::query<ts::link_data<likes>, liked> fans{world};
    numbers seen;
    const auto note = [&](const likes& link, const position& at) {
        seen.push_back(link.amount * 10 + at.x);
    };
    fans.each(note);
    CHECK(seen == numbers{53, 62, 73});
    CHECK(fans.count() == 3);
    CHECK(std::ranges::distance(fans) == 3);

    seen.clear();
    fans.where<likes>(cat).each(note);
    for (const auto [self, link, at] : fans.where<attacks>(bob)) { note(link, at); }
    CHECK(seen == numbers{53, 73, 53, 62});
    CHECK(fans.where<likes>(bob).contains(ann));
    CHECK_FALSE(fans.where<likes>(bob).contains(bob));
    CHECK(fans.where<likes>(ann).empty());
    CHECK(ts::query<ts::via<likes, ts::with<speed>>>{world}.count() == 2);
}

TEST_CASE_METHOD(trio, "a pass follows a target whose column has moved with no change to it") {
    const ts::query<goal> chasers{world};
    const auto total = [&] {
        int sum = 0;
        chasers.each([&](const position& at) { sum += at.x; });
        return sum;
    };
    entities crowd(500);
    world.create_many(crowd, position{}, speed{});
    for (const ts::entity each : crowd) { world.destroy(each); }
    CHECK(total() == 5);
    world.shrink_to_fit();
    world.get<position>(cat).x = 30;
    CHECK(total() == 32);
}

TEST_CASE_METHOD(trio, "a query that writes what it reads across a link sees the earlier value") {
    ts::relate<attacks>(world, cat, ann);
    const ts::query<position, goal> chasers{world};
    const auto places = [&] {
        return numbers{world.get<const position>(ann).x, world.get<const position>(bob).x,
                       world.get<const position>(cat).x};
    };
    const auto add = [](position& own, const position& at) {
        own.x += at.x;
        own.x += at.x;
    };
    chasers.each(add);
    CHECK(places() == numbers{5, 8, 5});

    const std::size_t before = memory.allocations();
    chasers.each([](position& own, const position& at) { own = at; });
    CHECK(places() == numbers{8, 5, 5});
    CHECK(memory.allocations() == before);

    ts::relate<attacks>(world, bob, bob);
    chasers.where<attacks>(bob).each(add);
    CHECK(places() == numbers{18, 15, 5});

    using owned = std::unique_ptr<int>;
    CHECK_REFUSED((ts::query<owned, ts::via<attacks, const owned>>{world}), "cannot be copied");
}

TEST_CASE("chasers give one result on any number of threads, fused, multiplexed or in par_each") {
    constexpr std::size_t count = 3000;
    const auto leader = [](std::size_t of) { return (of * 7 + 1) % count; };
    numbers expected(count);
    for (std::size_t i = 0; i < count; ++i) { expected[i] = static_cast<int>(i); }
    const numbers start = expected;
    for (int step = 0; step < 6; ++step) {
        const numbers before = expected;
        for (std::size_t i = 0; i < count; ++i) { expected[i] = before[leader(i)] + 1; }
    }

    for (const unsigned threads : {1U, 3U}) {
        ts::world world;
        entities all;
        for (const int x : start) { all.push_back(world.create(position{x}, speed{})); }
        for (std::size_t i = 0; i < count; ++i) {
            ts::relate<attacks>(world, all[i], all[leader(i)]);
        }

        const auto aim = [](speed& next, goal at) { next.x = at->x + 1; };
        const auto jump = [](position& own, const speed& next) { own.x = next.x; };
        ts::schedule frame{world};
        frame.add("chase", [](position& own, ts::maybe<goal> at) { own.x = at ? at->x + 1 : 0; });
        frame.add("aim", aim);
        frame.add("jump", jump);
        frame.add("both", ts::multiplex(aim, jump));
        frame.add("back", [](position& own) { --own.x; });
        frame.add("forth", [](ts::query<position>& own) { own.each([](position& p) { ++p.x; }); });
        ts::thread_pool pool{threads};
        frame.run(pool);
        const ts::query<position, goal> chasers{world};
        for (int step = 0; step < 3; ++step) {
            chasers.par_each(pool, [](position& own, const position& at) { own.x = at.x + 1; });
        }

        numbers found;
        for (const ts::entity each : all) { found.push_back(world.get<const position>(each).x); }
        CHECK(found == expected);
    }
}

TEST_CASE_METHOD(trio, "each job of a multiplex has visits of its own") {
    ts::schedule frame{world};
    frame.add("count", ts::multiplex([](speed& own, ts::target<likes> /*at*/) { own.x += 1; },
                                     [](speed& own) { own.x += 10; }));
    frame.run();
    CHECK(world.get<const speed>(ann).x == 12);
    CHECK(world.get<const speed>(cat).x == 0);
}

TEST_CASE_METHOD(trio, "a target may be the first value that a system takes") {
    ts::schedule frame{world};
    entities seen;
    frame.add("aim", [&](ts::entity self, ts::target<attacks> at) {
        if (self == ann) { seen.push_back(at); }
    });
    frame.run();
    CHECK(seen == entities{bob});
}

TEST_CASE("the far side joins the access set without the near side's filters") {
    using reader = ts::access_set<ts::query<goal, ts::with<team>>>;
    STATIC_CHECK(reader::reads<position>());
    STATIC_CHECK(ts::conflicts(ts::access_set<goal>{}, ts::access_set<position>{}));
    STATIC_CHECK(ts::conflicts(reader{}, ts::access_set<ts::query<position, ts::without<team>>>{}));
    STATIC_CHECK(!ts::conflicts(ts::access_set<ts::query<speed, ts::related<attacks>>>{},
                                ts::access_set<ts::query<speed, ts::unrelated<attacks>>>{}));
}

TEST_CASE_METHOD(trio, "changed across a link hears of the target's write and of a new target") {
    ts::query<ts::changed<goal>> alerted{world};
    const auto take = [&] {
        entities found;
        alerted.each([&](ts::entity self) { found.push_back(self); });
        return found;
    };
    CHECK(take() == entities{ann, bob});
    CHECK(take().empty());
    world.get<position>(cat).x = 9;
    CHECK(alerted.contains(bob));
    CHECK(alerted.where<attacks>(cat).count() == 1);
    CHECK(take() == entities{bob});
    ts::relate<attacks>(world, ann, cat);
    CHECK(take() == entities{ann});

    int runs = 0;
    ts::schedule frame{world};
    frame.add("echo", [&runs](position& /*own*/, ts::changed<goal> /*moved*/) { ++runs; });
    ts::relate<attacks>(world, ann, bob);
    frame.run();
    frame.run();
    CHECK(runs == 2);
}

TEST_CASE("up finds the nearest ancestor of a deep chain, and stops on a cycle") {
    ts::world world;
    entities chain(30'000);
    world.create_many(chain, speed{});
    std::shuffle(chain.begin(), chain.end(), std::mt19937{1});
    for (std::size_t i = 1; i < chain.size(); ++i) {
        ts::set_parent(world, chain[i], chain[i - 1]);
        ts::relate<attacks>(world, chain[i], chain[i - 1]);
    }
    ts::relate<attacks>(world, chain[0], chain.back());
    const ts::query<ts::up<const team, attacks>> round{world};
    CHECK(round.empty());
    CHECK_FALSE(round.contains(chain[5]));

    world.add(chain[0], team{1});
    world.add(chain[29'990], team{2});
    int total = 0;
    ts::query<ts::up<const team>>{world}.each([&](const team& side) { total += side.id; });
    CHECK(total == 29'990 + 2 * 9);
    CHECK(round.count() == chain.size());
    CHECK(ts::temp_query{world, {.all = ts::type_pack<ts::up<const team>>{}}}.count() == 29'999);
}

/// Each of 100 targets has 20 attackers.
struct siege {
    siege() {
        world.create_many(targets, position{0});
        world.create_many(sources, speed{0});
        for (std::size_t i = 0; i < sources.size(); ++i) {
            ts::relate<attacks>(world, sources[i], targets[i % 100]);
        }
    }

    ts::world world;
    entities targets = entities(100);
    entities sources = entities(2000);
};

TEST_CASE_METHOD(siege, "a group evaluates only the entities that reach a change") {
    for (std::size_t i = 0; i < sources.size(); ++i) {
        ts::relate(world, sources[i], targets[i % 100], likes{});
        ts::relate(world, sources[i], targets[(i + 1) % 100], likes{});
        ts::set_parent(world, sources[i], i < 100 ? targets[i] : sources[i - 100]);
    }
    int calls = 0;
    const ts::entity_group near_goal{world, [&calls](goal at) { return ++calls, at->x > 0; }};
    const auto total =
        ts::aggregate(world, [&calls](liked at) { return ++calls, at->x; }, ts::folds::sum);
    const ts::value_index by_root{world,
                                  [&calls](ts::up<const position> at) { return ++calls, at->x; }};
    CHECK(near_goal.size() + by_root.find(0).size() == 2000);
    CHECK(total.value() == 0);

    calls = 0;
    world.get<position>(targets[7]).x = 3;
    CHECK(near_goal.size() == 20);
    CHECK(std::exchange(calls, 0) == 20);
    CHECK(total.value() == 120);
    CHECK(std::exchange(calls, 0) == 80); // 40 sources, with two links each
    CHECK(by_root.find(3).size() == 20);
    CHECK(std::exchange(calls, 0) == 20);

    ts::relate<attacks>(world, sources[1000], targets[7]);
    CHECK(near_goal.size() == 21);
    CHECK(std::exchange(calls, 0) == 1);
    world.add(world.create(), team{});
    CHECK_FALSE(near_goal.dirty());

    ts::set_parent(world, sources[1700], sources[7]);
    CHECK(by_root.find(3).size() == 23);
    CHECK(std::exchange(calls, 0) <= 3 + 64); // and the block of the parent that lost its child
}

TEST_CASE_METHOD(siege, "after a rollback, only what reaches a difference counts as changed") {
    int calls = 0;
    const ts::entity_group near_goal{world, [&calls](goal at) { return ++calls, at->x > 0; }};
    ts::query<ts::changed<goal>> alerted{world};
    const auto take = [&] {
        std::size_t count = 0;
        alerted.each([&](ts::entity /*self*/) { ++count; });
        return count;
    };
    CHECK(near_goal.empty());
    CHECK(take() == 2000);
    ts::snapshot_ring history{world, 2};

    world.get<position>(targets[3]).x = -1;
    history.capture(0);
    CHECK(take() == 20);
    world.get<position>(targets[7]).x = 3;
    CHECK(near_goal.size() == 20);
    CHECK(take() == 20);

    calls = 0;
    REQUIRE(history.restore(0));
    CHECK(near_goal.empty());
    CHECK(calls == 20);
    CHECK(take() == 40); // the first write was still news at the capture

    ts::restore(world, ts::capture(world));
    CHECK(take() == 2000); // without a ring, nothing says what was news
}

TEST_CASE_METHOD(trio, "where is a source of groups, and has par_each") {
    const ts::query<speed, liked> fans{world};
    const ts::component_group<speed, ts::link_data<likes>> of_cat{fans.where<likes>(cat)};
    const auto devotion = ts::aggregate(
        fans.where<likes>(cat), [](ts::link_data<likes> link) { return link->amount; },
        ts::folds::sum);
    CHECK(devotion.value() == 12);
    of_cat.each([](speed& own, const likes& link) { own.x += link.amount; });
    ts::unrelate<likes>(world, bob, cat);
    CHECK(list(of_cat.entities()) == entities{ann});
    CHECK(devotion.value() == 5);

    ts::thread_pool threads{3};
    ts::commands later{world};
    fans.where<attacks>(bob).par_each(threads, later,
                                      [](ts::commands& mine, speed& own, const position& at) {
                                          own.x = own.x * 10 + at.x;
                                          mine.create(team{});
                                      });
    later.apply();
    CHECK(world.get<const speed>(ann).x == 532);
    CHECK(ts::query<const team>{world}.count() == 2);
}

TEST_CASE_METHOD(trio, "a query that ran out of memory while it followed links recovers") {
    const ts::query<position, liked> fans{world};
    bool failed = true;
    for (std::size_t allowed = 0; failed; ++allowed) {
        ts::relate<likes>(world, ann, world.create(position{0}));
        int total = 0;
        const auto pass = [&] {
            fans.each([&](position& /*own*/, const position& at) { total += at.x; });
        };
        memory.failure.blow_after(allowed);
        try {
            pass();
        } catch (const std::bad_alloc&) { CHECK(total == 0); }
        failed = memory.failure.disarm();
        total = 0;
        pass();
        CHECK(total == 8);
    }
}

TEST_CASE_METHOD(trio, "observers can follow links while a subtree of targets is being destroyed") {
    ts::set_parent(world, cat, bob);
    const ts::query<liked, ts::maybe<ts::up<const position>>> fans{world};
    const ts::entity_group has_idol{world, [](liked /*idol*/) { return true; }};
    int looks = 0;
    const auto look = [&](ts::entity /*leaving*/) {
        const ts::relation<likes> liking{world};
        std::size_t links = 0;
        for (const ts::entity each : {ann, bob, cat}) { links += liking.targets(each).size(); }
        CHECK(fans.count() == links);
        CHECK(has_idol.contains(ann) == !liking.targets(ann).empty());
        ++looks;
    };
    look({});
    const ts::subscription heard[] = {world.on_destroy(look), world.on_remove<position>(look),
                                      world.on_remove<ts::link<likes>>(look)};
    world.destroy(bob);
    CHECK(looks > 5);
    CHECK(fans.empty());
    CHECK(has_idol.empty());
}

TEST_CASE_METHOD(trio, "the threads of a par_each can share a query that reads across links") {
    entities crowd(200);
    world.create_many(crowd, team{});
    const ts::query<liked> fans{world};
    ts::thread_pool threads{3};
    ts::query<team>{world}.par_each(threads, [&](team& sum) {
        fans.each([&](const position& at) { sum.id += at.x; });
        fans.where<likes>(cat).each([&](const position& at) { sum.id += at.x; });
    });
    CHECK(std::ranges::all_of(
        crowd, [&](ts::entity each) { return world.get<const team>(each).id == 14; }));
}

TEST_CASE_METHOD(trio, "one thread can count while another finds that the targets have moved") {
    const ts::query<liked> fans{world};
    CHECK(fans.count() == 3);
    world.reserve<position, speed>(1000);

    const ts::detail::frozen_world shared{ts::detail::state_of(world)};
    std::size_t counted = 0;
    std::atomic<bool> has_counted = false; // relaxed, so that the thread sanitizer sees no order
    std::thread counter{[&] {
        counted = fans.count();
        has_counted.store(true, std::memory_order_relaxed);
    }};
    while (!has_counted.load(std::memory_order_relaxed)) { std::this_thread::yield(); }
    int sum = 0;
    fans.each([&](const position& at) { sum += at.x; });
    counter.join();
    CHECK(counted == 3);
    CHECK(sum == 8);
}

TEST_CASE_METHOD(trio, "an index lists an entity under the key of each of its links") {
    const ts::value_index fans{world, [](ts::target<likes> at) { return *at; }};
    CHECK(list(fans.find(cat)) == entities{ann, bob});
    CHECK(list(fans.find(bob)) == entities{ann});
    ts::unrelate<likes>(world, ann, cat);
    CHECK(list(fans.find(cat)) == entities{bob});
    CHECK(list(fans.find(bob)) == entities{ann});
}

TEST_CASE_METHOD(trio, "temp and run-time queries take relation terms, by type and by id") {
    const ts::temp_query idle{world, {.all = ts::type_pack<speed, ts::unrelated<attacks>>{}}};
    CHECK(list(idle.entities()) == entities{cat});
    CHECK(ts::temp_query{
              world, {.all = ts::type_pack<speed>{}, .none = ts::type_pack<ts::related<likes>>{}}}
              .count() == 1);
    CHECK_REFUSED((ts::temp_query{world, {.none = ts::type_pack<goal>{}}}), "any or none");

    const ts::component_id liking = world.id_of<ts::link<likes>>();
    const ts::component_id attacking = world.id_of<ts::link<attacks>>();
    ts::relation_terms terms{world};
    terms.target(liking).maybe().via(liking).via(attacking).component(world.id_of<position>());
    entities owners;
    terms.each(ann, [&](std::span<const ts::entity> visit) {
        owners.insert(owners.end(), visit.begin(), visit.end());
    });
    CHECK(owners == entities{cat, {}, bob, cat});

    const ts::runtime_query fans{world, {.links = terms}};
    CHECK(list(fans.entities()) == entities{ann, bob});
    ts::unrelate<likes>(world, bob);
    CHECK(list(ts::entity_range{fans.masked_chunks(idle.chunks())}) == entities{ann});
    CHECK(list(fans.where(liking, cat)) == entities{ann});
    CHECK(list(ts::temp_query{world, {.links = terms}}.where<attacks>(cat)).empty());

    CHECK_REFUSED(terms.related(world.id_of<speed>()), "was given for a relation");
    CHECK_REFUSED(terms.up(liking, liking), "several targets");
    CHECK_REFUSED(terms.link_data(attacking), "has none");
    for (int i = 0; i < 17; ++i) { terms.via(attacking); }
    CHECK_REFUSED((ts::temp_query{world, {.links = terms}}), "ends in via or maybe");
    CHECK_REFUSED(terms.with(liking), "more than 16 links");
    CHECK(ts::temp_query{world, {.links = terms}}.count() == 1);
}

} // namespace scene_terms
