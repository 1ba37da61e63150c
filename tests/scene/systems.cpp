// Scenes as parameters of systems and computeds.
#include "scene/fixture.hpp"

#include <tessera/computed.hpp>
#include <tessera/schedule.hpp>

namespace test::system_tests {

template <class Depth>
void number_depths(ts::tree_query<Depth>& nodes) {
    nodes.each_changed([](const Depth* parent, Depth& own) {
        own.value = parent != nullptr ? parent->value + 1 : 0;
    });
}

TEST_CASE_METHOD(scene_fixture, "systems on two threads walk a tree that their commands grow") {
    ts::entity tip = world.create(exact{}, burning{}, frozen{});
    const ts::entity root = tip;
    std::size_t below = 0;
    ts::schedule frame{world};
    frame.add("table", number_depths<exact>);
    frame.add("sparse", number_depths<burning>);
    frame.add("count", [&](ts::hierarchy& links) { below = list(links.descendants(root)).size(); });
    frame.add("grow", [&](ts::query<ts::with<frozen>>& tips, ts::commands& changes) {
        tips.each([&](ts::entity e) {
            tip = e;
            ts::set_parent(changes, changes.create(exact{}, burning{}, frozen{}), e);
            changes.remove<frozen>(e);
        });
    });

    ts::thread_pool pool{2};
    for (int i = 0; i <= 50; ++i) { frame.run(pool); }
    CHECK(below == 50);
    CHECK(world.get<exact>(tip).value == 50);
    CHECK(world.get<burning>(tip).value == 50);
}

TEST_CASE_METHOD(family_fixture, "a computed follows every change to the hierarchy") {
    ts::computed below{world, [&](ts::hierarchy& links) { return list(links.descendants(root)); }};
    CHECK(below.value() == entities{a, leaf, b, c});
    CHECK(!below.dirty());
    ts::set_parent(world, c, root, a);
    CHECK(below.value() == entities{c, a, leaf, b});
    const ts::entity first_child = node("d", b);
    CHECK(below.value() == entities{c, a, leaf, b, first_child});
    ts::detach(world, first_child);
    CHECK(below.value() == entities{c, a, leaf, b});
    world.destroy(leaf);
    CHECK(below.value() == entities{c, a, b});
    const ts::entity copy = ts::clone(world, b);
    CHECK(below.value() == entities{c, a, b, copy});
}

TEST_CASE_METHOD(family_fixture, "a computed follows every change to a relation") {
    ts::computed fondness{world, [&](ts::relation<likes>& links) {
                              int sum = 0;
                              for (const ts::entity each : links.sources(c)) {
                                  sum += links.try_get(each, c)->amount;
                              }
                              return sum;
                          }};
    CHECK(fondness.value() == 0);
    ts::relate(world, a, c, likes{1});
    CHECK(fondness.value() == 1);
    world.get<likes>(liking.holder(a, c)).amount = 2;
    CHECK(fondness.value() == 2);
    world.destroy(a);
    CHECK(fondness.value() == 0);
}

} // namespace test::system_tests
