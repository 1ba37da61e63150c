#include "scene/fixture.hpp"

#include <tessera/scene/detail/subtrees.hpp>

namespace test::relation_tests {

TEST_CASE_METHOD(family_fixture, "links are found from both ends, with their data") {
    ts::relate(world, a, c, likes{1});
    ts::relate(world, a, b, likes{2});
    ts::relate(world, b, c, likes{3});
    ts::relate(world, c, c, likes{4});
    ts::relate(world, a, c, likes{5});

    CHECK(list(liking.targets(a)) == entities{c, b});
    CHECK(list(liking.sources(c)) == entities{a, b, c});
    CHECK(liking.target(a) == c);
    CHECK(liking.try_get(a, c)->amount == 5);
    CHECK(liking.try_get(c, a) == nullptr);
    CHECK(!ts::relation<aims_at>{world}.contains(a, c));

    world.get<likes>(liking.holder(b, c)).amount = 30;
    int total = 0;
    ts::query<const ts::link<likes>, const likes>{world}.each(
        [&](const ts::link<likes>& link, const likes& data) {
            total += link.target() == c ? data.amount : 0;
        });
    CHECK(total == 5 + 30 + 4);

    CHECK(ts::unrelate<likes>(world, b, c));
    CHECK(!ts::unrelate<likes>(world, b, c));
    CHECK(ts::unrelate<likes>(world, a) == 2);
    world.destroy(liking.holder(c, c));
    CHECK(liking.sources(c).empty());
    CHECK(world.size() == 5);
}

TEST_CASE_METHOD(family_fixture, "an exclusive link replaces the one before") {
    const ts::relation<aims_at> aiming{world};
    const ts::relation<owned_by> owning{world};
    for (const ts::entity target : {b, a, c}) {
        ts::relate<aims_at>(world, a, target);
        ts::relate(world, a, target, owned_by{target == c ? 7 : 0});
    }
    CHECK(list(aiming.targets(a)) == entities{c});
    CHECK(list(owning.targets(a)) == entities{c});
    CHECK((aiming.sources(b).empty() && owning.sources(b).empty()));
    CHECK(owning.try_get(a, c)->price == 7);
    CHECK(aiming.holder(a, c) == a);
    CHECK(world.size() == 6);
}

TEST_CASE_METHOD(family_fixture, "the death of a target follows the relation's policy") {
    ts::relate(world, a, c, likes{});
    ts::relate(world, a, b, likes{});
    ts::relate<aims_at>(world, b, c);
    ts::relate(world, leaf, c, owned_by{});
    ts::relate(world, c, leaf, owned_by{}); // a loop, which this relation allows
    world.destroy(c);

    CHECK(list(liking.targets(a)) == entities{b});
    CHECK(!world.has<ts::link<aims_at>>(b));
    CHECK(!world.alive(leaf));
    world.destroy(a);
    CHECK(liking.sources(b).empty());
    CHECK(world.size() == 2);
}

TEST_CASE_METHOD(family_fixture, "a link's own entity cannot be related or copied") {
    ts::relate(world, a, b, likes{});
    const ts::entity holder = liking.holder(a, b);
    CHECK_REFUSED(ts::set_parent(world, holder, a), "only holds a link");
    CHECK_REFUSED(ts::relate<aims_at>(world, a, holder), "only holds a link");
    CHECK_REFUSED(ts::clone(world, holder), "only holds a link");
}

TEST_CASE_METHOD(family_fixture, "commands relate pending entities, with any data") {
    const ts::entity pending = later.create();
    ts::relate(later, a, pending, move_only{3});
    ts::relate(later, a, b, watches{pending});
    ts::relate(later, a, b, likes{});
    ts::relate(later, a, c, likes{});
    ts::relate(later, b, c, likes{});
    ts::unrelate<likes>(later, a, b);
    ts::unrelate<likes>(later, b);
    later.destroy(leaf);
    ts::relate(later, a, leaf, counted{1});
    ts::unrelate<likes>(later, leaf);
    CHECK(later.apply() == 2);

    const ts::entity made = later.resolve(pending);
    CHECK(*ts::relation<move_only>{world}.try_get(a, made)->value == 3);
    CHECK(ts::relation<watches>{world}.try_get(a, b)->whom == made);
    CHECK(list(liking.targets(a)) == entities{c});
    CHECK(list(liking.sources(c)) == entities{a});
}

TEST_CASE_METHOD(family_fixture, "a link that fails to be made leaves the old ones") {
    ts::relate(world, a, b, owned_by{});
    const ts::relation<owned_by> owning{world};
    const auto until_done = [&](const auto& change, const auto& is_unchanged) {
        for (std::size_t allowed = 0;; ++allowed) {
            memory.failure.blow_after(allowed);
            try {
                change();
            } catch (const std::bad_alloc&) { REQUIRE(is_unchanged()); }
            if (!memory.failure.disarm()) { return allowed; }
        }
    };
    const ts::entity far_off = world.create(position{});
    CHECK(until_done([&] { ts::relate(world, a, far_off, likes{}); },
                     [&] { return world.size() == 7 && liking.targets(a).empty(); }) > 0);
    CHECK(until_done([&] { ts::relate(world, a, far_off, owned_by{}); },
                     [&] { return list(owning.sources(b)) == entities{a}; }) > 0);
    CHECK(until_done([&] { ts::set_parent(world, far_off, b); },
                     [&] { return !tree.parent(far_off) && tree.children(b).empty(); }) > 0);
    CHECK(
        (liking.contains(a, far_off) && owning.target(a) == far_off && tree.parent(far_off) == b));
}

TEST_CASE_METHOD(family_fixture, "an isolated selection has no link to the rest") {
    ts::relate(world, a, leaf, likes{});
    ts::relate(world, a, b, likes{});
    ts::relate(world, c, leaf, owned_by{});
    ts::detail::buffer<ts::entity> chosen{memory};
    chosen.push_back(a);
    ts::detail::isolate(world, chosen);

    CHECK(list(chosen) == entities{a, leaf, liking.holder(a, leaf)});
    CHECK(children(root) == entities{b, c});
    world.destroy_many(chosen.view());
    CHECK(world.size() == 3);
}

} // namespace test::relation_tests
