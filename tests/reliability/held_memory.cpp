// Nothing that a correct program still holds goes away under it.
#include "support/world_fixture.hpp"

#include <tessera/tessera.hpp>

#include <array>

namespace held_memory_tests {

namespace ts = tessera;
using namespace test;

struct squad {
    std::array<ts::entity, 6> members{};
};

TEST_CASE_METHOD(world_fixture, "a sparse column outlasts the watchers of other things") {
    const ts::entity e = world.create(health{}, selected{}, burning{7});
    world.remove<selected>(e);
    const ts::runtime_view view{world};
    const ts::chunk_view rows = *view.query({}).chunks().begin();
    const auto absent = view.read(rows, world.id_of<selected>());
    const auto present = view.read(rows, world.id_of<burning>());

    static_cast<void>(ts::watch{world});
    ts::snapshot_ring{world, 1}.capture(0);
    CHECK(absent[0] == nullptr);
    CHECK(static_cast<const void*>(present[0]) == world.try_get<const burning>(e));
}

TEST_CASE_METHOD(world_fixture,
                 "the values given to create_from may live in the chunk that grows") {
    const auto copy_all = [&]<class T>(const T& value, auto... more) {
        entities made(4);
        world.create_many(made, value, more...);
        entities copies(4);
        world.create_from(copies, std::span{&world.get<const T>(made[0]), 4},
                          std::vector(4, more)...);
        return world.get<const T>(copies[3]);
    };
    CHECK(copy_all(exact{7}).value == 7);
    CHECK(copy_all(std::string(40, 'a')) == std::string(40, 'a'));
    CHECK(copy_all(health{9}, burning{}).value == 9);
}

TEST_CASE_METHOD(world_fixture, "the handles that a bulk creation fills may live there too") {
    const ts::entity leader = world.create(squad{});
    const std::span<ts::entity> out = world.get<squad>(leader).members;

    SECTION("create_many") { world.create_many(out, squad{}); }
    SECTION("create_from") { world.create_from(out, std::array<squad, 6>{}); }
    SECTION("create_with") {
        world.create_with(out, [](std::size_t) { return squad{}; });
    }
    SECTION("instantiate_many") { ts::instantiate_many(world, leader, out); }
    for (const ts::entity e : world.get<squad>(leader).members) { CHECK(world.has<squad>(e)); }
}

struct spawner {
    int next = 0;
    spawner operator()(std::size_t /*index*/) { return {++next}; }
};

TEST_CASE_METHOD(world_fixture, "the generator of create_with may live in the chunk that grows") {
    const ts::entity nest = world.create(spawner{});
    world.create_with(20, world.get<spawner>(nest));

    CHECK(world.get<spawner>(nest).next == 20);
}

TEST_CASE_METHOD(world_fixture, "a snapshot may be kept in the world that it replaces") {
    const ts::entity e = world.create(health{1});
    world.set_resource(ts::capture(world));
    world.get<health>(e).value = 2;
    ts::restore(world, world.resource<const ts::snapshot>());

    CHECK(world.get<health>(e).value == 1);
    CHECK(world.try_resource<ts::snapshot>() == nullptr);
}

struct quick_load : world_fixture {
    quick_load() {
        types.add<health>("health");
        ts::world earlier;
        earlier.create_many(saved, health{42});
        file = ts::save(earlier, types);
    }
    void record_load(ts::commands& later) {
        later.call([this](ts::world& whole) { REQUIRE(ts::load(whole, types, file)); });
    }
    [[nodiscard]] std::size_t untouched() {
        return ts::query<ts::with<health>, ts::without<frozen>>{world}.count();
    }

    ts::schema types;
    entities saved = entities(5);
    std::vector<std::byte> file;
};

TEST_CASE_METHOD(quick_load, "commands recorded before a load do not reach the loaded entities") {
    const entities old = create_numbered(4);
    ts::commands later{world};
    const ts::entity spark = later.create(health{});
    record_load(later);
    for (const ts::entity e : old) { later.add(e, frozen{}); }
    ts::set_parent(later, old[0], old[1]);
    later.destroy(spark);
    const ts::entity newcomer = later.create();
    later.call([&](ts::world&) { later.add(saved[0], burning{}); });

    CHECK(later.apply() == 6);
    CHECK(untouched() == 5);
    CHECK(world.has<burning>(saved[0]));
    CHECK_FALSE(world.alive(later.resolve(spark)));
    CHECK(world.alive(later.resolve(newcomer)));
}

TEST_CASE_METHOD(quick_load, "nor do those of another system") {
    create_numbered(4);
    ts::schedule frame{world};
    frame.add("menu", [&, first = true](ts::commands& later) mutable {
        if (std::exchange(first, false)) { record_load(later); }
    });
    frame.add("freeze", [](ts::entity self, const health&, ts::commands& later) {
        later.add(self, frozen{});
    });

    frame.run();
    CHECK(untouched() == 5);
    frame.run();
    CHECK(untouched() == 0);
}

} // namespace held_memory_tests
