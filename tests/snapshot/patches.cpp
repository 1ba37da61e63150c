// An old save in a patched build: defaults for what it lacks, and entities that belong to the
// build.
#include "support/consistency.hpp"
#include "support/counting_resource.hpp"
#include "support/refusal.hpp"

#include <tessera/scene.hpp>
#include <tessera/schedule.hpp>
#include <tessera/snapshot.hpp>

#include <memory>
#include <random>

namespace patches {

namespace ts = tessera;

struct health {
    int points;
};
struct stamina {
    int points;
};
struct weather {
    int wind;
};
struct aim {
    ts::entity at;
};
struct scenery {};
struct likes {
    int amount;
};
struct order {
    char queue;
    ts::entity pattern;
};

} // namespace patches

template <>
struct tessera::event_traits<patches::order> {
    static constexpr bool kept = true;
};

template <>
struct tessera::component_traits<patches::aim> {
    static void references(patches::aim& value, reference_visitor visit) { visit(value.at); }
};

namespace patches {

ts::schema first_schema() {
    ts::schema types;
    types.add<health>("health").add<aim>("aim").add<likes>("likes").add_relation<likes>("likes");
    return types;
}

ts::entity add_prefab(ts::world& world, const char* name, int points) {
    return world.create(ts::name{name}, health{points}, ts::prefab{});
}

TEST_CASE("a file that predates a type gets its default, and a later one does not") {
    ts::world world;
    const ts::entity hero = world.create(health{5});
    const ts::entity rock = world.create();
    const std::vector<std::byte> old_file = ts::save(world, first_schema());

    ts::schema types = first_schema();
    types.add<stamina>("stamina").default_component<health>(stamina{100});
    types.add<weather>("weather").default_resource(weather{3});
    world.set_resource(weather{9});
    REQUIRE(ts::load(world, types, old_file));
    CHECK(world.resource<const weather>().wind == 3);
    CHECK(world.get<const stamina>(hero).points == 100);
    CHECK_FALSE(world.has<stamina>(rock));

    world.remove<stamina>(hero);
    world.remove_resource<weather>();
    REQUIRE(ts::load(world, types, ts::save(world, types)));
    CHECK_FALSE(world.has<stamina>(hero));
    CHECK(world.try_resource<const weather>() == nullptr);

    CHECK_REFUSED(ts::schema{}.default_resource(weather{}), "weather", "Add the type first");
    CHECK_REFUSED(ts::schema{}.keep<scenery>(), "scenery", "Add the type first");
}

TEST_CASE("a load keeps the build's prefabs, and saved handles lead to them") {
    const auto keeping = [] { return first_schema().keep<ts::prefab>(); };
    for (const ts::schema& old_types : {first_schema(), keeping()}) {
        ts::world old;
        const ts::entity old_soldier = add_prefab(old, "soldier", 80);
        const ts::entity old_gun = add_prefab(old, "gun", 1);
        const ts::entity dropped = add_prefab(old, "dropped", 1);
        ts::set_parent(old, old_gun, old_soldier);
        const ts::entity barracks = old.create(ts::name{"barracks"}, aim{old_soldier});
        const ts::entity smith = old.create(ts::name{"smith"}, aim{old_gun});
        const ts::entity fan = old.create(ts::name{"fan"}, aim{dropped});
        ts::relate(old, smith, old_soldier, likes{2});
        ts::relate(old, old_gun, old_soldier, likes{1});
        ts::relate(old, fan, dropped, likes{1});
        old.set_resource(aim{barracks});
        const std::vector<std::byte> file = ts::save(old, old_types);

        // The patch makes its prefabs in another order, and one of them in the barracks' slot.
        test::counting_resource memory;
        ts::world world{&memory};
        const ts::entity tank = add_prefab(world, "tank", 500);
        const ts::entity helmet = add_prefab(world, "helmet", 1);
        const ts::entity gun = add_prefab(world, "gun", 2);
        const ts::entity soldier = add_prefab(world, "soldier", 120);
        ts::set_parent(world, helmet, soldier);
        ts::set_parent(world, gun, soldier);
        ts::relate(world, gun, soldier, likes{7});
        world.add(tank, aim{world.create()});
        const ts::schema types = keeping();
        const std::uint64_t before = ts::checksum(world, types);
        for (std::size_t allowed = 0;; allowed += 7) {
            memory.failure.blow_after(allowed);
            try {
                const bool loaded = static_cast<bool>(ts::load(world, types, file));
                memory.failure.disarm();
                REQUIRE(loaded);
                break;
            } catch (const std::bad_alloc&) { REQUIRE(ts::checksum(world, types) == before); }
        }

        const ts::hierarchy tree{world};
        const ts::relation<likes> liking{world};
        CHECK(ts::detail::consistency_check{ts::detail::state_of(world)}.fault().empty());
        CHECK(world.size() == 4 + 3 + 2);
        CHECK(world.get<const health>(soldier).points == 120);
        CHECK_FALSE(world.get<const aim>(tank).at);
        CHECK(*tree.children(soldier).begin() == helmet);
        CHECK(tree.find("smith") == smith);
        CHECK(world.resource<const aim>().at == tree.find("barracks"));
        CHECK(world.get<const aim>(tree.find("barracks")).at == soldier);
        CHECK(world.get<const aim>(smith).at == gun);
        CHECK_FALSE(world.alive(world.get<const aim>(fan).at));
        CHECK(liking.try_get(smith, soldier)->amount == 2);
        CHECK(liking.try_get(gun, soldier)->amount == 7);
        CHECK(
            ts::load(old, first_schema(), ts::save(world, types))); // its slots and links are sound
    }
}

TEST_CASE("a tag and a resource can belong to the build, also if the file predates the tag") {
    ts::world world;
    const ts::entity room = world.create(ts::name{"room"}, health{1});
    const ts::entity coin = world.create(health{2});
    ts::set_parent(world, coin, room);
    const std::vector<std::byte> old_file = ts::save(world, first_schema());

    ts::schema types = first_schema();
    types.add<scenery>("scenery").keep<scenery>().add<weather>("weather").keep<weather>();
    world.add(room, scenery{}, health{10});
    world.set_resource(weather{1});
    const std::vector<std::byte> new_file = ts::save(world, types);
    world.set_resource(weather{4});
    for (const std::vector<std::byte>& file : {old_file, new_file}) {
        REQUIRE(ts::load(world, types, file));
        CHECK(world.size() == 2);
        CHECK(world.get<const health>(room).points == 10);
        CHECK(ts::hierarchy{world}.parent(coin) == room);
        CHECK(world.resource<const weather>().wind == 4);
    }

    world.get<health>(room).points = 11;
    CHECK(ts::save(world, types) == new_file);

    ts::world without_room;
    REQUIRE(ts::load(without_room, types, new_file));
    CHECK(without_room.size() == 1);
    CHECK(without_room.alive(coin));

    world.add(room, std::make_unique<int>());
    CHECK_REFUSED(ts::load(world, types, new_file), "unique_ptr", "cannot be copied");
}

TEST_CASE("a waiting event finds its prefab in a patched build") {
    const ts::schema types = first_schema().keep<ts::prefab>();
    ts::world released;
    ts::commands later{released};
    later.send(order{1, add_prefab(released, "soldier", 80)});
    later.apply();

    ts::world patched;
    add_prefab(patched, "tank", 500);
    const ts::entity soldier = add_prefab(patched, "soldier", 95);
    ts::entity ordered;
    ts::schedule frame{patched};
    frame.add("train", [&](ts::event_reader<order>& orders) {
        for (const order& each : orders) { ordered = each.pattern; }
    });
    REQUIRE(ts::load(patched, types, ts::save(released, types)));
    frame.run();
    CHECK(ordered == soldier);
}

TEST_CASE("in the build that saved it, a random world with kept entities loads exactly") {
    ts::schema types = first_schema();
    types.add<scenery>("scenery").keep<scenery>();
    for (unsigned seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        ts::world world;
        std::vector<ts::entity> all(20);
        for (ts::entity& each : all) {
            each = random() % 2 == 0 ? world.create(health{1}) : world.create();
            if (random() % 3 == 0) { world.add(each, scenery{}); }
        }
        for (const ts::entity each : all) {
            const ts::entity other = all[random() % all.size()];
            if (other < each) { ts::set_parent(world, each, other); }
            ts::relate(world, each, all[random() % all.size()], likes{1});
            if (!world.has<scenery>(each)) { world.add(each, aim{all[random() % all.size()]}); }
        }
        world.destroy(all[10 + random() % 10]);
        const std::uint64_t saved = ts::checksum(world, types);
        const std::vector<std::byte> file = ts::save(world, types);
        world.create(health{2});
        REQUIRE(ts::load(world, types, file));
        REQUIRE(ts::checksum(world, types) == saved);
    }
}

} // namespace patches
