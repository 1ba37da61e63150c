#include "fixture.hpp"

#include <tessera/snapshot.hpp>

namespace computed_tests {

TEST_CASE_METHOD(fixture, "a restore makes a computed dirty only if its inputs differ") {
    const entities all = create_numbered(4);
    const ts::entity stranger = world.create(position{});
    ts::computed total = make_total();
    CHECK(total.value() == 6);
    int dirtied = 0;
    const ts::subscription listening = total.on_dirty(tally{&dirtied});
    const ts::snapshot saved = ts::capture(world);

    world.destroy(stranger);
    ts::restore(world, saved);
    CHECK(total.value() == 6);
    CHECK(dirtied == 0);
    CHECK(calls == 1);

    set(all[0], 10);
    CHECK(total.value() == 16);
    ts::restore(world, saved);
    CHECK(dirtied == 2);
    CHECK(total.value() == 6);
    CHECK(calls == 3);
}

TEST_CASE_METHOD(fixture, "after a rollback, groups look again only at the blocks that differ") {
    const entities all = create_numbered(several_chunks);
    const ts::entity_group low{world, below(5)};
    const ts::sorted_group order{world, key()};
    const ts::value_index index{world, key()};
    const ts::computed total = ts::aggregate(world, key(), ts::folds::sum);
    const int sum = total.value();
    ts::snapshot_ring history{world, 8};
    history.capture(0);

    set(all[700], -1);
    history.capture(1);
    CHECK(low.size() == 6);
    CHECK(order.top(1)[0] == all[700]);
    CHECK(index.find(700).empty());
    CHECK(total.value() == sum - 701);

    calls = 0;
    REQUIRE(history.restore(0));
    CHECK(low.size() == 5);
    CHECK(order.top(1)[0] == all[0]);
    CHECK(listed(index.find(700)) == entities{all[700]});
    CHECK(total.value() == sum);
    CHECK(calls == 4 * 64);
}

TEST_CASE_METHOD(fixture, "a restore that only reorders archetypes reaches what sees the order") {
    const ts::entity first = world.create(health{1});
    world.create(health{2}, position{});
    const ts::computed digits =
        ts::aggregate(world, key(), ts::fold{0, [](int a, int b) { return 10 * a + b; }});
    const ts::computed<int> last{world, [](living& all) {
                                     int found = 0;
                                     all.each([&](const health& each) { found = each.value; });
                                     return found;
                                 }};
    const ts::snapshot saved = ts::capture(world);
    world.add(first, velocity{});
    world.remove<velocity>(first);
    REQUIRE(digits.value() == 21);
    REQUIRE(last.value() == 1);

    ts::restore(world, saved);
    CHECK(digits.value() == 12);
    CHECK(last.value() == 2);
}

TEST_CASE_METHOD(fixture, "groups follow a handle that a restore gives to another entity") {
    const ts::snapshot empty = ts::capture(world);
    const ts::entity shared = world.create(health{1});
    const ts::snapshot weak = ts::capture(world);
    ts::restore(world, empty);
    REQUIRE(world.create(health{9}, position{}) == shared);
    const ts::snapshot strong = ts::capture(world);

    const ts::entity_group low{world, below(5)};
    const ts::value_index index{world, key()};
    for (int round = 0; round < 2; ++round) {
        CHECK(low.empty());
        CHECK(listed(index.find(9)) == entities{shared});
        ts::restore(world, weak);
        CHECK(low.contains(shared));
        CHECK(index.find(9).empty());
        CHECK(listed(index.find(1)) == entities{shared});
        ts::restore(world, strong);
    }
}

TEST_CASE_METHOD(fixture, "a computed hears that a restore took the last row away") {
    create_numbered(64);
    const ts::snapshot saved = ts::capture(world);
    world.create(health{1000});
    const ts::computed total = make_total();
    REQUIRE(total.value() == 3016);

    ts::restore(world, saved);
    CHECK(total.value() == 2016);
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
