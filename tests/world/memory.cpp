#include "support/world_fixture.hpp"

#include <array>

namespace memory_tests {

namespace ts = tessera;
using namespace test;

TEST_CASE_METHOD(world_fixture, "a world takes nothing from the default resource") {
    counting_resource fallback;
    std::pmr::memory_resource* const previous = std::pmr::set_default_resource(&fallback);
    {
        ts::world other{&memory};
        const ts::subscription heard = other.on_add<burning>([](ts::entity) {});
        other.enable(other.create(health{}, burning{}), false);
        other.set_resource(health{});
    }
    std::pmr::set_default_resource(previous);

    CHECK(fallback.allocations() == 0);
}

TEST_CASE_METHOD(world_fixture, "a tag takes no space") {
    ts::world other{&memory};
    const std::size_t start = memory.bytes_in_use();
    world.create_many(several_chunks, health{});
    const std::size_t untagged = memory.bytes_in_use() - start;
    other.create_many(several_chunks, health{}, frozen{});
    const std::size_t tagged = memory.bytes_in_use() - start - untagged;

    CHECK(tagged - untagged < several_chunks / 8);
}

TEST_CASE_METHOD(world_fixture, "after reserve, creation allocates nothing") {
    world.create(position{}, health{});
    world.reserve<position, health>(several_chunks);
    const std::size_t before = memory.allocations();
    for (std::size_t i = 0; i < several_chunks; ++i) { world.create(position{}, health{}); }

    CHECK(memory.allocations() == before);
}

TEST_CASE_METHOD(world_fixture, "steady churn allocates nothing") {
    const ts::subscription heard = world.on_remove<frozen>([](ts::entity) {});
    const ts::subscription also = world.on_add<frozen>([](ts::entity) {});
    entities all(100);
    const auto frame = [&] {
        world.create_many(all, health{}, burning{});
        for (const ts::entity e : all) {
            world.enable<health>(e, false);
            world.add(e, frozen{});
            world.remove<burning>(e);
        }
        world.destroy_many(std::span{all}.first(50));
        world.clear();
    };
    frame();
    frame();
    const std::size_t before = memory.allocations();
    frame();

    CHECK(memory.allocations() == before);
}

TEST_CASE_METHOD(world_fixture, "shrink_to_fit gives back the chunks and pools of the dead") {
    const std::size_t empty = memory.bytes_in_use();
    entities all(several_chunks);
    world.create_many(all, over_aligned{1}, burning{2});
    world.remove<burning>(all[0]);
    world.destroy_many(std::span{all}.subspan(1));
    world.shrink_to_fit();

    CHECK(world.get<over_aligned>(all[0]).value == 1);
    const std::size_t slots = 8 * several_chunks; // these remember which handles are stale
    CHECK(memory.bytes_in_use() - empty < slots + 4096);
}

TEST_CASE_METHOD(world_fixture, "the edge between two archetypes is worked out once") {
    ts::detail::archetype_graph& graph = ts::detail::state_of(world).archetypes;
    const std::array ids{world.id_of<health>(), world.id_of<frozen>()};
    const ts::detail::edge* const adding = &graph.edge_from(graph.root(), ids, {});

    CHECK(&graph.edge_from(graph.root(), ids, {}) == adding);
    CHECK(graph.edge_from(*adding->target, {}, ids).target == &graph.root());
}

TEST_CASE_METHOD(world_fixture, "thousands of archetypes are small, and cost nothing once empty") {
    const auto ids = [&]<int... Ns>(std::integer_sequence<int, Ns...>) {
        return std::array{world.id_of<numbered<Ns>>()...};
    }(std::make_integer_sequence<int, 11>{});
    const std::size_t empty = memory.bytes_in_use();
    int value = 0;
    entities all;
    for (unsigned subset = 0; subset < 2048; ++subset) {
        std::vector<ts::component_value> values;
        for (unsigned bit = 0; bit < ids.size(); ++bit) {
            if ((subset >> bit & 1U) != 0) { values.push_back({ids[bit], &value}); }
        }
        all.push_back(world.create_by_id(values));
    }
    CHECK(memory.bytes_in_use() - empty < 2048 * 2048);

    world.destroy_many(all);
    CHECK(ts::detail::state_of(world).listed.all().size() < 300); // all that a query walks
    CHECK(fault_in(world) == "");

    world.shrink_to_fit();
    CHECK(memory.bytes_in_use() - empty < 2048 * 48);
}

} // namespace memory_tests
