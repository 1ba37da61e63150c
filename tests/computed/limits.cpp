// The stated limits, on each route to them and on a small stack. Deep chains use a second thread.
#include "fixture.hpp"
#include "support/small_stack.hpp"

#include <tessera/computed/detail/node_commons.hpp>
#include <tessera/scene.hpp>

#include <catch2/generators/catch_generators.hpp>

#include <memory>

namespace computed_tests {

TEST_CASE_METHOD(fixture, "a chain of a thousand computeds fits a small stack") {
    const ts::entity e = world.create(health{1});
    const bool captures = GENERATE(false, true);
    std::vector<int> seen;
    on_small_stack([&] {
        ts::computed top = make_total();
        for (int depth = 1; depth < 1000; ++depth) {
            top = captures ? from([top] { return top.value() + 1; })
                           : derive(top, calls, [](int x) { return x + 1; });
        }
        const auto listening = top.on_changed([&](const int& now) { seen.push_back(now); });
        top.set_eager();
        world.add(e, health{2});
        ts::schedule frame{world};
        frame.add("heal", [](health& own) { ++own.value; });
        if (!captures) {
            frame.add("read", [](const ts::computed<int>& /*sum*/) {}, top);
        }
        frame.run();
    });
    CHECK(seen == std::vector{1000, 1001, 1002});
}

TEST_CASE_METHOD(fixture, "a chain of a thousand groups fits a small stack") {
    const ts::entity e = world.create(health{1});
    const bool captures = GENERATE(false, true);
    std::vector<std::size_t> sizes;
    on_small_stack([&] {
        ts::entity_group top{world, below(2)};
        for (int depth = 1; depth < 1000; ++depth) {
            top = captures
                      ? ts::entity_group{world, [top](ts::entity x) { return top.contains(x); }}
                      : ts::entity_group{top, below(2)};
        }
        sizes.push_back(top.size());
        set(e, 5);
        sizes.push_back(top.size());
    });
    CHECK(sizes == std::vector<std::size_t>{1, 0});
}

TEST_CASE_METHOD(fixture, "a captured chain that is too deep is refused, and can be destroyed") {
    std::string refused;
    on_small_stack([&] {
        ts::computed top = from([] { return 0; });
        for (int depth = 1; depth < 5000; ++depth) {
            top = from([top] { return top.value(); });
        }
        refused = refusal_of([&] { static_cast<void>(top.value()); });
    });
    CHECK_THAT(refused, is_refusal{"more than 1000 deep"});
}

TEST_CASE_METHOD(fixture, "long chains of observers, parents and systems fit a small stack") {
    std::size_t created = 0;
    on_small_stack([&] {
        const auto breeding = world.on_add<health>([&](ts::entity parent) {
            if (world.size() < 10'000) { ts::set_parent(world, world.create(health{}), parent); }
        });
        const ts::entity root = world.create(health{});
        created = world.size();
        world.destroy(root);

        ts::schedule frame{world, {.wake_threshold = {}}};
        for (int i = 0; i < 1000; ++i) {
            auto added = frame.add(std::to_string(i), [this] { ++calls; });
            if (i != 999) { added.after(std::to_string(i + 1)); }
        }
        ts::thread_pool pool{2};
        frame.run(pool);
    });
    CHECK(created == 10'000);
    CHECK(world.size() == 0);
    CHECK(calls == 1000);
}

TEST_CASE_METHOD(fixture, "callbacks that keep a computed changing are refused") {
    const ts::entity e = world.create(health{0});
    ts::computed total = make_total();
    ts::computed x{world, [](ts::query<const position>& all) { return all.count(); }};
    ts::entity_group all{world};
    const auto bump = [&] { world.add(e, health{calls + 1}); };
    std::vector<ts::subscription> listening;
    CHECK(total.value() == 0);
    SECTION("eager") {
        total.set_eager();
        listening.push_back(total.on_changed(bump));
    }
    SECTION("two that feed each other") {
        total.set_eager();
        x.set_eager();
        listening.push_back(total.on_changed([&] { world.create(position{}); }));
        listening.push_back(x.on_changed(bump));
    }
    SECTION("a group's events") {
        all.set_eager();
        listening.push_back(all.on_added([&](ts::entity) { ++calls, world.create(); }));
    }
    SECTION("on_dirty reads and writes") {
        listening.push_back(total.on_dirty([&] { static_cast<void>(total.value()), bump(); }));
    }
    SECTION("on_changed writes and reads") {
        listening.push_back(total.on_changed([&] { bump(), static_cast<void>(total.value()); }));
    }
    CHECK_REFUSED((world.create(health{1}), total.value()), "keeps changing its own inputs");
    CHECK((calls >= 100 && calls < 110));
}

TEST_CASE_METHOD(fixture, "a callback may dirty its computed a hundred times in each call") {
    const ts::entity e = world.create(health{0});
    ts::computed total = make_total();
    total.set_eager();
    const auto counting_down = total.on_changed([&](const int& now) {
        if (now > 0) { world.add(e, health{now - 1}); }
    });
    for (int i = 0; i < 3; ++i) { world.add(e, health{100}); }
    CHECK(calls == 1 + 3 * 101);
}

TEST_CASE_METHOD(fixture, "a long relay of callbacks is no loop") {
    std::vector<ts::computed<int>> relay;
    std::vector<ts::subscription> listening;
    int passed = 0;
    ts::computed watching = from([&] { return passed; });
    watching.set_eager();
    listening.push_back(watching.on_changed([&] { world.create(); }));
    for (std::size_t i = 0; i < 300; ++i) {
        relay.push_back(from([&] { return ++calls; }));
        relay.back().set_eager();
        listening.push_back(relay.back().on_changed([&, i] {
            ++passed;
            watching.mark_dirty();
            if (i != 0) { relay[i - 1].mark_dirty(); }
        }));
    }
    relay.back().mark_dirty();
    CHECK(watching.value() == 300);
}

TEST_CASE_METHOD(fixture, "a change walks an eager chain once") {
    const ts::entity e = world.create(health{1});
    std::vector chain{make_total()};
    for (int i = 1; i < 100; ++i) {
        chain.push_back(derive(chain.back(), calls, [](int x) { return x + 1; }));
    }
    for (ts::computed<int>& each : chain) { each.set_eager(); }
    const auto& walks =
        ts::detail::state_of(world).attachments.get<ts::detail::node_commons>().rounds;
    const std::uint64_t before = walks;
    world.create();
    CHECK(walks - before == 1);
    world.add(e, health{2});
    CHECK(walks - before == 2);
    CHECK_FALSE(chain.back().dirty());
    CHECK(chain.back().value() == 101);
}

TEST_CASE_METHOD(fixture, "a small group in a large world takes little memory") {
    world.create_many(200'000, position{});
    const ts::entity last = world.create(health{1});
    const std::size_t before = memory.bytes_in_use();
    const ts::entity_group low{world, below(2)};
    CHECK(listed(low.entities()) == entities{last});
    CHECK(memory.bytes_in_use() - before < 200'000);
}

TEST_CASE_METHOD(fixture, "a computed that is destroyed in the middle of a read is refused") {
    auto total = std::make_unique<ts::computed<int>>(make_total());
    const auto listening = total->on_changed([&] { total.reset(); });
    SECTION("its last copy") { CHECK_REFUSED(total->value(), "in the middle of being read"); }
    SECTION("one of two copies") {
        const std::vector copies{*total};
        CHECK(total->value() == 0);
    }
    CHECK(total == nullptr);
}

TEST_CASE_METHOD(fixture, "the destructor of a capture may change the world") {
    {
        std::shared_ptr<void> spawns{nullptr, [&](void*) { world.create(health{1}); }};
        ts::computed total{world, [spawns](living& all) { return sum_of(all); }};
        total.set_eager();
        ts::computed last = derive(total, calls, std::identity{});
        last.set_eager();
        spawns.reset();
    }
    CHECK(world.size() == 1);
    CHECK(calls == 1);
}

TEST_CASE_METHOD(fixture, "a function that catches what a capture throws misses no change") {
    const ts::entity e = world.create(health{0});
    const auto checked = derive(make_total(), calls, [](int x) {
        if (x == 0) { throw std::range_error{"zero"}; }
        return x;
    });
    const ts::computed safe = from([&] {
        try {
            return checked.value();
        } catch (const std::range_error&) { return -1; }
    });
    CHECK(safe.value() == -1);
    set(e, 4);
    CHECK(safe.value() == 4);
    CHECK_FALSE(safe.dirty());
}

TEST_CASE_METHOD(fixture, "groups and their events are right after any allocation has failed") {
    for (std::size_t allowed = 0;; ++allowed) {
        CAPTURE(allowed);
        world.clear();
        const entities all = create_numbered(200);
        ts::entity_group low{world, below(100)};
        const ts::entity_group lower{low, below(50)};
        const ts::sorted_group sorted{lower, key()};
        const ts::value_index index{lower, key([](int x) { return x % 2; })};
        const ts::computed sum = ts::aggregate(lower, key(), ts::folds::sum);
        const ts::computed copy = from([&] { return sum.value(); });
        int joined = 0;
        int left = 0;
        const ts::subscription listening[] = {low.on_added([&](ts::entity) { ++joined; }),
                                              low.on_removed([&](ts::entity) { ++left; })};
        const auto read = [&] {
            return std::tuple{sorted.entities().size(), index.find(0).size(), copy.value()};
        };

        bool failed = false;
        memory.failure.blow_after(allowed);
        try {
            static_cast<void>(read());
        } catch (const std::bad_alloc&) { failed = true; }
        for (std::size_t at = 100; at < 200; ++at) { set(all[at], 2); }
        try {
            ts::notify_computeds(world);
            static_cast<void>(read());
        } catch (const std::bad_alloc&) { failed = true; }
        memory.failure.disarm();

        REQUIRE(read() == std::tuple{std::size_t{150}, std::size_t{125}, 1225 + 200});
        ts::notify_computeds(world);
        REQUIRE(joined == 200);
        REQUIRE(left == 0);
        if (!failed) { break; }
    }
}

} // namespace computed_tests
