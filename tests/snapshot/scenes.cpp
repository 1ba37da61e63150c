// Snapshots and transfers together with the other layers.
#include "snapshot/worlds.hpp"

#include <tessera/core.hpp>
#include <tessera/scene.hpp>

#include <catch2/generators/catch_generators.hpp>

namespace test::snapshots::scenes {

struct turret {
    ts::entity aim;
};
struct owes {
    int amount = 0;
};

} // namespace test::snapshots::scenes

template <>
struct tessera::component_traits<test::snapshots::scenes::turret> {
    static void references(test::snapshots::scenes::turret& value, reference_visitor visit) {
        visit(value.aim);
    }
};

namespace test::snapshots::scenes {

entities children_of(const ts::world& world, ts::entity parent) {
    entities found;
    for (const ts::entity child : ts::hierarchy{world}.children(parent)) { found.push_back(child); }
    return found;
}

TEST_CASE_METHOD(world_fixture, "a restored or loaded world has its tree and relations, in force") {
    const entities made = create_numbered(4);
    ts::set_parent(world, made[2], made[0]);
    ts::set_parent(world, made[1], made[0]);
    ts::relate(world, made[3], made[1], owes{5});
    const ts::schema types = full_schema().add<owes>("owes").add_relation<owes>("owes");

    ts::world other{&memory};
    if (GENERATE(true, false)) {
        ts::restore(other, ts::capture(world));
    } else {
        REQUIRE(ts::load(other, types, ts::save(world, types)));
    }
    CHECK(children_of(other, made[0]) == entities{made[2], made[1]});
    CHECK(other.get<const owes>(ts::relation<owes>{other}.holder(made[3], made[1])).amount == 5);
    world.destroy(made[0]);
    other.destroy(made[0]);
    CHECK(in_order(other) == entities{made[3]});
    CHECK(ts::diff(world, other, types).message == "");
}

TEST_CASE_METHOD(world_fixture, "queries stay right across a restore") {
    ts::query<const health> all{world};
    ts::query<const health, ts::added<health>> fresh{world};
    ts::query<const health, ts::changed<health>> touched{world};
    const auto visited = [](auto& query) {
        entities found;
        query.each([&](ts::entity e, const health&) { found.push_back(e); });
        return found;
    };
    const entities made = create_numbered(2);
    ts::snapshot_ring history{world, 1};
    history.capture(0);
    world.destroy(made[0]);
    world.add(made[1], frozen{});
    CHECK(visited(all) == entities{made[1]});
    CHECK(visited(fresh) == entities{made[1]});
    CHECK(visited(touched) == entities{made[1]});

    REQUIRE(history.restore(0));
    CHECK(visited(all) == made);
    CHECK(visited(fresh) == entities{made[0]});
    CHECK(visited(touched) == made);
}

TEST_CASE_METHOD(world_fixture, "a ring sees writes by queries and changes to whole chunks") {
    const ts::schema types = full_schema();
    create_numbered(several_chunks);
    world.create_many(10, health{}, frozen{});
    ts::snapshot_ring history{world, 4};
    ts::query<health> all{world};
    std::vector<std::uint64_t> checksums;
    const auto keep = [&] {
        history.capture(checksums.size());
        checksums.push_back(ts::checksum(world, types));
    };
    keep();
    all.add_all(frozen{});
    keep();
    all.each([](health& each) { each.value += 1; });
    keep();
    all.remove_all<frozen>();
    keep();
    for (const std::size_t frame : {1U, 3U, 0U, 2U}) {
        REQUIRE(history.restore(frame));
        CHECK(ts::checksum(world, types) == checksums[frame]);
    }
}

TEST_CASE_METHOD(world_fixture, "a transfer moves a level, and remaps the handles in it") {
    create_numbered(3);
    ts::world level = reversed_world(&memory);
    const ts::entity root = level.create(move_only{1}, counted{2}, fragile{3});
    const ts::entity gun = level.create(turret{root}, burning{4});
    ts::set_parent(level, gun, root);
    level.enable<burning>(gun, false);
    level.enable(root, false);
    std::string heard;
    const ts::subscription observers[] = {
        level.on_remove<counted>(
            [&](ts::entity e) { heard += std::to_string(level.get<counted>(e).value); }),
        world.on_add<turret>([&](ts::entity e) {
            heard += world.has<move_only>(world.get<turret>(e).aim) ? " remapped" : " stale";
        })};

    const ts::handle_map moved = ts::transfer(level, world);
    CHECK(heard == "2 remapped");
    CHECK(level.size() == 0);
    CHECK(moved.size() == 2);
    CHECK(*world.get<move_only>(moved[root]).value == 1);
    CHECK(world.get<fragile>(moved[root]).value == 3);
    CHECK(children_of(world, moved[root]) == entities{moved[gun]});
    CHECK_FALSE(world.enabled(moved[root]));
    CHECK_FALSE(world.enabled<burning>(moved[gun]));
    CHECK_REFUSED(ts::transfer(world, world), "both source and target");
}

TEST_CASE_METHOD(world_fixture, "a transfer of some takes their subtrees, and cuts other ties") {
    const entities made = create_numbered(4);
    ts::set_parent(world, made[1], made[0]);
    ts::set_parent(world, made[2], made[1]);
    ts::relate(world, made[2], made[1], owes{1});
    ts::relate(world, made[2], made[3], owes{2});
    world.add(made[2], turret{made[0]});
    ts::world other{&memory};
    other.create();

    const ts::handle_map moved = ts::transfer(world, other, entities{made[1], made[1], {}});
    CHECK(world.size() == 2);
    CHECK(children_of(world, made[0]).empty());
    CHECK_FALSE(moved[made[0]]);
    CHECK(children_of(other, moved[made[1]]) == entities{moved[made[2]]});
    CHECK(ts::relation<owes>{other}.target(moved[made[2]]) == moved[made[1]]);
    CHECK_FALSE(other.get<turret>(moved[made[2]]).aim);
    CHECK(fault_in(other) == "");
}

TEST_CASE_METHOD(world_fixture, "a link's own entity is transferred only with both its ends") {
    const entities made = create_numbered(2);
    ts::relate(world, made[0], made[1], owes{1});
    const ts::entity holder = ts::relation<owes>{world}.holder(made[0], made[1]);
    ts::world other{&memory};

    CHECK(ts::transfer(world, other, entities{holder}).size() == 0);
    CHECK(ts::relation<owes>{world}.target(made[0]) == made[1]);
    CHECK(ts::transfer(world, other, entities{holder, made[0], made[1]}).size() == 3);
    CHECK(world.size() == 0);
}

TEST_CASE_METHOD(world_fixture, "a transfer cuts the ties that observers make as it cuts others") {
    const entities made = create_numbered(3);
    ts::relate(world, made[0], made[1], owes{1});
    ts::world other{&memory};

    SECTION("and takes the children that they attach") {
        ts::entity child;
        const ts::subscription once = world.on_remove<ts::link<owes>>([&](ts::entity) {
            if (child) { return; }
            child = world.create(health{9});
            ts::set_parent(world, child, made[0]);
            ts::relate(world, made[0], made[2], owes{2});
        });
        const ts::handle_map moved = ts::transfer(world, other, entities{made[0]});
        CHECK(world.size() == 2);
        CHECK(ts::relation<owes>{other}.targets(moved[made[0]]).empty());
        CHECK(children_of(other, moved[made[0]]) == entities{moved[child]});
        other.destroy(moved[made[0]]);
        CHECK(other.size() == 0);
    }
    SECTION("and is refused if they never stop") {
        const ts::subscription always = world.on_remove<ts::link<owes>>(
            [&](ts::entity) { ts::relate(world, made[0], made[2], owes{2}); });
        CHECK_REFUSED(ts::transfer(world, other, entities{made[0]}), "observer", "100 times");
        CHECK(world.alive(made[0]));
        CHECK(other.size() == 0);
    }
}

TEST_CASE_METHOD(world_fixture, "a transfer that throws leaves the entities where they were") {
    fuse& failure = GENERATE(true, false) ? memory.failure : constructor_failure;
    world.create(counted{1}, sparse_counted{2});
    world.enable<fragile>(world.create(counted{3}, fragile{4}), false);
    ts::world other{&memory};
    check_every_failure(failure, world, [&] {
        REQUIRE(other.size() == 0);
        ts::transfer(world, other);
    });
    CHECK(other.size() == 2);
    CHECK(fault_in(other) == "");
}

} // namespace test::snapshots::scenes
