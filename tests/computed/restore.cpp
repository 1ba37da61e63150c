#include "fixture.hpp"

#include <tessera/snapshot.hpp>

namespace computed_tests {

TEST_CASE_METHOD(fixture, "a restore makes a computed dirty, and an equal value changes nothing") {
    create_numbered(4);
    ts::computed total = make_total();
    int doublings = 0;
    const ts::computed twice = derive(total, doublings, [](int x) { return 2 * x; });
    CHECK(twice.value() == 12);
    int dirtied = 0;
    int changed = 0;
    const ts::subscription listening[] = {total.on_dirty(tally{&dirtied}),
                                          total.on_changed(tally{&changed})};
    ts::restore(world, ts::capture(world));
    CHECK(dirtied == 1);
    CHECK(calls == 1);
    CHECK(twice.value() == 12);
    CHECK(calls == 2);
    CHECK(doublings == 1);
    CHECK(changed == 0);
}

TEST_CASE_METHOD(fixture, "a computed follows a resource through a restore") {
    world.set_resource(rules{1});
    const ts::computed limit{world, [](ts::resource<const rules> r) { return r->limit; }};
    const ts::snapshot saved = ts::capture(world);
    world.set_resource(rules{2});
    CHECK(limit.value() == 2);
    ts::restore(world, saved);
    CHECK(limit.value() == 1);
}

TEST_CASE_METHOD(fixture, "on_removing skips the members whose components a restore took away") {
    const ts::entity bare = world.create(position{});
    const ts::entity healed = world.create(health{9});
    const ts::snapshot saved = ts::capture(world);
    world.add(bare, health{0});
    set(healed, 0);
    const ts::entity unborn = world.create(health{0});

    ts::entity_group low{world, below(5)};
    low.set_eager();
    entities removing;
    entities removed;
    const ts::subscription listening[] = {
        low.on_removing([&](ts::entity e) { removing.push_back(e); }),
        low.on_removed([&](ts::entity e) { removed.push_back(e); })};
    ts::restore(world, saved);
    CHECK(removing == entities{healed});
    CHECK(removed == entities{bare, healed, unborn});
}

TEST_CASE_METHOD(fixture, "on_removing skips a stranger that got a member's handle by a restore") {
    const ts::snapshot empty = ts::capture(world);
    const ts::entity member = world.create(health{0});
    ts::entity_group low{world, below(5)};
    REQUIRE(low.contains(member));
    entities removing;
    entities removed;
    const ts::subscription listening[] = {
        low.on_removing([&](ts::entity e) { removing.push_back(e); }),
        low.on_removed([&](ts::entity e) { removed.push_back(e); })};
    ts::restore(world, empty);
    REQUIRE(world.create(position{}) == member);
    world.destroy(member);

    CHECK_FALSE(low.contains(member));
    CHECK(removing.empty());
    CHECK(removed == entities{member});
}

TEST_CASE_METHOD(fixture, "groups follow the snapshot of another world, across chunks") {
    const entities all = create_numbered(several_chunks);
    const ts::snapshot large = ts::capture(world);
    ts::world other;
    const ts::entity hurt = other.create(position{}, health{3});
    const ts::entity dying = other.create(health{1});

    const ts::component_group<const health> low{world, below(5)};
    const ts::sorted_group order{low, key()};
    const ts::computed total = ts::aggregate(low, key(), ts::folds::sum);
    for (int round = 0; round < 2; ++round) {
        CHECK(listed(order.entities()) == entities{all.begin(), all.begin() + 5});
        CHECK(total.value() == 10);
        ts::restore(world, ts::capture(other));
        world.shrink_to_fit();
        CHECK(listed(order.entities()) == entities{dying, hurt});
        CHECK(total.value() == 4);
        ts::restore(world, large);
    }
}

} // namespace computed_tests
