// Memory follows what is alive, and a restore counts as a write only of what differs.
#include "support/world_fixture.hpp"

#include <tessera/tessera.hpp>

#include <random>

namespace cost_tests {

namespace ts = tessera;
using namespace test;

TEST_CASE_METHOD(world_fixture, "a sparse component costs little in the chunks that it has left") {
    entities all(20 * std::size_t{ts::detail::most_rows});
    world.create_many(all, health{});
    const std::size_t before = memory.bytes_in_use();
    for (std::size_t i = 0; i < all.size(); i += ts::detail::most_rows) {
        world.add(all[i], burning{});
        world.remove<burning>(all[i]);
    }
    CHECK(memory.bytes_in_use() - before < std::size_t{20} * 2500);

    world.shrink_to_fit();
    CHECK(memory.bytes_in_use() <= before);
}

TEST_CASE_METHOD(world_fixture, "ever new mixes of sparse components stop taking memory") {
    std::vector<ts::component_id> effects(24);
    for (std::size_t i = 0; i < effects.size(); ++i) {
        effects[i] = ts::define_component(
            world, {.name = "effect" + std::to_string(i), .storage = ts::storage::sparse});
    }
    const ts::entity e = world.create();
    ts::commands later{world};
    std::mt19937 dice{1}; // NOLINT(cert-*): the same run each time
    const auto bytes_after = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            for (int i = 0; i < 4; ++i) {
                later.add_by_id(e, {{{effects[dice() % effects.size()]}}});
                later.remove_by_id(e, {{effects[dice() % effects.size()]}});
            }
            later.apply();
        }
        return memory.bytes_in_use();
    };
    const std::size_t early = bytes_after(5000);
    CHECK(bytes_after(10'000) <= early + 100'000);
}

TEST_CASE_METHOD(world_fixture,
                 "moving one entity to another world allocates nothing in a warm one") {
    entities all(50'000);
    world.create_many(all, health{});
    ts::world other;
    ts::transfer(world, other, {&all[49'999], 1});
    const std::size_t before = memory.allocations();
    ts::transfer(world, other, {&all[49'998], 1});
    CHECK(memory.allocations() - before <= 1); // the list of those that move
}

TEST_CASE_METHOD(world_fixture,
                 "shrink_to_fit gives back the working memory of clones and observers") {
    const ts::subscription listening = world.on_destroy([](ts::entity) {});
    const auto bytes_after = [&](std::size_t children) {
        const ts::entity root = world.create();
        for (std::size_t i = 0; i < children; ++i) { ts::set_parent(world, world.create(), root); }
        world.destroy(ts::clone(world, root));
        world.clear();
        world.shrink_to_fit();
        return memory.bytes_in_use();
    };
    const std::size_t small = bytes_after(1);
    CHECK(bytes_after(5000) - small < std::size_t{10'002} * 8 + 1000); // the slots stay
}

struct rollback : world_fixture {
    rollback() {
        world.create_many(all, exact{});
        written.mark_seen();
    }
    [[nodiscard]] entities take_written() const {
        entities found;
        written.each([&](ts::entity e) { found.push_back(e); });
        return found;
    }

    entities all = entities(several_chunks);
    ts::query<ts::changed<exact>> written{world};
    ts::snapshot_ring history{world, 4};
};

TEST_CASE_METHOD(rollback, "only what differs counts as changed after a rollback") {
    history.capture(0);
    for (int round = 0; round < 50; ++round) {
        world.get<exact>(all[5000]).value = 1;
        CHECK(take_written() == entities{all[5000]});
        REQUIRE(history.restore(0));
        CHECK(take_written() == entities{all[5000]});
        history.capture(0);
    }
    const ts::watch membership{world};
    const ts::stamp before = membership.now();
    ts::restore(world, ts::capture(world));
    CHECK_FALSE(membership.changed_since(before));
}

TEST_CASE_METHOD(rollback,
                 "what was news to a query at a capture is news again after the rollback") {
    world.get<exact>(all[7]).value = 1;
    history.capture(0);
    CHECK(take_written() == entities{all[7]});
    history.capture(1);
    ts::query<ts::changed<exact>> younger{world};
    younger.mark_seen();

    REQUIRE(history.restore(0));
    CHECK(take_written() == entities{all[7]});
    CHECK(younger.count() == all.size());
    REQUIRE(history.restore(1));
    CHECK(take_written().size() <= 1);
}

} // namespace cost_tests
