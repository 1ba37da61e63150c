#include "support/components.hpp"
#include "support/counting_resource.hpp"

#include <tessera/core.hpp>
#include <tessera/inspect/memory_report.hpp>

#include <catch2/catch_test_macros.hpp>

namespace memory_report_tests {

namespace ts = tessera;
using namespace test;

TEST_CASE("the memory report lists archetypes, the largest first, and pools") {
    ts::world world;
    const ts::entity small = world.create(health{}, burning{});
    world.create_many(5000, position{}, frozen{});

    ts::memory_report report = ts::report_memory(world);
    REQUIRE(report.archetypes.size() == 2);
    CHECK(report.archetypes[0].components == "test::position, test::frozen");
    CHECK(report.archetypes[0].entities == 5000);
    CHECK(report.archetypes[0].chunks == 2);
    CHECK(report.archetypes[0].used == 5000 * (sizeof(ts::entity) + sizeof(position)));
    CHECK(report.archetypes[1].components == "test::health");
    REQUIRE(report.pools.size() == 1);
    CHECK(report.pools[0].components == "test::burning");
    CHECK(report.pools[0].used == sizeof(burning));

    world.destroy(small);
    report = ts::report_memory(world);
    CHECK(report.archetypes.at(1).used == 0);
    CHECK(report.archetypes.at(1).held > 0);

    world.shrink_to_fit();
    report = ts::report_memory(world);
    CHECK(report.archetypes.size() == 1);
    CHECK(report.pools.empty());
}

TEST_CASE("the memory report grows by what the memory resource hands out") {
    counting_resource memory;
    ts::world world{&memory};
    std::vector<ts::entity> entities(20'000);
    world.create_many(entities, position{}, exact{});
    world.add(world.create(position{}, exact{}), burning{});

    const auto unreported = [&] {
        return memory.bytes_in_use() - ts::report_memory(world).total();
    };
    const std::size_t bookkeeping = unreported();

    SECTION("for enable bits and stamps, to the byte") {
        const std::size_t before = memory.bytes_in_use();
        world.enable<position>(entities[0], false);
        const ts::watch blocks{world, world.id_of<position>()};
        const ts::watch rows{world, world.id_of<exact>()};
        CHECK(memory.bytes_in_use() - before > entities.size() * sizeof(ts::stamp));
        CHECK(unreported() == bookkeeping + 2 * sizeof(ts::detail::watched_stamp));
    }
    SECTION("for rows and sparse values, but for the lists of chunks and pages") {
        for (const ts::entity e : entities) { world.add(e, burning{}); }
        world.create_many(entities, position{}, exact{});
        CHECK(unreported() - bookkeeping < 1024);
    }
}

TEST_CASE("the memory report formats as a table") {
    const ts::memory_report report{.archetypes = {{"a, {b}", 3, 1, 48, 400}},
                                   .pools = {{"c", 2, 0, 8, 256}},
                                   .entity_table = 32};
    CHECK(fmt::format("{}", report) ==
          "  bytes held   bytes used   entities  chunks  what\n"
          "         400           48          3       1  [a, {b}]\n"
          "         256            8          2          pool of c\n"
          "          32                                  entity table\n"
          "         688                                  total\n");
}

} // namespace memory_report_tests
