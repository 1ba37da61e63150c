#include "scene/fixture.hpp"

namespace test::prefab_tests {

TEST_CASE_METHOD(family_fixture, "a clone has the subtree's values, switches and inner handles") {
    world.add(a, watches{leaf}, counted{1}, selected{});
    world.add(leaf, watches{b}, fragile{2}, burning{3});
    world.enable<burning>(leaf, false);
    world.enable(a, false);

    const ts::entity copy = ts::clone(world, a);
    const ts::entity copied_leaf = tree.find(copy, "leaf");
    CHECK(children(root) == entities{a, b, c, copy});
    CHECK(children(a) == entities{leaf});
    CHECK(copied_leaf != leaf);
    CHECK(world.get<watches>(copy).whom == copied_leaf);
    CHECK(world.get<watches>(copied_leaf).whom == b);
    CHECK((world.get<counted>(a).value == 1 && world.get<counted>(copy).value == 1));
    CHECK((world.get<fragile>(leaf).value == 2 && world.get<fragile>(copied_leaf).value == 2));
    CHECK((world.has<selected>(copy) && !world.enabled(copy)));
    CHECK((world.has<burning>(copied_leaf) && !world.enabled<burning>(copied_leaf)));
}

TEST_CASE_METHOD(family_fixture, "a clone has the links that start in the subtree, and no others") {
    ts::relate(world, a, b, likes{1});
    ts::relate(world, c, leaf, likes{2});
    ts::relate(world, a, leaf, likes{3});
    ts::relate<aims_at>(world, c, a);
    ts::relate<aims_at>(world, leaf, c);

    const ts::entity copy = ts::clone(world, a);
    const ts::entity copied_leaf = tree.find(copy, "leaf");
    const ts::relation<aims_at> aiming{world};
    CHECK(list(liking.targets(copy)) == entities{b, copied_leaf});
    CHECK(list(liking.sources(b)) == entities{a, copy});
    CHECK(list(liking.sources(copied_leaf)) == entities{copy});
    CHECK(liking.try_get(copy, copied_leaf)->amount == 3);
    CHECK(aiming.sources(copy).empty());
    CHECK(list(aiming.sources(c)) == entities{leaf, copied_leaf});

    world.destroy(copy);
    CHECK(list(liking.sources(b)) == entities{a});
    CHECK(world.size() == 8);
}

TEST_CASE_METHOD(family_fixture, "queries skip every part of a prefab, and see its instances") {
    const ts::query<const health> living{world};
    const ts::query<const likes> links{world};
    ts::relate(world, a, b, likes{});
    ts::make_prefab(world, root);
    node("added later", c);
    ts::relate(world, b, c, likes{});
    CHECK((living.count() == 0 && links.count() == 0));

    const ts::entity part = ts::instantiate(world, a);
    CHECK(!tree.parent(part));
    CHECK((living.count() == 2 && links.count() == 1));
    ts::clone(world, root);
    CHECK(living.count() == 2);
}

TEST_CASE_METHOD(family_fixture, "instances made in bulk are separate, and announced together") {
    world.add(b, watches{leaf});
    ts::relate(world, c, a, likes{});
    ts::make_prefab(world, root);
    std::vector<std::size_t> batches;
    bool complete = true;
    const auto heard = world.on_add<watches>([&](std::span<const ts::entity> batch) {
        batches.push_back(batch.size());
        for (const ts::entity each : batch) {
            const ts::entity top = tree.parent(each);
            complete = complete && world.get<watches>(each).whom == tree.find(top, "a/leaf") &&
                       liking.target(tree.find(top, "c")) == tree.find(top, "a");
        }
    });

    entities roots(1500);
    ts::instantiate_many(world, root, roots);
    ts::instantiate_many(world, root, {});
    CHECK(batches == std::vector<std::size_t>{1500});
    CHECK(complete);
    CHECK(world.size() == 6 * 1501);
    world.destroy_many(roots);
    CHECK(world.size() == 6);
}

TEST_CASE_METHOD(family_fixture, "commands clone and instantiate") {
    ts::make_prefab(later, a);
    entities roots(2);
    ts::instantiate_many(later, a, roots);
    ts::set_parent(later, roots[1], b);
    const ts::entity copy = ts::clone(later, roots[1]);
    later.add(copy, frozen{});
    later.destroy(c);
    const ts::entity lost = ts::clone(later, c);
    later.add(lost, frozen{});

    CHECK(later.apply() == 2);
    CHECK(children(b) == entities{later.resolve(roots[1]), later.resolve(copy)});
    CHECK(world.has<frozen>(later.resolve(copy)));
    CHECK(!world.alive(later.resolve(lost)));
    CHECK(ts::query<const health>{world}.count() == 8);
}

TEST_CASE_METHOD(family_fixture, "a copy that cannot be made leaves nothing behind") {
    world.add(leaf, move_only{1});
    CHECK_REFUSED(ts::clone(world, root), "move_only", "cannot be copied");
    world.remove<move_only>(leaf);
    world.add(leaf, counted{1}, fragile{2});
    world.enable<counted>(leaf, false);
    ts::relate(world, leaf, b, likes{});

    std::size_t announced = 0;
    const auto heard = world.on_create([&](ts::entity) { ++announced; });
    for (fuse* const armed : {&memory.failure, &constructor_failure}) {
        const std::size_t before = world.size();
        const entities admirers = list(liking.sources(b));
        entities roots(3);
        std::size_t failures = 0;
        for (announced = 0;; ++failures) {
            armed->blow_after(failures);
            try {
                ts::instantiate_many(world, a, roots);
            } catch (const std::exception&) {
                if (roots[0]) { break; } // the copies were made, and telling of them failed
                REQUIRE((world.size() == before && announced == 0));
                REQUIRE(list(liking.sources(b)) == admirers);
            }
            if (!armed->disarm()) { break; }
        }
        armed->disarm();
        world.destroy(world.create());
        CHECK(failures > 0);
        CHECK((world.size() == before + 9 && announced == 10));
    }
}

TEST_CASE_METHOD(family_fixture, "a steady frame of scene changes allocates nothing") {
    ts::relate(world, leaf, b, likes{});
    ts::make_prefab(world, a);
    const ts::tree_query<health> sums{world};
    const auto frame = [&] {
        const ts::entity made = ts::instantiate(later, a);
        ts::set_parent(later, made, c);
        ts::relate(later, b, made, likes{});
        later.apply();
        sums.each_changed([](const health*, health&) {});
        world.destroy(later.resolve(made));
    };
    for (int i = 0; i < 5; ++i) { frame(); }
    const std::size_t before = memory.allocations();
    for (int i = 0; i < 20; ++i) { frame(); }
    CHECK(memory.allocations() == before);
}

} // namespace test::prefab_tests
