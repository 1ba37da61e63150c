// Time travel as the schedule, computeds and mirrors see it, and from other threads.
#include "snapshot/worlds.hpp"
#include "support/mirrored.hpp"

#include <tessera/computed.hpp>
#include <tessera/mirror.hpp>
#include <tessera/schedule.hpp>

#include <catch2/generators/catch_generators.hpp>

#include <thread>

namespace test::snapshots::consumers {

TEST_CASE_METHOD(world_fixture, "a replay gives the same bytes on any number of threads") {
    const ts::schema types = full_schema();
    create_numbered(several_chunks);
    ts::schedule frame{world};
    frame.add("stir", [](health& each) { each.value = (each.value * 31 + 7) % 1009; });
    frame.add("breed", [](ts::entity self, const health& each, ts::commands& later) {
        if (each.value % 50 == 0) { later.create(health{each.value + 1}, burning{each.value}); }
        if (each.value % 50 == 1) { later.destroy(self); }
        if (each.value % 50 == 2) { later.add(self, frozen{}); }
    });
    frame.run();
    ts::snapshot_ring history{world, 1};
    history.capture(0);
    for (int i = 0; i < 5; ++i) { frame.run(); }
    const std::vector<std::byte> expected = ts::save(world, types);

    for (const std::size_t threads : {2U, 4U}) {
        ts::thread_pool pool{threads};
        REQUIRE(history.restore(0));
        REQUIRE((ts::save(world, types) != expected));
        for (int i = 0; i < 5; ++i) { frame.run(pool); }
        CHECK((ts::save(world, types) == expected));
    }
}

TEST_CASE_METHOD(world_fixture, "computeds, groups and mirrors follow each way of going back") {
    const ts::schema types = full_schema().add<ts::render_id>("render_id");
    const entities made{world.create(health{1}, ts::render_id{}),
                        world.create(health{2}, ts::render_id{})};
    ts::computed total{world, [](ts::query<const health>& all) {
                           int sum = 0;
                           all.each([&](const health& each) { sum += each.value; });
                           return sum;
                       }};
    const ts::entity_group weak{world, [](const health& each) { return each.value < 3; }};
    ts::host_device device;
    ts::mirror<ts::host_device, const health> mirror{world, device};
    mirror.bind<health>({.name = "healths", .stride = 4});
    const auto drawn = [&] {
        mirror.sync();
        const auto& batch = mirror.batches()[0];
        std::vector<int> values(batch.size());
        for (std::uint32_t i = 0; i < batch.size(); ++i) {
            values[i] = shader_reads<int>(batch, mirror.properties()[0], i);
        }
        return values;
    };
    ts::snapshot_ring history{world, 1};
    history.capture(0);
    const ts::snapshot saved = ts::capture(world);
    const std::vector<std::byte> file = ts::save(world, types);

    world.destroy(made[0]);
    world.get<health>(made[1]).value = 20;
    CHECK(total.value() == 20);
    CHECK(weak.size() == 0);
    CHECK(drawn() == std::vector{20});

    switch (GENERATE(0, 1, 2)) {
    case 0: REQUIRE(history.restore(0)); break;
    case 1: ts::restore(world, saved); break;
    default: REQUIRE(ts::load(world, types, file));
    }
    CHECK(total.value() == 3);
    CHECK(std::ranges::equal(weak.entities(), made));
    CHECK(drawn() == std::vector{1, 2});
}

TEST_CASE("other threads can restore one snapshot, and load a level that is then moved in") {
    const ts::schema types = full_schema();
    ts::world world;
    const ts::entity first = world.create(health{1}, burning{2});
    const ts::snapshot saved = ts::capture(world);
    const std::vector<std::byte> file = ts::save(world, types);

    ts::world copy;
    ts::world level;
    ts::file_result result;
    std::thread loader{[&] {
        ts::restore(copy, ts::snapshot{saved});
        result = ts::load(level, types, file);
    }};
    ts::restore(world, ts::snapshot{saved});
    const std::uint64_t checksum = ts::checksum(world, types);
    loader.join();

    REQUIRE(result);
    CHECK(ts::checksum(copy, types) == checksum);
    const ts::entity second = ts::transfer(level, world)[first];
    CHECK(second != first);
    CHECK(world.get<burning>(second).value == 2);
}

} // namespace test::snapshots::consumers
