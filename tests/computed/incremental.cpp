#include "fixture.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace computed_tests {

TEST_CASE_METHOD(fixture, "a sorted group keeps ties in the order of entity index") {
    const entities all = create_numbered(6);
    ts::sorted_group board{world, key([](int x) { return -(x / 2); })};
    int changes = 0;
    const auto listening = board.on_changed(tally{&changes});
    CHECK(listed(board.top(3)) == entities{all[4], all[5], all[2]});

    world.add(all[4], position{});
    set(all[0], -10);
    set(all[1], -20);
    CHECK(listed(board.top(99)) == entities{all[4], all[5], all[2], all[3], all[0], all[1]});
    CHECK(changes == 1);
    set(all[1], 2);
    CHECK(listed(board.entities()) == entities{all[4], all[5], all[1], all[2], all[3], all[0]});
    CHECK(changes == 2);
    CHECK(board.top(0).empty());
}

TEST_CASE_METHOD(fixture, "a sorted group takes a comparison, and refuses NaN") {
    const entities all = create_numbered(3);
    const ts::sorted_group roots{world, [](const health& each) { return std::sqrt(each.value); },
                                 std::greater<>{}};
    CHECK(listed(roots.entities()) == entities{all[2], all[1], all[0]});
    set(all[1], -1);
    CHECK_REFUSED(roots.size(), "entity 1v1", "NaN");
    set(all[1], 9);
    CHECK(listed(roots.entities()) == entities{all[1], all[2], all[0]});
}

TEST_CASE_METHOD(fixture, "an index finds the entities that have a key") {
    const entities all = create_numbered(5);
    const ts::value_index by_parity{world, key([](int x) { return x % 2; })};
    CHECK(listed(by_parity.find(1)) == entities{all[1], all[3]});
    const std::uint64_t version = by_parity.version();
    world.add(all[1], position{});
    set(all[3], 5);
    CHECK(by_parity.version() == version);

    set(all[1], 0);
    world.destroy(all[3]);
    CHECK(listed(by_parity.find(0)) == entities{all[0], all[1], all[2], all[4]});
    CHECK(by_parity.find(1).empty());
    CHECK(by_parity.key_count() == 1);
}

TEST_CASE_METHOD(fixture, "aggregates fold what there is, or nothing") {
    const auto sum = ts::aggregate(world, key(), ts::folds::sum);
    const auto low = ts::aggregate(world, below(2), ts::folds::count);
    const auto least = ts::aggregate(world, key(), ts::folds::minimum);
    const auto most = ts::aggregate(ts::entity_group{world, below(3)}, key(), ts::folds::maximum);
    const auto text = ts::aggregate(
        world, [](const health& each) { return std::to_string(each.value); },
        ts::fold{std::string{">"}, std::plus<>{}});
    const auto all_values = [&] {
        return std::tuple{sum.value(), low.value(), least.value().value_or(-1),
                          most.value().value_or(-1), text.value()};
    };
    CHECK(all_values() == std::tuple{0, 0U, -1, -1, ">"});
    const entities all = create_numbered(5);
    CHECK(all_values() == std::tuple{10, 2U, 0, 2, ">01234"});
    world.destroy(all[0]);
    set(all[2], 7);
    CHECK(all_values() == std::tuple{15, 1U, 1, 1, ">4173"});
    world.clear();
    CHECK(all_values() == std::tuple{0, 0U, -1, -1, ">"});
}

/// One of each kind that works by blocks.
struct incremental_kinds : fixture {
    void read_all() const {
        static_cast<void>(low.size() + board.entities().size() + index.key_count() + sum.version());
    }

    /// Compares them with plain loops.
    void check_all() {
        std::vector<std::pair<int, ts::entity>> rows;
        for (auto [e, each] : living{world}) { rows.emplace_back(each.value, e); }
        std::ranges::sort(rows, {}, [](const auto& row) { return row.second.index(); });
        entities lows;
        entities sevens;
        entities order;
        for (const auto& [value, e] : rows) {
            if (value < 50) { lows.push_back(e); }
            if (value % 10 == 7) { sevens.push_back(e); }
        }
        std::ranges::sort(rows, {},
                          [](const auto& row) { return std::pair{row.first, row.second.index()}; });
        for (const auto& row : rows) { order.push_back(row.second); }
        REQUIRE((listed(low.entities()) == lows));
        REQUIRE((listed(index.find(7)) == sevens));
        REQUIRE((listed(board.entities()) == order));
        REQUIRE(sum.value() == sum_of(living{world}));
    }

    ts::entity_group low{world, below(50)};
    ts::sorted_group<int> board{world, key()};
    ts::value_index<int> index{world, key([](int x) { return x % 10; })};
    ts::computed<int> sum = ts::aggregate(world, key(), ts::folds::sum);
};

TEST_CASE_METHOD(incremental_kinds, "a refresh looks only at the blocks that changed") {
    const entities all = create_numbered(several_chunks);
    read_all();
    calls = 0;
    set(all[70], 1);
    set(all[5000], 2);
    read_all();
    CHECK(calls == 4 * 2 * 64);

    calls = 0;
    world.destroy(all[0]); // the last row, in a block of 36, fills the gap
    read_all();
    CHECK(calls == 4 * (64 + 35));
    check_all();
}

TEST_CASE_METHOD(incremental_kinds, "groups equal a rebuild through churn across chunks") {
    std::mt19937 random{7};
    entities all = create_numbered(ts::detail::most_rows + 100);
    std::uint64_t version = 0;
    entities order;
    for (int round = 0; round < 16; ++round) {
        const std::size_t edits = round % 4 == 3 ? 1500 : 5;
        const std::size_t first = random() % all.size();
        for (std::size_t i = 0; i < edits; ++i) {
            ts::entity& e = all[round % 8 == 3 ? (first + i) % all.size() : random() % all.size()];
            const int value = static_cast<int>(random() % 100);
            switch (round % 5 == 4 ? 0 : random() % 4) {
            case 0: world.add(e, position{}); break;
            case 1: world.enable(e, value % 2 == 0); break;
            case 2: world.destroy(std::exchange(e, world.create(health{value}))); break;
            default: set(e, value);
            }
        }
        if (round % 6 == 5) { ts::query<ts::with<position>>{world}.remove_all<position>(); }
        if (round % 7 == 6) { world.shrink_to_fit(); }
        check_all();
        const bool reordered =
            std::exchange(order, listed(board.entities())) != listed(board.entities());
        CHECK(reordered == (std::exchange(version, board.version()) != board.version()));
    }
}

TEST_CASE_METHOD(fixture, "a floating-point sum equals a rebuild to the last bit") {
    const entities all = create_numbered(several_chunks);
    const auto inverse = [](const health& each) {
        return 1.0F / static_cast<float>(each.value + 1);
    };
    const auto sum = ts::aggregate(world, inverse, ts::folds::sum);
    for (std::size_t i = 0; i < 5; ++i) {
        set(all[i * 1500], 3);
        world.destroy(all[i * 700 + 1]);
        CHECK(sum.value() == ts::aggregate(world, inverse, ts::folds::sum).value());
    }
}

TEST_CASE_METHOD(incremental_kinds, "a steady frame of refreshes allocates nothing") {
    entities all = create_numbered(600);
    const auto heard = low.on_removing([](ts::entity) {});
    const auto frame = [&](std::size_t number) {
        set(all[number % 7 * 80], static_cast<int>(number % 5 * 100));
        world.destroy(all[3]);
        all[3] = world.create(health{3});
        read_all();
    };
    for (std::size_t i = 0; i < 70; ++i) { frame(i); }
    const std::size_t before = memory.allocations();
    for (std::size_t i = 0; i < 35; ++i) { frame(i); }
    CHECK(memory.allocations() == before);
}

TEST_CASE("a refresh that runs out of memory is made good by the next") {
    bool failed = true;
    for (std::size_t spared = 0; failed; ++spared) {
        incremental_kinds kinds;
        int members = 0;
        const auto in = kinds.low.on_added([&](ts::entity) { ++members; });
        const auto out = kinds.low.on_removed([&](ts::entity) { --members; });
        const entities all = kinds.create_numbered(10);
        kinds.read_all();
        kinds.world.destroy(all[1]);
        kinds.world.create_many(70, health{7}, position{});

        kinds.memory.failure.blow_after(spared);
        bool threw = false;
        try {
            kinds.read_all();
        } catch (const std::bad_alloc&) { threw = true; }
        failed = kinds.memory.failure.disarm();
        CHECK(threw == failed);
        kinds.world.destroy(all[2]);
        kinds.check_all();
        CHECK(members == 78);
    }
}

TEST_CASE("a refresh in which moving a key or a part throws is made good by the next") {
    const auto wrap = [](const health& life) { return fragile{life.value}; };
    const auto add = [](const fragile& a, const fragile& b) { return fragile{a.value + b.value}; };
    const auto less = [](const fragile& a, const fragile& b) { return a.value < b.value; };
    const std::ptrdiff_t alive = living_values;
    bool failed = true;
    for (std::size_t spared = 0; failed; ++spared) {
        ts::world world;
        const ts::entity last = world.create(health{9});
        world.create(health{5}, position{});
        const auto total = ts::aggregate(world, wrap, ts::fold{fragile{0}, add});
        const ts::sorted_group sorted{world, wrap, less};
        const auto read = [&] { return std::pair{total.value().value, sorted.size()}; };
        REQUIRE(read() == std::pair{14, std::size_t{2}});
        const ts::entity first = world.create(health{1}, velocity{});
        world.create(health{2}, frozen{});
        world.create(health{3}, frozen{}, position{});

        constructor_failure.blow_after(spared);
        bool threw = false;
        try {
            static_cast<void>(read());
        } catch (const constructor_error&) { threw = true; }
        failed = constructor_failure.disarm();
        REQUIRE(threw == failed);
        REQUIRE(read() == std::pair{20, std::size_t{5}});
        REQUIRE((sorted.entities().front() == first && sorted.entities().back() == last));
    }
    CHECK(living_values == alive);
}

} // namespace computed_tests
