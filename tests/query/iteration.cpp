#include "support/world_fixture.hpp"

#include <tessera/query/query.hpp>

#include <algorithm>
#include <array>
#include <ranges>

namespace iteration_tests {

namespace ts = tessera;
using namespace test;

static_assert(std::ranges::forward_range<ts::query<position, const velocity>>);
static_assert(
    std::is_same_v<
        std::ranges::range_value_t<ts::query<position, ts::maybe<const health>, ts::with<frozen>>>,
        std::tuple<ts::entity, position&, const health*>>);

TEST_CASE_METHOD(world_fixture, "each, each_batch and range-for hand out the components") {
    const ts::entity e = world.create(position{}, velocity{1, 2});
    const ts::entity still = world.create(position{}, velocity{1, 2}, frozen{});
    const ts::query<position, const velocity, ts::without<frozen>> moving{world};

    moving.each([](position& p, const velocity& v) { p.x += v.x; });
    moving.each([&](ts::entity each, position& p, velocity v) { p.x += each == e ? v.x : 0; });
    moving.each([](auto& p, const auto& v) { p.x += v.x; });
    moving.each_batch([](std::span<position> p, std::span<const velocity> v) { p[0].y += v[0].y; });
    for (auto [entity, p, v] : moving) { p.y += entity == e ? v.y : 0; }

    CHECK(world.get<position>(e) == position{3, 4});
    CHECK(world.get<position>(still) == position{0, 0});
}

TEST_CASE_METHOD(world_fixture, "every way to iterate skips the same rows, across chunks") {
    const entities all = create_numbered(several_chunks);
    const ts::query<const health> living{world};
    bool (*const patterns[])(std::size_t) = {
        [](std::size_t) { return true; },
        [](std::size_t i) { return i % 2 == 0; },
        [](std::size_t i) { return (i + 1) % 64 < 2; },
        [](std::size_t i) { return i / 100 % 3 == 1; },
        [](std::size_t i) { return i >= 4096 + 64; },
        [](std::size_t i) { return i == several_chunks - 1; },
        [](std::size_t) { return false; },
    };
    for (const auto keeps : patterns) {
        std::vector<int> expected;
        for (std::size_t i = 0; i < all.size(); ++i) {
            world.enable<health>(all[i], keeps(i));
            if (keeps(i)) { expected.push_back(static_cast<int>(i)); }
        }
        std::array<std::vector<int>, 3> seen;
        living.each([&](const health& h) { seen[0].push_back(h.value); });
        for (const auto [e, h] : living) { seen[1].push_back(h.value); }
        living.each_batch([&](std::span<const health> batch) {
            for (const health& h : batch) { seen[2].push_back(h.value); }
        });

        CAPTURE(expected.size());
        CHECK((seen == std::array{expected, expected, expected}));
        CHECK(living.count() == expected.size());
    }
}

TEST_CASE_METHOD(world_fixture, "a batch is a whole chunk of aligned columns") {
    world.create_many(several_chunks, health{}, frozen{});
    std::vector<std::size_t> sizes;
    ts::query<health, frozen>{world}.each_batch([&](std::span<health> h, std::span<frozen> tags) {
        CHECK(reinterpret_cast<std::uintptr_t>(h.data()) % 64 == 0);
        sizes.push_back(tags.size());
    });

    CHECK(sizes == std::vector<std::size_t>{4096, 4096, 100});
}

TEST_CASE_METHOD(world_fixture, "a query works with the standard range algorithms and views") {
    create_numbered(10);
    const ts::query<const health> living{world};
    const auto value = [](const auto& row) { return std::get<1>(row).value; };
    const auto is_odd = [](int number) { return number % 2 != 0; };
    int sum = 0;
    for (const int each : living | std::views::transform(value) | std::views::filter(is_odd)) {
        sum += each;
    }

    CHECK(sum == 25);
    CHECK(std::ranges::distance(living) == 10);
    CHECK(value(*std::ranges::max_element(living, {}, value)) == 9);
    auto at = living.begin();
    const auto first = at++;
    CHECK((first == living.begin() && first != at));
    CHECK(value(*at) == 1);
}

TEST_CASE_METHOD(world_fixture, "every structural change is refused during a pass") {
    const ts::entity e = world.create(health{1}, selected{});
    const ts::query<const health> living{world};
    const std::array ids{world.id_of<health>()};
    const auto meddle = [&] {
        CHECK_REFUSED(world.destroy(e), "destroyed entity 0v1", "iterating", "commands");
        CHECK_REFUSED(world.create(), "iterating");
        CHECK_REFUSED(world.create_many(2, health{}), "iterating");
        CHECK_REFUSED(world.create_many(2, burning{}), "iterating");
        CHECK_REFUSED(world.create_by_id({}), "iterating");
        CHECK_REFUSED(world.destroy_many({&e, 1}), "iterating");
        CHECK_REFUSED(world.add(e, frozen{}), "iterating");
        CHECK_REFUSED(world.add(e, burning{}), "iterating");
        CHECK_REFUSED(world.remove<health>(e), "iterating");
        CHECK_REFUSED(world.remove<selected>(e), "iterating");
        CHECK_REFUSED(world.remove_by_id(e, ids), "iterating");
        CHECK_REFUSED(world.clear(), "iterating");
        CHECK_REFUSED(world.reserve<health>(100), "iterating");
        CHECK_REFUSED(world.shrink_to_fit(), "iterating");
        CHECK_REFUSED(living.add_all(frozen{}), "iterating");
        CHECK_REFUSED(living.remove_all<health>(), "iterating");
        CHECK_REFUSED(living.destroy_all(), "iterating");
        world.get<health>(e).value += 1;
    };
    living.each([&](const health&) { meddle(); });
    living.each_batch([&](std::span<const health>) { meddle(); });
    for ([[maybe_unused]] const auto row : living) { meddle(); }

    CHECK(world.get<health>(e).value == 4);
    CHECK(world.size() == 1);
}

TEST_CASE_METHOD(world_fixture, "a pass may nest others, and switch components") {
    create_numbered(3);
    const ts::query<const health> living{world};
    std::size_t pairs = 0;
    living.each([&](ts::entity e, const health&) {
        living.each([&](const health&) { ++pairs; });
        CHECK_REFUSED(world.destroy(e), "iterating");
        world.enable<health>(e, false);
    });

    CHECK(pairs == 3 + 2 + 1);
    CHECK(living.empty());
}

TEST_CASE_METHOD(world_fixture, "leaving a loop early unlocks the world") {
    const entities all = create_numbered(3);
    const ts::query<health> living{world};

    SECTION("by break") {
        for (const auto [e, h] : living) {
            if (h.value == 1) { break; }
        }
    }
    SECTION("by an exception") {
        CHECK_THROWS(living.each([](health&) { throw std::bad_alloc{}; }));
        CHECK_THROWS(living.each_batch([](std::span<health>) { throw std::bad_alloc{}; }));
        CHECK_THROWS(std::ranges::for_each(living, [](auto) { throw std::bad_alloc{}; }));
    }
    CHECK(refusal_of([&] { world.destroy(all[0]); }) == "");
}

TEST_CASE_METHOD(world_fixture, "a query follows its world, and is refused once that has gone") {
    world.create(health{});
    ts::query<health, ts::changed<health>> living{world};
    {
        ts::world moved{std::move(world)};
        moved.create(health{});
        CHECK(living.count() == 2);
    }
    world = ts::world{&memory};

    CHECK_REFUSED(living.count(), "a query", "its world was destroyed");
    CHECK_REFUSED(living.begin(), "its world was destroyed");
    CHECK_REFUSED(living.contains({}), "its world was destroyed");
    CHECK_REFUSED(living.destroy_all(), "its world was destroyed");
    CHECK_REFUSED(living.each([](health&) {}), "its world was destroyed");
}

TEST_CASE_METHOD(world_fixture, "a stamp follows the row that fills a gap in another chunk") {
    entities all(several_chunks);
    world.create_many(all, exact{});
    const ts::query<ts::changed<exact>> written{world};
    written.each([] {});
    world.get<exact>(all.back()).value = 1;

    SECTION("after destroy") { world.destroy(all[3]); }
    SECTION("after add") { world.add(all[3], frozen{}); }
    entities seen;
    written.each([&](ts::entity e) { seen.push_back(e); });
    CHECK(seen == entities{all.back()});
}

TEST_CASE_METHOD(world_fixture, "a query can be moved") {
    world.create(health{});
    ts::world other;
    ts::query<ts::changed<health>> here{world};
    ts::query<ts::changed<health>> there{other};
    there = std::move(here);

    CHECK(there.count() == 1);
    CHECK_REFUSED(here.count(), "moved from"); // NOLINT(bugprone-use-after-move)
}

TEST_CASE_METHOD(world_fixture, "a pass allocates nothing") {
    world.enable(create_numbered(100)[3], false);
    const ts::query<health> living{world};
    CHECK(living.count() == 99);
    const std::size_t before = memory.allocations();
    living.each([](health& h) { ++h.value; });
    for (auto [e, h] : living) { ++h.value; }

    CHECK(memory.allocations() == before);
}

TEST_CASE_METHOD(world_fixture, "a consumer that looks during a pass still sees its later writes") {
    create_numbered(2);
    const ts::query<ts::changed<health>> consumer{world};
    ts::query<health>{world}.each([&](health& h) {
        consumer.each([] {});
        h.value += 1;
    });

    CHECK(consumer.count() == 2);
}

} // namespace iteration_tests
