// Buffers that fail, memory that runs out, and misuse.
#include "fixture.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <functional>
#include <optional>

namespace mirror_tests {

TEST_CASE("whichever call to a buffer fails, its batch is withheld and the next sync mends it") {
    const bool writes = GENERATE(true, false);
    const bool grows = GENERATE(true, false);
    for (std::size_t step = 0;; ++step) {
        scene s;
        s.spawn_many(20, 2);
        s.sync();
        s.spawn_many(grows ? 40 : 0, 2);
        s.world.destroy(s.all[0]);
        ++s.world.get<position>(s.all[3]).x;

        test::fuse& fault = writes ? s.device.writes : s.device.allocations;
        fault.blow_after(step);
        const ts::sync_report report = s.mirror.sync();
        if (!fault.disarm()) {
            CHECK((step != 0) == (writes || grows));
            break;
        }
        CHECK(report.failed_batches == 1);
        CHECK(s.mirror.batches().size() == 1);
        CHECK(s.wrong_values() == 0);
        CHECK(s.sync().allocations == 4);
        CHECK(s.sync().reactive_bytes == 0);
    }
}

TEST_CASE("a lost buffer is filled again by the next sync") {
    scene s;
    s.spawn_many(100, 2);
    s.sync();
    for (const std::string_view name : {"positions", "healths", "velocities", "pointers"}) {
        const auto& batch = s.mirror.batches()[1];
        (name == "pointers" ? *batch.pointers() : batch.buffer(name)).lose();
        CHECK(s.sync().static_bytes == 50 * 4);
    }

    const flaky_device::buffer& idle = s.mirror.batches()[0].buffer("healths");
    s.world.clear();
    s.sync();
    idle.lose();
    CHECK(s.sync().allocations == 0);
    s.spawn();
    CHECK(s.sync().allocations == 4);
}

TEST_CASE("a mapping that is too small fails until it is replaced") {
    std::vector<std::byte> cramped(256);
    std::vector<std::byte> roomy(4096);
    ts::world world;
    ts::host_device device{cramped};
    ts::mirror<ts::host_device, const position> mirror{world, device};
    mirror.bind<position>({"positions", 8});
    world.create(render_id{}, position{3, 4});

    CHECK(mirror.sync().failed_batches == 1);
    CHECK(mirror.sync().failed_batches == 1);
    device.remap(roomy);
    CHECK(mirror.sync().failed_batches == 0);
    const std::size_t offset = mirror.batches()[0].buffer("positions").offset();
    CHECK(test::element_of<position>(std::span{roomy}.subspan(offset), 0) == position{3, 4});
}

TEST_CASE("whichever allocation of a bind or a sync throws, the next sync is right") {
    for (std::size_t step = 0;; ++step) {
        scene s;
        s.spawn_many(5, 2);
        s.sync();
        s.spawn_many(20, 3);
        s.world.add(s.all[0], test::exact{});

        s.memory.failure.blow_after(step);
        bool threw = false;
        try {
            s.mirror.sync();
            s.mirror.bind<position>({"heights", 4, update_mode::static_data}, &position::y);
        } catch (const std::bad_alloc&) { threw = true; }
        REQUIRE(threw == s.memory.failure.disarm());
        CHECK(s.mirror.properties().size() == (threw ? 3 : 4));
        CHECK(s.wrong_values() == 0);
        s.sync();
        if (!threw) {
            CHECK(step > 10);
            break;
        }
    }
}

TEST_CASE("a property that a shader could not read is refused") {
    scene s;
    CHECK_REFUSED(s.mirror.bind<position>({"wide", 16}), "\"wide\"", "stride of 16",
                  "position, has 8");
    CHECK_REFUSED(s.mirror.bind<position>({"unsaid"}), "stride of 0");
    CHECK_REFUSED(s.mirror.bind<position>({"odd", 1}, [](position) { return 'x'; }),
                  "multiple of 4");
    for (const char* name : {"", "2d", "two words", "pointers", "positions"}) {
        CHECK_REFUSED(s.mirror.bind<position>({name, 8}), "cannot be named");
    }
    CHECK(s.mirror.properties().size() == 3);

    s.spawn();
    s.sync();
    CHECK_REFUSED(s.mirror.batches()[0].buffer("colours"), "no property \"colours\"");
    CHECK_REFUSED(s.mirror.batches()[0].entity_of(1), "instance 1");
}

TEST_CASE("a projection can change neither the world's structure nor its mirror") {
    scene s;
    std::function<void()> mischief;
    s.mirror.bind<health>({"meddling", 4, update_mode::each_update}, [&](health h) {
        if (mischief) { mischief(); }
        return h;
    });
    s.spawn();

    mischief = [&] { s.world.create(); };
    CHECK_REFUSED(s.mirror.sync(), "created");
    CHECK(s.mirror.batches().empty());
    mischief = [&] { s.mirror.sync(); };
    CHECK_REFUSED(s.mirror.sync(), "middle of its sync");
    mischief = [&] { s.mirror.shrink_to_fit(); };
    CHECK_REFUSED(s.mirror.sync(), "middle of its sync");
    mischief = nullptr;
    s.sync();
}

TEST_CASE("a mirror follows a moved world, and outlives a destroyed one") {
    test::counting_resource memory;
    ts::host_device device;
    ts::world first{&memory};
    ts::mirror<ts::host_device, const position> mirror{first, device};
    mirror.bind<position>({"positions", 8});

    std::optional<ts::world> second{std::move(first)};
    const ts::entity e = second->create(render_id{}, position{1, 2});
    mirror.sync();
    second.reset();

    CHECK(mirror.batches()[0].entity_of(0) == e);
    CHECK_REFUSED(mirror.sync(), "a mirror", "world was destroyed");
}

TEST_CASE("a sync passes over emptied batches, and finds one lost when it fills again") {
    scene s;
    const ts::entity label = s.spawn(0);
    s.sync();
    const flaky_device::buffer& first = s.mirror.batches()[0].buffer("positions");
    for (std::uint32_t id = 1; id <= 50; ++id) {
        s.world.add(label, render_id{id});
        s.sync();
    }
    s.device.loss_checks = 0;
    s.sync();
    CHECK(s.device.loss_checks == 4); // three properties and the pointers

    first.lose();
    s.spawn(0);
    s.sync();
    CHECK_FALSE(first.gone);
}

} // namespace mirror_tests
