// A snapshot replaces the world under a mirror.
#include "fixture.hpp"

#include <tessera/snapshot.hpp>

namespace mirror_tests {

TEST_CASE("a restore brings back every value, even a static one whose row did not move") {
    scene s;
    s.spawn_many(300, 2);
    s.world.enable(s.all[7], false);
    const ts::snapshot saved = ts::capture(s.world);

    SECTION("after writes alone") {
        s.world.get<health>(s.all[5]).value = -1;
        s.world.get<position>(s.all[200]).x = -1;
    }
    SECTION("after changes of membership") {
        s.world.enable(s.all[7]);
        s.world.destroy(s.all[0]);
        s.world.add(s.all[1], test::exact{}, render_id{9});
        s.spawn_many(100, 3);
    }
    SECTION("after its chunks were freed") {
        s.sync();
        s.world.clear();
        s.world.shrink_to_fit();
    }
    s.sync();

    ts::restore(s.world, saved);
    CHECK(s.sync().allocations == 0);
    CHECK(s.mirror.batches().size() == 2);
    CHECK(s.sync().reactive_bytes == 0);

    ++s.world.get<position>(s.all[100]).x;
    s.world.destroy(s.all[2]);
    CHECK(s.sync().reactive_bytes != 0);
}

TEST_CASE("a restore that changes nothing uploads nothing") {
    scene s;
    s.spawn_many(5000, 2);
    s.sync();
    ts::restore(s.world, ts::capture(s.world));
    const ts::sync_report sent = s.sync();
    CHECK(sent.bytes == sent.each_update_bytes);
}

TEST_CASE("a rollback uploads the blocks that differ") {
    scene s;
    s.spawn_many(10'000);
    ts::snapshot_ring ring{s.world, 2};
    s.sync();
    ring.capture(0);

    for (int again = 0; again < 3; ++again) {
        s.world.get<position>(s.all[100]).x = -1;
        s.world.get<health>(s.all[9000]).value = -1;
        s.mirror.sync();
        REQUIRE(ring.restore(0));
        const ts::sync_report sent = s.sync();
        CHECK(sent.reactive_bytes == 64 * sizeof(position));
        CHECK(sent.static_bytes == 64 * sizeof(health));
        CHECK(sent.pointer_bytes == 0);
    }

    s.world.destroy(s.all[5000]);
    s.sync();
    REQUIRE(ring.restore(0));
    const ts::sync_report sent = s.sync();
    CHECK(sent.reactive_bytes <= 2 * 64 * sizeof(position));
    CHECK(sent.static_bytes <= 2 * 64 * sizeof(health));
    CHECK(sent.pointer_bytes <= sizeof(std::uint32_t));
}

TEST_CASE("a restore uploads a static value that was written before its snapshot") {
    scene s;
    s.spawn_many(300);
    s.sync();
    s.world.get<health>(s.all[5]).value = -1;
    CHECK(s.mirror.sync().static_bytes == 0);

    ts::restore(s.world, ts::capture(s.world));
    CHECK(s.sync().static_bytes == 64 * sizeof(health));
    ts::restore(s.world, ts::capture(s.world));
    CHECK(s.sync().static_bytes == 0);
}

TEST_CASE("a handle that names another entity after a restore shows that entity's values") {
    scene s;
    s.spawn_many(100);
    const ts::snapshot before = ts::capture(s.world);
    const ts::entity first = s.spawn();
    const ts::snapshot with_first = ts::capture(s.world);
    s.sync();

    ts::restore(s.world, before);
    REQUIRE(s.spawn() == first);
    CHECK(s.sync().static_bytes != 0);
    ts::restore(s.world, with_first);
    CHECK(s.sync().static_bytes != 0);
}

TEST_CASE("a restore that only reorders the archetypes sends pointers alone") {
    scene s;
    s.spawn();
    s.world.add(s.spawn(), test::exact{});
    const ts::snapshot plain_first = ts::capture(s.world);

    scene other;
    const ts::entity a = other.spawn();
    const ts::entity b = other.spawn();
    other.world.add(b, test::exact{});
    other.world.add(a, test::exact{});
    other.world.shrink_to_fit();
    other.world.remove<test::exact>(a);
    other.sync();
    REQUIRE(other.mirror.batches()[0].entity_of(0) == b);

    ts::restore(other.world, plain_first);
    const ts::sync_report sent = other.sync();
    CHECK(other.mirror.batches()[0].entity_of(0) == a);
    CHECK(sent.reactive_bytes + sent.static_bytes == 0);
}

TEST_CASE("a load uploads the blocks that differ") {
    scene s;
    s.spawn_many(5000);
    ts::schema types;
    types.add<render_id>("render_id");
    types.add<position>("position");
    types.add<health>("health");
    types.add<velocity>("velocity");
    const std::vector<std::byte> file = ts::save(s.world, types);
    s.world.get<position>(s.all[0]).x = -1;
    s.world.get<health>(s.all[200]).value = -1;
    s.sync();

    REQUIRE(ts::load(s.world, types, file));
    const ts::sync_report sent = s.sync();
    CHECK(sent.reactive_bytes == 64 * sizeof(position));
    CHECK(sent.static_bytes == 64 * sizeof(health));
}

} // namespace mirror_tests
