#include "scene/fixture.hpp"
#include "schedule/random_frames.hpp"

#include <algorithm>
#include <random>

namespace test::parallel_tree_tests {

/// `health` is the sum of `exact` from the root down.
void add_up(const health* parent, health& own, const exact& step) {
    own.value = (parent != nullptr ? parent->value : 0) + step.value;
}

struct forest_fixture : scene_fixture {
    [[nodiscard]] bool adds_up() const {
        return std::ranges::all_of(nodes, [&](ts::entity each) {
            const health* const parent = world.try_get<health>(tree.parent(each));
            return world.get<health>(each).value ==
                   (parent != nullptr ? parent->value : 0) + world.get<exact>(each).value;
        });
    }

    entities nodes;
    ts::thread_pool pool{3};
    ts::tree_query<health, const exact> sums{world};
};

TEST_CASE_METHOD(forest_fixture,
                 "a tree's pass on threads visits each node once, after its parent") {
    std::mt19937 random{5};
    for (int i = 0; i < 5000; ++i) { nodes.push_back(world.create(health{}, exact{i % 9})); }
    std::ranges::shuffle(nodes, random);
    std::atomic<std::size_t> visits{0};
    const auto counted = [&](const health* parent, health& own, const exact& step) {
        ++visits;
        add_up(parent, own, step);
    };

    // A chain, a random tree, and a forest of small ones.
    for (const std::size_t reach : {1U, 5000U, 8U}) {
        for (std::size_t i = 1; i < nodes.size(); ++i) {
            ts::detach(world, nodes[i]);
            if (reach == 8 && i % 8 == 0) { continue; }
            const std::size_t back = 1 + random() % std::min(reach, reach == 8 ? i % 8 : i);
            ts::set_parent(world, nodes[i], nodes[i - back]);
        }
        for (int round = 0; round < 3; ++round) {
            ++world.get<exact>(nodes[0]).value;
            visits = 0;
            sums.par_each(pool, counted);
            CHECK(visits == nodes.size());
            CHECK(adds_up());

            for (int i = 0; i < 30; ++i) { ++world.get<exact>(nodes[random() % 5000]).value; }
            sums.par_each_changed(pool, counted);
            CHECK(adds_up());
            visits = 0;
            sums.par_each_changed(pool, counted);
            CHECK(visits == 0);
        }
    }
}

TEST_CASE_METHOD(forest_fixture, "in a system, two subtrees are visited on two threads at once") {
    const ts::entity root = world.create(health{}, exact{0});
    for (int i = 1; i <= 20; ++i) { ts::set_parent(world, world.create(health{}, exact{i}), root); }
    random_frames::meeting ends{2};
    std::atomic<int> met{0};
    ts::schedule frame{world};
    frame.add("sums", [&](ts::tree_query<health, const exact>& own) {
        own.par_each([&](const health* /*parent*/, health& /*sum*/, const exact& step) {
            if (step.value == 1 || step.value == 20) { met += ends.attend() ? 1 : 0; }
        });
    });
    frame.run(pool);
    CHECK(met == 2);
}

} // namespace test::parallel_tree_tests
