// What observers find when a link ends or moves, and the refusal of half a link.
#include "scene/fixture.hpp"

#include <tessera/computed.hpp>
#include <tessera/snapshot.hpp>

namespace ending_link_tests {

using namespace test;

/// Counts the links of a relation that end, and those of them whose ends could both be read.
template <class Relation>
struct witness {
    explicit witness(ts::world& world)
        : listening{world.on_remove<ts::link<Relation>>([this, &world](ts::entity holder) {
              const auto& ending = world.get<const ts::link<Relation>>(holder);
              ++ended;
              whole +=
                  world.has<health>(ending.source()) && world.has<health>(ending.target()) ? 1 : 0;
          })} {}

    int ended = 0;
    int whole = 0;
    ts::subscription listening;
};

template <class Relation>
void check_both_ends_are_read() {
    for (int way = 0; way < 7; ++way) {
        scene_fixture scene;
        ts::world& world = scene.world;
        const entities ends{scene.node("source"), scene.node("target")};
        ts::relate<Relation>(world, ends[0], ends[1]);
        const witness<Relation> heard{world};
        const ts::subscription meddler = world.on_destroy([&](ts::entity e) {
            if (way == 4) { ts::unrelate<Relation>(world, ends[0]); }
            if (way == 5 && !world.has<health>(e)) {
                world.destroy(ends[1]);
                ts::unrelate<Relation>(world, ends[0]);
            }
        });

        if (way == 0) { world.destroy(ends[0]); }
        if (way == 1 || way == 4) { world.destroy(ends[1]); }
        if (way == 2) { world.destroy_many(ends); }
        if (way == 3) { world.clear(); }
        if (way == 5) { world.destroy(world.create()); }
        if (way == 6) { ts::query<health>{world}.destroy_all(); }

        CAPTURE(way);
        CHECK(heard.ended == 1);
        CHECK(heard.whole == 1);
        CHECK(ts::query<const ts::link<Relation>>{world}.empty());
    }
}

TEST_CASE("the observer of a link that ends reads both ends, whichever is dying") {
    check_both_ends_are_read<ts::child_of>();
    check_both_ends_are_read<likes>();
    check_both_ends_are_read<aims_at>();
    check_both_ends_are_read<owned_by>();
}

TEST_CASE_METHOD(family_fixture, "a dying entity still finds all its ancestors") {
    std::string heard;
    const ts::subscription leaving =
        world.on_remove<health>([&](ts::entity e) { heard += tree.path(e) + ' '; });
    world.destroy(root);

    CHECK(heard == "root root/a root/b root/c root/a/leaf ");
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(family_fixture, "an observer that throws spares the whole subtree") {
    const ts::subscription leaving = world.on_destroy([&](ts::entity e) {
        if (e == leaf) { throw std::bad_alloc{}; }
    });
    CHECK_THROWS_AS(world.destroy(root), std::bad_alloc);
    world.create();

    CHECK(tree.path(leaf) == "root/a/leaf");
    CHECK(children(root) == entities{a, b, c});
}

TEST_CASE_METHOD(family_fixture, "a link to an entity that is past saving is not made") {
    const ts::entity fan = node("fan");
    ts::relate<likes>(world, fan, root);
    const ts::subscription loyal =
        world.on_remove<ts::link<likes>>([&](ts::entity) { ts::relate<likes>(world, fan, root); });
    ts::entity heir;
    const ts::subscription respawn = world.on_destroy([&](ts::entity e) {
        if (e == leaf) { heir = node("heir", a); }
    });
    world.destroy(root);

    CHECK(tree.path(heir) == "heir");
    CHECK(liking.targets(fan).empty());
    CHECK(world.size() == 2);
}

TEST_CASE_METHOD(family_fixture,
                 "an observer learns the old target of a link that gets a new one") {
    entities heard;
    const auto note = [&](ts::entity source, ts::entity before, ts::entity after) {
        heard.insert(heard.end(), {source, before, after});
    };
    const ts::subscription moves = ts::on_retarget<ts::child_of>(world, note);
    const ts::subscription sales = ts::on_retarget<owned_by>(world, note);

    SECTION("where the source holds it") {
        ts::set_parent(world, leaf, a);
        ts::set_parent(later, leaf, b);
        later.apply();
        CHECK(heard == entities{leaf, a, b});
    }
    SECTION("where it is an entity") {
        for (const ts::entity owner : {a, a, b}) { ts::relate(world, leaf, owner, owned_by{1}); }
        CHECK(heard == entities{leaf, a, b});
    }
    SECTION("each time that another observer moves it") {
        const ts::subscription rescue = world.on_remove<health>([&](ts::entity) {
            ts::detach(world, leaf);
            ts::set_parent(world, leaf, b);
            ts::set_parent(world, leaf, c);
        });
        world.destroy(a);
        CHECK(heard == entities{leaf, a, b, leaf, b, c});
    }
}

template <class Relation>
void check_exception_ends_link() {
    for (const bool by_death : {false, true}) {
        scene_fixture scene;
        ts::world& world = scene.world;
        const entities ends{scene.node("source"), scene.node("target")};
        ts::relate<Relation>(world, ends[0], ends[1]);
        const ts::subscription thrower =
            world.on_remove<ts::link<Relation>>([](ts::entity) { throw std::bad_alloc{}; });
        ts::removed<ts::link<Relation>> ended{world};
        CHECK_THROWS_AS(by_death ? world.destroy(ends[1])
                                 : ts::unrelate<Relation>(world, ends[0], ends[1]),
                        std::bad_alloc);

        CHECK(ts::query<const ts::link<Relation>>{world}.empty());
        CHECK(ended.take().size() == 1);
        CHECK(world.destroy(ends[1]));
    }
}

TEST_CASE("a link whose observer throws ends all the same") {
    check_exception_ends_link<likes>();
    check_exception_ends_link<aims_at>();
}

TEST_CASE_METHOD(family_fixture, "a capture holds what an exception had left waiting") {
    ts::relate<aims_at>(world, b, c);
    const ts::subscription thrower = world.on_add<frozen>([&](ts::entity) {
        ts::unrelate<aims_at>(world, b);
        world.destroy(a);
        throw std::bad_alloc{};
    });
    CHECK_THROWS_AS(world.add(root, frozen{}), std::bad_alloc);
    const ts::world copy = ts::copy_world(world);

    CHECK_FALSE(copy.alive(leaf));
    CHECK_FALSE(copy.has<ts::link<aims_at>>(b));
}

TEST_CASE_METHOD(family_fixture, "the observer of a link that ends may choose another target") {
    ts::relate<aims_at>(world, a, b);
    std::string heard;
    const ts::subscription made =
        world.on_add<ts::link<aims_at>>([&](ts::entity) { heard += '+'; });
    const ts::subscription ended = world.on_remove<ts::link<aims_at>>([&](ts::entity e) {
        heard += '-';
        ts::relate<aims_at>(world, e, c);
    });
    world.destroy(b);

    CHECK(ts::relation<aims_at>{world}.target(a) == c);
    CHECK(heard == "-+");
}

TEST_CASE_METHOD(family_fixture,
                 "a child that is handed to a dying grandparent lives on as a root") {
    const ts::subscription handing_up = world.on_destroy([&](ts::entity e) {
        if (e == a) { ts::set_parent(world, leaf, tree.parent(a)); }
    });
    world.destroy(root);

    CHECK(tree.path(leaf) == "leaf");
}

TEST_CASE_METHOD(family_fixture, "half a link cannot be given to an entity") {
    ts::relate<likes>(world, a, b);
    int halves = 0;
    for (const ts::component_id id : ts::components_of(world, a)) {
        if (!ts::info_of(world, id).is_link) { continue; }
        ++halves;
        const ts::component_value half[] = {{id, world.write_by_id(a, id)}};
        CHECK_REFUSED(world.create_by_id(half), "half of a link", "relate");
        CHECK_REFUSED(world.add_by_id(c, half), "half of a link");
        CHECK_REFUSED(later.add_by_id(c, half), "half of a link");
    }
    CHECK(halves == 3); // to its parent, from its children, and from it to those it likes

    const auto copied = world.get<const ts::link<ts::child_of>>(leaf);
    CHECK_REFUSED(world.add(root, copied), "half of a link");
    CHECK_REFUSED(world.create_many(2, copied), "half of a link");
    CHECK_REFUSED(later.create(copied), "half of a link");
    CHECK(world.size() == 6);
}

} // namespace ending_link_tests
