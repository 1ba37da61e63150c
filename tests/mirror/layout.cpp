// How slots are given out, reused and followed.
#include "fixture.hpp"

#include <catch2/generators/catch_generators.hpp>

namespace mirror_tests {

/// Puts an entity in one of 64 archetypes.
void tag(ts::world& world, ts::entity e, unsigned bits) {
    const ts::component_id ids[] = {
        world.id_of<test::numbered<0>>(), world.id_of<test::numbered<1>>(),
        world.id_of<test::numbered<2>>(), world.id_of<test::numbered<3>>(),
        world.id_of<test::numbered<4>>(), world.id_of<test::numbered<5>>()};
    for (unsigned bit = 0; bit < 6; ++bit) {
        int zero = 0;
        const ts::component_value value{ids[bit], &zero};
        if ((bits >> bit & 1U) != 0) { world.add_by_id(e, {&value, 1}); }
    }
}

TEST_CASE("a freed range that goes to another chunk is uploaded, in static mode too") {
    scene s;
    s.spawn_many(10);
    s.sync();
    const auto first_slot = [&] {
        return test::element_of<std::uint32_t>(s.mirror.batches()[0].pointers()->bytes(), 0);
    };
    const std::uint32_t freed = first_slot();

    s.world.clear();
    if (GENERATE(false, true)) { s.world.shrink_to_fit(); } // the chunk's index is reused too
    if (GENERATE(false, true)) { s.sync(); }
    for (int i = 0; i < 10; ++i) { tag(s.world, s.spawn(), 1); }

    const ts::sync_report report = s.sync();
    CHECK(first_slot() == freed);
    CHECK(report.static_bytes == 10 * 4);
    CHECK(report.allocations == 0);
}

TEST_CASE("buffers do not grow while the entity count is steady") {
    scene s;
    std::mt19937 random{GENERATE(1U, 2U)};
    s.spawn_many(3 * 170, 3); // as full as a capacity of 256 gets
    s.sync();
    REQUIRE(s.slots() == 256);

    for (unsigned frame = 0; frame < 60; ++frame) {
        for (int i = 0; i < 30; ++i) {
            ts::entity& victim = s.all[random() % 510];
            const std::uint32_t batch = s.world.get<const render_id>(victim).value;
            s.world.destroy(victim);
            const std::ptrdiff_t at = &victim - s.all.data();
            const ts::entity born = s.spawn(batch);
            s.all[static_cast<std::size_t>(at)] = born;
            tag(s.world, born, frame + static_cast<unsigned>(random() % 3));
        }
        REQUIRE(s.sync().allocations == 0);
    }
}

TEST_CASE("buffers grow geometrically") {
    scene s;
    std::size_t allocations = 0;
    std::size_t static_bytes = 0;
    for (int i = 0; i < 1000; ++i) {
        s.spawn();
        allocations += s.mirror.sync().allocations;
        static_bytes += s.mirror.last_sync().static_bytes;
    }
    s.sync();
    CHECK(s.slots() == 2048);
    CHECK(allocations == 4 * 11);
    CHECK(static_bytes < 10 * 1000 * 4);
}

TEST_CASE("small archetypes take only their rows, and share calls") {
    scene s;
    for (unsigned i = 0; i < 128; ++i) { tag(s.world, s.spawn(), i); }
    CHECK(s.sync().calls == 4);
    CHECK(s.slots() == 256);
}

TEST_CASE("many batches in one chunk take only their rows") {
    scene s;
    s.spawn_many(1000, 100);
    s.sync();
    CHECK(s.slots(99) == 16);
}

TEST_CASE("a steady frame allocates nothing") {
    scene s;
    s.spawn_many(600, 3);
    const auto frame = [&](std::size_t number) {
        ts::entity& victim = s.all[number * 37 % 600];
        const render_id batch = s.world.get<const render_id>(victim);
        s.world.destroy(victim);
        victim = s.world.create(batch, position{}, health{}, velocity{});
        ++s.world.get<position>(s.all[number]).x;
        s.mirror.sync();
    };
    for (std::size_t i = 0; i < 5; ++i) { frame(i); }
    const std::size_t before = s.memory.allocations();
    for (std::size_t i = 5; i < 100; ++i) { frame(i); }
    CHECK(s.memory.allocations() == before);
}

TEST_CASE("shrinking gives back the buffers of batches that emptied") {
    scene s;
    s.spawn_many(1000, 2);
    s.sync();
    s.world.destroy_many(std::span{s.all}.subspan(1));
    s.sync();
    CHECK(s.slots() == 1024);
    const std::size_t before = s.memory.bytes_in_use();

    s.mirror.shrink_to_fit();
    CHECK(s.mirror.batches().empty());
    s.sync();
    CHECK(s.slots() == 1);
    CHECK(s.memory.bytes_in_use() < before);
}

} // namespace mirror_tests
