#include "support/small_stack.hpp"
#include "support/components.hpp"

#include <tessera/tessera.hpp>

#include <catch2/catch_test_macros.hpp>

namespace reliability_small_stack {

namespace ts = tessera;
using namespace test;

TEST_CASE("a deep hierarchy goes through every layer on a small stack") {
    constexpr int depth = 10'000;
    std::vector<std::size_t> sizes;
    int deepest = 0;
    on_small_stack([&] {
        ts::world world;
        const ts::entity root = world.create(health{1});
        ts::entity leaf = root;
        for (int i = 1; i < depth; ++i) {
            const ts::entity parent = std::exchange(leaf, world.create(health{1}));
            ts::set_parent(world, leaf, parent);
        }
        ts::tree_query<health>{world}.each([](const health* parent, health& own) {
            own.value += parent != nullptr ? parent->value : 0;
        });
        deepest = world.get<const health>(leaf).value;

        ts::schema types;
        types.add<health>("health");
        ts::world loaded;
        if (ts::load(loaded, types, ts::save(world, types))) { sizes.push_back(loaded.size()); }

        const ts::snapshot before = ts::capture(world);
        const ts::entity copies[] = {ts::clone(world, root)};
        ts::make_prefab(world, root);
        ts::instantiate(world, root);
        sizes.push_back(world.size());
        ts::transfer(world, loaded, copies);
        sizes.push_back(loaded.size());
        ts::restore(world, before);
        world.destroy(root);
        sizes.push_back(world.size());
    });
    CHECK(deepest == depth);
    CHECK(sizes == std::vector<std::size_t>{10'000, 30'000, 20'000, 0});
}

TEST_CASE("a thousand callbacks that each read the next computed fit a small stack") {
    int reached = 0;
    on_small_stack([&] {
        ts::world world;
        std::vector<ts::computed<int>> chain;
        std::vector<ts::subscription> listening;
        for (std::size_t i = 0; i < 1000; ++i) {
            chain.emplace_back(world, [] { return 1; });
            listening.push_back(chain.back().on_changed([&, i] {
                if (i + 1 < chain.size()) { reached += chain[i + 1].value(); }
            }));
        }
        reached += chain.front().value();
    });
    CHECK(reached == 1000);
}

} // namespace reliability_small_stack
