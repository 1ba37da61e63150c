#include "scene/fixture.hpp"

#include <catch2/generators/catch_generators_range.hpp>

#include <functional>
#include <ranges>

namespace test::hierarchy_tests {

static_assert(std::ranges::input_range<decltype(std::declval<ts::hierarchy>().children({}))>);
static_assert(std::has_unique_object_representations_v<ts::link<ts::child_of>> &&
              std::has_unique_object_representations_v<ts::name>);

TEST_CASE_METHOD(family_fixture, "children keep their order") {
    CHECK(children(root) == entities{a, b, c});
    CHECK(tree.children(root).size() == 3);
    CHECK(list(tree.descendants(root)) == entities{a, leaf, b, c});
    CHECK(list(tree.descendants(a)) == entities{leaf});
    CHECK(tree.parent(leaf) == a);
    CHECK(!tree.parent(root));

    ts::set_parent(world, c, root, a);
    CHECK(children(root) == entities{c, a, b});
    ts::set_parent(world, a, root, a);
    CHECK(children(root) == entities{c, a, b});
    ts::set_parent(world, c, root);
    CHECK(children(root) == entities{a, b, c});
    ts::set_parent(world, leaf, root, c);
    CHECK(children(root) == entities{a, b, leaf, c});
    CHECK(tree.children(a).empty());
    world.destroy(b);
    CHECK(children(root) == entities{a, leaf, c});
}

TEST_CASE_METHOD(scene_fixture, "parents make no archetype and move no row") {
    const entities all = create_numbered(200);
    const std::size_t archetypes = ts::detail::state_of(world).archetypes.all().size();
    const health* const address = &world.get<const health>(all[7]);
    for (std::size_t i = 1; i < all.size(); ++i) { ts::set_parent(world, all[i], all[i / 2]); }

    CHECK(ts::detail::state_of(world).archetypes.all().size() == archetypes);
    CHECK(&world.get<const health>(all[7]) == address);
    CHECK(ts::query<ts::without<ts::link<ts::child_of>>>{world}.count() == 1);
}

TEST_CASE_METHOD(family_fixture, "a wrong parent is refused, and nothing changes") {
    const ts::entity dead = world.create();
    world.destroy(dead);
    CHECK_REFUSED(ts::set_parent(world, a, a), "cycle");
    CHECK_REFUSED(ts::set_parent(world, leaf, leaf), "cycle");
    CHECK_REFUSED(ts::set_parent(world, root, leaf), "cycle");
    CHECK_REFUSED(ts::relate<ts::child_of>(world, a, leaf), "cycle");
    CHECK_REFUSED(ts::set_parent(world, a, dead), "not alive");
    CHECK_REFUSED(ts::set_parent(world, dead, a), "not alive");
    CHECK_REFUSED(ts::set_parent(world, a, {}), "null");
    CHECK_REFUSED(ts::set_parent(world, b, root, leaf), "no child of");
    for (const ts::entity each : tree.descendants(root)) {
        CHECK_REFUSED(ts::set_parent(world, each, root), "iterating");
        CHECK_REFUSED(ts::detach(world, each), "iterating");
    }
    CHECK(list(tree.descendants(root)) == entities{a, leaf, b, c});
}

TEST_CASE_METHOD(family_fixture, "a parent takes its subtree with it, however it is destroyed") {
    const ts::entity other = world.create();
    world.add(root, frozen{});
    const std::function<void()> ways[] = {
        [&] { world.destroy(root); },
        [&] { world.destroy_many(entities{leaf, root, b}); },
        [&] { ts::query<ts::with<frozen>>{world}.destroy_all(); },
        [&] { ts::query<ts::with<health>>{world}.destroy_all(); },
        [&] {
            later.destroy(root);
            later.apply();
        },
        [&] {
            const auto killer = world.on_create([&](ts::entity made) {
                world.destroy(made);
                world.destroy(root);
            });
            world.create();
        },
        [&] {
            ts::relate(world, root, world.create(velocity{}), owned_by{});
            ts::query<velocity>{world}.destroy_all();
        },
        [&] {
            ts::world moved{std::move(world)};
            moved.destroy(root);
            world = std::move(moved);
        },
    };
    ways[GENERATE(range(0, 8))]();
    CHECK(world.size() == 1);
    CHECK(world.alive(other));
}

TEST_CASE_METHOD(family_fixture, "clearing leaves no link for the next occupants") {
    ts::relate(world, a, b, likes{});
    world.clear();
    CHECK(world.size() == 0);
    for (const ts::entity each : create_numbered(6)) {
        CHECK((!tree.parent(each) && tree.children(each).empty() && liking.targets(each).empty()));
    }
}

TEST_CASE_METHOD(family_fixture, "detached children outlive their parent") {
    ts::subscription rescue;
    SECTION("one by one, in a loop") {
        for (const ts::entity each : tree.children(root)) { CHECK(ts::detach(world, each)); }
        CHECK(!ts::detach(world, a));
    }
    SECTION("all at once") { CHECK(ts::detach_children(world, root) == 3); }
    SECTION("through commands") {
        ts::detach(later, a);
        ts::detach_children(later, root);
        CHECK(later.apply() == 0);
    }
    SECTION("by removing their links") {
        ts::query<ts::with<health>>{world}.remove_all<ts::link<ts::child_of>>();
        ts::set_parent(world, leaf, a);
    }
    SECTION("by an observer of its death") {
        rescue = world.on_destroy([&](ts::entity dying) { ts::detach_children(world, dying); });
    }
    world.destroy(root);
    CHECK(world.size() == 4);
    CHECK(!world.has<ts::link<ts::child_of>>(b));
    CHECK(children(a) == entities{leaf});
}

TEST_CASE_METHOD(family_fixture, "observers see whole links, and may make more") {
    entities seen;
    SECTION("when one is added, replaced or removed") {
        const auto note = [&](ts::entity e) {
            seen.push_back(world.get<const ts::link<ts::child_of>>(e).target());
        };
        const ts::subscription all[] = {
            world.on_add<ts::link<ts::child_of>>([&](ts::entity) { seen = children(b); }),
            world.on_replace<ts::link<ts::child_of>>(note),
            world.on_remove<ts::link<ts::child_of>>(note)};
        const ts::entity d = node("d", b);
        ts::set_parent(world, d, c);
        ts::detach(world, d);
        CHECK(seen == entities{d, c, c});
    }
    SECTION("a child given to a dying entity dies too") {
        const auto late =
            world.on_remove<frozen>([&](ts::entity e) { ts::set_parent(world, c, e); });
        world.add(b, frozen{});
        world.destroy(b);
        CHECK(children(root) == entities{a});
        CHECK(!world.alive(c));
    }
    SECTION("a dying entity given a parent leaves no trace") {
        const auto late =
            world.on_remove<frozen>([&](ts::entity e) { ts::set_parent(world, e, c); });
        world.destroy(world.create(frozen{}));
        CHECK(tree.children(c).empty());
    }
    SECTION("attaching overrules a detachment that was put off") {
        const auto mover = world.on_add<frozen>([&](ts::entity e) {
            ts::detach(world, e);
            seen = children(root);
            ts::set_parent(world, e, c);
        });
        world.add(b, frozen{});
        CHECK(seen == entities{a, c});
        CHECK(children(c) == entities{b});
    }
}

TEST_CASE_METHOD(family_fixture, "commands attach pending entities, and skip what has clashed") {
    const ts::entity parent = later.create();
    const ts::entity child = later.create();
    ts::set_parent(later, child, parent);
    ts::set_parent(later, parent, root, b);
    ts::set_parent(later, b, c);
    ts::set_parent(later, c, b); // a cycle by then
    later.destroy(a);
    ts::set_parent(later, c, leaf); // dead by then
    ts::set_parent(later, parent, root, a);
    CHECK(children(root) == entities{a, b, c});

    CHECK(later.apply() == 2);
    CHECK(list(tree.descendants(root)) ==
          entities{c, b, later.resolve(parent), later.resolve(child)});
}

TEST_CASE_METHOD(family_fixture, "a loop over children notices that its next one has left") {
    const auto walk = [&] {
        for ([[maybe_unused]] const ts::entity each : tree.children(root)) {
            ts::set_parent(world, b, c);
        }
    };
    CHECK_REFUSED(walk(), "child_of", "while walking");
}

TEST_CASE("a chain 100,000 deep needs no stack") {
    constexpr std::size_t depth = 100'000;
    ts::world world;
    entities chain(depth);
    world.create_many(chain, health{});
    // Children are stored before their parents, the hardest order to visit.
    for (std::size_t i = depth - 1; i != 0; --i) { ts::set_parent(world, chain[i - 1], chain[i]); }
    CHECK_REFUSED(ts::set_parent(world, chain.back(), chain.front()), "cycle");

    ts::tree_query<health>{world}.each([](const health* parent, health& own) {
        own.value = parent != nullptr ? parent->value + 1 : 1;
    });
    CHECK(world.get<health>(chain.front()).value == int{depth});

    ts::clone(world, chain.back());
    world.destroy(chain.back());
    CHECK(world.size() == depth);
    CHECK(!world.alive(chain.front()));
}

TEST_CASE_METHOD(family_fixture, "a path finds an entity by its names") {
    CHECK(tree.find("root") == root);
    CHECK(tree.find("root/a/leaf") == leaf);
    CHECK(tree.find(root, "a/leaf") == leaf);
    CHECK(tree.path(leaf) == "root/a/leaf");
    node("a", root);
    CHECK(tree.find("root/a") == a);

    world.remove<ts::name>(b);
    ts::set_parent(world, c, b);
    CHECK(tree.path(c) == "root//c");
    CHECK(tree.path({}).empty());
    for (const std::string& nowhere : std::vector<std::string>{
             "", "/", "a", "/root", "root/", "root//c", "root/leaf", "roo", std::string(99, 'x')}) {
        CAPTURE(nowhere);
        CHECK(!tree.find(nowhere));
    }

    world.add(a, ts::name{"renamed"});
    ts::detach(world, a);
    CHECK(tree.find("renamed/leaf") == leaf);
    ts::make_prefab(world, a);
    CHECK(!tree.find("renamed"));
    CHECK(tree.find(a, "leaf") == leaf);
}

TEST_CASE("a name is refused if it would be cut short or break a path") {
    const std::string longest(ts::name::capacity, 'x');
    CHECK(ts::name{longest}.text() == longest);
    CHECK_REFUSED(ts::name{longest + 'x'}, "cannot be a name");
    CHECK_REFUSED(ts::name{"a/b"}, "cannot be a name");
    CHECK(!ts::name::valid(std::string_view{"a\0b", 3}));
}

TEST_CASE_METHOD(family_fixture, "readers refuse to outlive their world") {
    const ts::tree_query<health> sums{world};
    world = ts::world{};
    CHECK_REFUSED(tree.parent(a), "destroyed");
    CHECK_REFUSED(liking.target(a), "destroyed");
    CHECK_REFUSED(sums.each([](const health*, health&) {}), "destroyed");
}

} // namespace test::hierarchy_tests
