// Neighbouring commands of one kind move their entities together, a column at a time.
#include "support/world_fixture.hpp"

#include <tessera/core.hpp>

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <array>
#include <random>
#include <set>

namespace run_tests {

namespace ts = tessera;
using namespace test;

template <std::size_t Size>
struct bytes {
    explicit bytes(int seed) {
        for (auto& each : values) { each = static_cast<unsigned char>(seed++); }
    }
    bool operator==(const bytes&) const = default;
    std::array<unsigned char, Size> values{};
};

/// Three archetypes, with columns of every size that has its own way to move.
entities populate(ts::world& world, std::size_t chunk_bytes) {
    ts::detail::state_of(world).archetypes.most_chunk_bytes = chunk_bytes;
    entities all;
    for (int i = 0; i < 400; ++i) {
        all.push_back(world.create(health{i}, bytes<1>{i}, bytes<7>{i}, bytes<12>{i}, bytes<16>{i},
                                   bytes<17>{i}));
        if (i % 50 == 0) { world.add(all.back(), frozen{}); }
        if (i % 70 == 0) { world.add(all.back(), counted{-i}); }
    }
    return all;
}

/// Each entity and its `counted` value, in the order of iteration.
std::vector<std::pair<ts::entity, int>> rows_of(ts::world& world) {
    std::vector<std::pair<ts::entity, int>> rows;
    ts::query<const health, ts::maybe<const counted>>{world}.each(
        [&](ts::entity e, const health& h, const counted* c) {
            const auto holds = [&]<std::size_t... Sizes>(std::index_sequence<Sizes...>) {
                return ((world.get<const bytes<Sizes>>(e) == bytes<Sizes>{h.value}) && ...);
            };
            rows.emplace_back(holds(std::index_sequence<1, 7, 12, 16, 17>{}) ? e : ts::entity{},
                              c != nullptr ? c->value : 0);
        });
    return rows;
}

TEST_CASE_METHOD(world_fixture, "a run of commands leaves the rows that immediate calls would") {
    const std::size_t chunk_bytes = GENERATE(std::size_t{1000}, std::size_t{1'000'000});
    const bool shuffled = GENERATE(false, true);
    ts::world direct;
    populate(direct, chunk_bytes);
    entities targets = populate(world, chunk_bytes);
    if (shuffled) { std::shuffle(targets.begin(), targets.end(), std::mt19937{1}); }
    targets.insert(targets.begin() + 20, targets[10]); // it has left the archetype by then
    world.destroy(targets[30]);
    direct.destroy(targets[30]);
    ts::commands later{world};

    int value = 0;
    for (const ts::entity e : targets) {
        later.add(e, counted{++value});
        if (direct.alive(e)) { direct.add(e, counted{value}); }
    }
    CHECK(later.apply() == 1);
    CHECK(rows_of(world) == rows_of(direct));
    CHECK(world.get<const counted>(targets[10]).value == 21);
    CHECK(living_values == 2 * 399);
    CHECK(fault_in(world) == "");

    for (const ts::entity e : std::span{targets}.subspan(40)) {
        later.remove<counted>(e);
        direct.remove<counted>(e);
    }
    CHECK(later.apply() == 0);
    const auto rows = rows_of(world);
    CHECK(rows == rows_of(direct));
    CHECK(std::count_if(rows.begin(), rows.end(),
                        [](auto row) { return row.first != ts::entity{}; }) == 399);
    CHECK(living_values == 2 * 38);
}

TEST_CASE_METHOD(world_fixture, "commands that are sorted by archetype still fail in their order") {
    entities targets = populate(world, 1000);
    std::shuffle(targets.begin(), targets.end(), std::mt19937{2});
    ts::commands later{world};
    for (const ts::entity e : targets) { later.add(e, velocity{}); }

    const auto has_it = [&](ts::entity e) { return world.has<velocity>(e); };
    int failures = 0;
    for (std::size_t allowed = 0; !later.empty(); allowed += 3) {
        memory.failure.blow_after(allowed);
        try {
            later.apply();
        } catch (const std::bad_alloc&) { ++failures; }
        memory.failure.disarm();
        CHECK(std::none_of(targets.end() - static_cast<std::ptrdiff_t>(later.size()), targets.end(),
                           has_it));
    }
    CHECK(failures > 3);
    CHECK(std::count_if(targets.begin(), targets.end(), has_it) == 400 - failures);
    CHECK(fault_in(world) == "");
}

TEST_CASE_METHOD(world_fixture, "a run leaves two commands on one entity to be folded") {
    entities all(5);
    world.create_with(all, [](std::size_t) { return traveller{}; });
    world.reserve<traveller, frozen>(5);
    world.reserve<traveller, frozen, health>(5);
    const int before = world.get<const traveller>(all[2]).moves;
    ts::commands later{world};
    for (std::size_t i = 5; i-- != 0;) {
        later.add(all[i], frozen{});
        if (i == 2) { later.add(all[i], health{}); }
    }
    later.apply();

    CHECK(world.has<frozen, health>(all[2]));
    CHECK(world.get<const traveller>(all[2]).moves == before + 1);
}

TEST_CASE_METHOD(world_fixture, "a run takes along the stamps of its rows and of their fillers") {
    entities all(several_chunks);
    world.create_many(all, health{});
    world.create(health{}, exact{}, frozen{}); // the two archetypes' rows are out of step
    for (std::size_t i = 0; i < all.size(); i += 2) { world.add(all[i], exact{}); }
    const ts::query<ts::changed<exact>> written{world};
    const ts::query<ts::added<exact>> gained{world};
    written.each([] {});
    gained.each([] {});

    std::set<ts::entity> were_written;
    std::set<ts::entity> have_gained;
    for (std::size_t i = 0; i < all.size(); i += 3) {
        if (!world.has<exact>(all[i])) { have_gained.insert(all[i]); }
        world.add(all[i], exact{1});
        were_written.insert(all[i]);
    }

    std::shuffle(all.begin(), all.end(), std::mt19937{1});
    ts::commands later{world};
    for (const ts::entity each : std::span{all}.first(all.size() / 2)) {
        if (world.has<exact>(each)) { later.add(each, frozen{}); }
    }
    later.apply();

    const auto members = [](const auto& query) {
        std::set<ts::entity> found;
        query.each([&](ts::entity each) { found.insert(each); });
        return found;
    };
    CHECK(members(written) == were_written);
    CHECK(members(gained) == have_gained);
}

} // namespace run_tests
