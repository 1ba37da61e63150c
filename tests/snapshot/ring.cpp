#include "snapshot/worlds.hpp"

#include <tessera/world/detail/image/pages.hpp>

#include <catch2/generators/catch_generators.hpp>

#include <map>

namespace test::snapshots::ring {

TEST_CASE_METHOD(world_fixture,
                 "a ring holds its newest frames, and a capture replaces later ones") {
    ts::snapshot_ring history{world, 3};
    const ts::entity e = world.create(health{});
    for (int frame = 1; frame <= 5; ++frame) {
        world.get<health>(e).value = frame;
        history.capture(static_cast<std::uint64_t>(frame));
    }
    CHECK(history.size() == 3);
    CHECK_FALSE(history.restore(2));
    CHECK(world.get<const health>(e).value == 5);
    for (const int frame : {3, 5, 4}) {
        REQUIRE(history.restore(static_cast<std::uint64_t>(frame)));
        CHECK(world.get<const health>(e).value == frame);
    }
    history.capture(4);
    CHECK(history.contains(3));
    CHECK_FALSE(history.contains(5));
    history.clear();
    CHECK(history.size() == 0);
}

TEST_CASE_METHOD(world_fixture, "every frame of a ring comes back, whatever happened in between") {
    const unsigned seed = GENERATE(1U, 2U, 3U);
    std::mt19937 random{seed};
    world.destroy_many(create_numbered(600));
    create_numbered(seed == 1 ? 300 : 40);
    ts::snapshot_ring history{world, 4};
    ts::snapshot_ring other{world, 1};
    other.capture(0);
    const ts::snapshot start = ts::capture(world);
    std::map<std::uint64_t, ts::world> expected;
    const ts::schema types = full_schema();

    for (std::uint64_t frame = 10; frame < 70; ++frame) {
        play(world, static_cast<unsigned>(random()), static_cast<int>(random() % 12));
        const std::uint64_t back = frame - 1 - random() % 4;
        switch (random() % 12) {
        case 0: ts::restore(world, start); break;
        case 1: REQUIRE(other.restore(0)); break;
        case 2: world.shrink_to_fit(); break;
        case 3: world.destroy_many(create_numbered(random() % 400)); break;
        case 4: break;
        default:
            if (history.restore(back)) {
                REQUIRE(ts::diff(world, expected.at(back), types).message == "");
                REQUIRE(fault_in(world) == "");
            }
        }
        history.capture(frame);
        expected.emplace(frame, ts::copy_world(world));
    }
}

TEST_CASE_METHOD(world_fixture, "frames that differ by a slot used and freed are told apart") {
    world.destroy_many(create_numbered(1000));
    ts::snapshot_ring history{world, 2};
    history.capture(0);
    const ts::entity passing = world.create();
    world.destroy(passing);
    history.capture(1);

    REQUIRE(history.restore(0));
    CHECK(world.create() == passing);
    REQUIRE(history.restore(1));
    CHECK(world.create() == ts::entity{passing.index(), passing.generation() + 1});
}

TEST_CASE_METHOD(world_fixture, "frames share what did not change") {
    entities all(several_chunks);
    world.create_many(all, counted{1});
    world.set_resource(counted{2});
    ts::snapshot_ring history{world, 8};
    history.capture(0);
    const std::ptrdiff_t two_copies = living_values;

    history.capture(1);
    CHECK(living_values == two_copies);
    world.get<counted>(all[5000]).value = 3;
    history.capture(2);
    CHECK(living_values == two_copies + ts::detail::page_rows);

    REQUIRE(history.restore(0));
    CHECK(world.get<const counted>(all[5000]).value == 1);
    history.capture(3);
    CHECK(living_values == two_copies + ts::detail::page_rows);
}

TEST_CASE_METHOD(world_fixture, "a warm ring allocates nothing") {
    entities all = create_numbered(several_chunks);
    world.add(all[1], counted{1}, sparse_counted{2});
    world.set_resource(counted{3});
    ts::snapshot_ring history{world, 4};
    const auto run = [&](std::uint64_t first, std::uint64_t last) {
        for (std::uint64_t frame = first; frame < last; ++frame) {
            for (int attempt = 0; attempt < 2; ++attempt) {
                if (attempt == 0) {
                    history.capture(frame);
                } else {
                    REQUIRE(history.restore(frame));
                }
                world.destroy(world.create(health{}, burning{}));
                world.get<health>(all[frame % 8 * 1000]).value += 1;
                world.get<counted>(all[1]).value += 1;
                world.get<sparse_counted>(all[1]).value += 1;
                world.resource<counted>().value += 1;
            }
        }
    };
    run(0, 16);
    const std::size_t warm = memory.allocations();
    run(16, 48);
    CHECK(memory.allocations() == warm);
}

TEST_CASE_METHOD(world_fixture, "a ring sees a plain resource written through a kept reference") {
    score& kept = world.set_resource(score{1});
    ts::snapshot_ring history{world, 2};
    history.capture(0);
    kept.value = 2;
    history.capture(1);
    kept.value = 3;
    REQUIRE(history.restore(1));
    CHECK(kept.value == 2);
}

TEST_CASE_METHOD(world_fixture, "a ring that throws keeps its frames and its world") {
    fuse& failure = GENERATE(true, false) ? memory.failure : constructor_failure;
    play(world, 1, 60);
    ts::snapshot_ring history{world, 2};
    check_every_failure(failure, world, [&] { history.capture(0); });
    const auto then = contents(world);
    play(world, 2, 60);
    check_every_failure(failure, world, [&] {
        REQUIRE(history.size() == 1);
        history.capture(1);
    });
    world.clear();
    world.shrink_to_fit();
    check_every_failure(failure, world, [&] { static_cast<void>(history.restore(0)); });
    CHECK(contents(world) == then);
}

TEST_CASE_METHOD(world_fixture, "a ring follows a moved world, and may outlive it") {
    CHECK_REFUSED((ts::snapshot_ring{world, 0}), "capacity of zero");
    const ts::entity e = world.create(counted{1});
    ts::snapshot_ring first{world, 2};
    first.capture(0);
    ts::snapshot_ring history = std::move(first);
    {
        ts::world moved = std::exchange(world, ts::world{&memory});
        moved.destroy(e);
        REQUIRE(history.restore(0));
        CHECK(moved.alive(e));
    }
    CHECK_REFUSED(history.capture(1), "snapshot_ring", "destroyed");
}

TEST_CASE_METHOD(world_fixture, "a world that has lost its ring is stamped no more") {
    const auto& state = ts::detail::state_of(world);
    const ts::entity e = world.create(health{});
    {
        ts::snapshot_ring history{world, 1};
        history.capture(0);
        CHECK(state.locate(e).home->owner->has_metadata);
    }
    CHECK_FALSE(state.locate(e).home->owner->has_metadata);
}

TEST_CASE_METHOD(world_fixture, "a rollback undoes a write to a row that joined mid-loop") {
    entities all(4000);
    world.create_many(all, health{}, exact{});
    ts::query<health, ts::changed<exact>> touched{world};
    touched.mark_seen();
    ts::snapshot_ring history{world, 1};
    history.capture(0);
    world.get<exact>(all[0]).value = 1;
    for (auto [self, life] : touched) {
        life.value = 7;
        if (self == all[0]) { world.get<exact>(all[3999]).value = 1; }
    }
    REQUIRE(world.get<const health>(all[3999]).value == 7);

    REQUIRE(history.restore(0));
    CHECK(world.get<const health>(all[3999]).value == 0);
}

} // namespace test::snapshots::ring
