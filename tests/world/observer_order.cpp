// The order in which observers are called, and what they hear after an exception.
#include "support/world_fixture.hpp"

namespace observer_order_tests {

namespace ts = tessera;
using namespace test;

struct fixture : world_fixture {
    [[nodiscard]] auto say(char sign) {
        return [this, sign](ts::entity) { heard += sign; };
    }

    std::string heard;
    std::vector<ts::subscription> kept;
};

TEST_CASE_METHOD(fixture, "observers of one change are called in the order they subscribed") {
    kept.push_back(world.on_add<burning>([](ts::entity) {}));
    kept.push_back(world.on_remove<health>(say('1')));
    kept.push_back(world.on_remove<burning>(say('2')));
    kept.push_back(world.on_remove<health>(say('3')));
    kept.push_back(world.on_destroy(say('0')));
    kept.push_back(world.on_add<health>(say('a')));
    kept.push_back(world.on_add<burning>(say('b')));
    kept.push_back(world.on_create(say('c')));
    world.destroy(world.create(burning{}, health{}));

    CHECK(heard == "abc0123");
}

TEST_CASE_METHOD(fixture, "removals that were put off go in the order they were asked for") {
    kept.push_back(world.on_remove<health>(say('h')));
    kept.push_back(world.on_remove<burning>(say('b')));
    kept.push_back(world.on_remove<velocity>(say('v')));
    kept.push_back(world.on_add<frozen>([&](ts::entity e) {
        world.remove<health>(e);
        world.remove<velocity>(e);
        world.remove<burning>(e);
    }));
    world.create(burning{}, health{}, velocity{}, frozen{});

    CHECK(heard == "hvb");
}

TEST_CASE_METHOD(fixture, "an observer hears nothing from before it subscribed") {
    kept.push_back(world.on_add<health>([](ts::entity) {}));
    const ts::subscription setup = world.on_add<frozen>([&](ts::entity) {
        world.create(health{1});
        kept.push_back(world.on_add<health>(
            [&](ts::entity e) { heard += std::to_string(world.get<health>(e).value); }));
        world.create(health{2});
    });
    world.create(frozen{});

    CHECK(heard == "2");
}

TEST_CASE_METHOD(fixture, "one observer's exception hides an addition from no other") {
    kept.push_back(world.on_add<health>([](ts::entity) { throw std::length_error{"first"}; }));
    kept.push_back(world.on_add<health>([](ts::entity) { throw std::bad_alloc{}; }));
    kept.push_back(world.on_add<health>(say('h')));
    kept.push_back(world.on_create(say('c')));

    CHECK_THROWS_AS(world.create(health{}), std::length_error);
    CHECK(heard == "hc");
}

TEST_CASE("a removal that was put off outlasts a failure to allocate") {
    bool reached = true;
    for (std::size_t step = 0; reached; ++step) {
        fixture scene;
        const ts::entity e = scene.world.create(health{});
        scene.kept.push_back(scene.world.on_remove<health>([](ts::entity) {}));
        const ts::subscription remover = scene.world.on_add<selected>([&](ts::entity) {
            scene.world.remove<health>(e);
            scene.memory.failure.blow_after(step);
        });
        try {
            scene.world.add(e, selected{});
        } catch (const std::bad_alloc&) { scene.world.create(); }
        reached = scene.memory.failure.disarm();

        CHECK_FALSE(scene.world.has<health>(e));
    }
}

} // namespace observer_order_tests
