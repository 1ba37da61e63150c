#include "scene/fixture.hpp"
#include "support/warnings.hpp"

namespace test::spawning_tests {
struct engine {}; ///< needs a velocity and a health
} // namespace test::spawning_tests

template <>
struct tessera::component_traits<test::spawning_tests::engine> {
    static auto needs() { return bundle{test::velocity{1, 1}, test::health{-1}}; }
};

namespace test::spawning_tests {

TEST_CASE_METHOD(family_fixture, "observers see an instance with its overrides, as one addition") {
    ts::make_prefab(world, root);
    std::vector<int> seen;
    const ts::subscription adding =
        world.on_add<health>([&](ts::entity e) { seen.push_back(world.get<health>(e).value); });
    const ts::subscription replacing = world.on_replace<health>([](ts::entity) { FAIL(); });

    const auto spawn = [&](auto& on) {
        std::string path = "a/leaf";
        const ts::entity made = ts::instantiate(on, root, ts::bundle{health{2}, move_only{9}},
                                                ts::for_child("b", health{21}, engine{}),
                                                ts::for_child(path, health{101}));
        path = "c/none";
        later.apply();
        return later.resolve(made);
    };
    for (const ts::entity made : {spawn(world), spawn(later)}) {
        CHECK(*world.get<move_only>(made).value == 9);
        CHECK(world.get<velocity>(tree.find(made, "b")) == velocity{1, 1});
        CHECK(children(made).size() == 3);
    }
    CHECK(seen == std::vector{2, 10, 21, 30, 101, 2, 10, 21, 30, 101});
    CHECK((world.get<health>(root).value == 1 && !world.has<engine>(b)));
}

TEST_CASE_METHOD(family_fixture, "an override keeps its handles and the prefab's enable bit") {
    world.add(root, watches{a}, move_only{1});
    world.add(a, watches{root});
    world.enable<watches>(root, false);
    const ts::entity made = ts::instantiate(world, root, watches{root}, move_only{2});
    CHECK((world.get<watches>(made).whom == root && !world.enabled<watches>(made)));
    CHECK(world.get<watches>(tree.find(made, "a")).whom == made);

    const ts::entity owner = later.create();
    const ts::entity pending = ts::instantiate(later, a, ts::for_child("leaf", watches{owner}));
    later.apply();
    CHECK(world.get<watches>(tree.find(later.resolve(pending), "leaf")).whom ==
          later.resolve(owner));
}

TEST_CASE_METHOD(family_fixture, "many instances get copies of the overrides, or none is made") {
    world.add(a, counted{7});
    entities made(200); // enough to move the row that the override comes from
    const auto spawn = [&](auto& on) {
        ts::instantiate_many(on, a, made, world.get<counted>(a), ts::for_child("leaf", fragile{8}));
    };
    constructor_failure.blow_after(300);
    CHECK_THROWS_AS(spawn(world), constructor_error);
    CHECK(world.size() == 5);

    spawn(world);
    spawn(later);
    later.apply();
    int total = 0;
    ts::query<const counted>{world}.each([&](const counted& each) { total += each.value; });
    ts::query<const fragile>{world}.each([&](const fragile& each) { total += each.value; });
    CHECK(total == 7 + 400 * (7 + 8));
}

TEST_CASE_METHOD(family_fixture, "an override for no child, or given twice, makes nothing") {
    CHECK_REFUSED(ts::instantiate(world, root, ts::for_child("a/twig", health{})), "\"a/twig\"");
    CHECK_REFUSED(ts::instantiate(world, root, ts::for_child("a/leaf", health{}),
                                  ts::for_child("a", ts::for_child("leaf", health{}))),
                  "health twice");
    CHECK(world.size() == 5);
}

TEST_CASE_METHOD(family_fixture, "steady spawning with overrides allocates nothing") {
    const auto churn = [&] {
        const auto overrides = ts::for_child("b", health{21}, engine{});
        later.destroy(ts::instantiate(later, root, overrides));
        later.apply();
    };
    for (int i = 0; i < 3; ++i) { churn(); }
    const std::size_t before = memory.allocations();
    churn();
    CHECK(memory.allocations() == before);
}

TEST_CASE("an instance of a prefab that was dead or null already gets a warning") {
    for (const bool is_null : {false, true}) {
        warnings heard;
        ts::world world;
        ts::commands later{world};
        const ts::entity pattern = world.create(ts::prefab{});
        later.destroy(pattern);
        ts::instantiate(later, pattern); // it dies in between, which nobody could know
        CHECK((later.apply() == 1 && heard.count() == 0));

        ts::instantiate(later, is_null ? ts::entity{} : pattern);
        CHECK((later.apply() == 1 && heard.count("prefab that is dead or null") == 1));
    }
}

TEST_CASE_METHOD(family_fixture, "a subtree is switched as one, and no child becomes a root") {
    ts::relate(world, leaf, b, likes{1});
    ts::relate(world, b, leaf, likes{2});
    const ts::tree_query<const health> all{world};
    const auto count = [&](bool roots) {
        int found = 0;
        all.each([&](const health* parent, const health&) {
            found += (parent == nullptr) == roots ? 1 : 0;
        });
        return found;
    };
    ts::enable_subtree(world, a, false);
    CHECK((count(true) == 1 && count(false) == 2));
    CHECK(std::get<1>(ts::query<const likes>{world}.single()).amount == 2);

    ts::enable_subtree(later, root, false);
    ts::enable_subtree(later, ts::entity{});
    CHECK((later.apply() == 1 && count(true) == 0));

    ts::enable_subtree(world, root);
    CHECK((count(true) == 1 && count(false) == 4 && tree.parent(leaf) == a));
    CHECK_REFUSED(ts::enable_subtree(world, ts::entity{}), "enable_subtree");
}

} // namespace test::spawning_tests
