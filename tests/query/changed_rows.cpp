// The calls that a feature outside the library follows a world with.
#include "support/components.hpp"
#include "support/refusal.hpp"

#include <tessera/core.hpp>
#include <tessera/snapshot.hpp>

#include <catch2/catch_test_macros.hpp>

#include <set>
#include <vector>

namespace changed_rows_tests {

namespace ts = tessera;
using namespace test;

ts::chunk_view first_chunk(ts::world& world) {
    return *ts::temp_query{world, {.all = ts::type_pack<position>{}}}.chunks().begin();
}

struct crowd {
    crowd() { world.create_many(all, position{}, exact{}); }

    ts::world world;
    std::vector<ts::entity> all = std::vector<ts::entity>(200);
};

TEST_CASE_METHOD(crowd, "changed_rows gives a written block, or an exactly tracked row") {
    const ts::watch positions{world, world.id_of<position>()};
    const ts::watch exacts{world, world.id_of<exact>()};
    CHECK(ts::changed_rows(positions, first_chunk(world), 0).count() == 200);
    const ts::stamp before = positions.now();
    CHECK(ts::changed_rows(positions, first_chunk(world), before).count() == 0);

    world.get<position>(all[199]).x = 1;
    world.get<exact>(all[70]).value = 1;
    const ts::masked_chunk moved = ts::changed_rows(positions, first_chunk(world), before);
    CHECK(moved.count() == 8);
    CHECK(moved.contains(199));
    const ts::masked_chunk written = ts::changed_rows(exacts, first_chunk(world), before);
    CHECK(written.count() == 1);
    CHECK(written.contains(70));
}

TEST_CASE_METHOD(crowd, "changed_rows gives the row that another entity has filled") {
    const ts::watch members{world};
    const ts::stamp before = members.now();
    world.destroy(all[3]);
    const ts::masked_chunk changed = ts::changed_rows(members, first_chunk(world), before);
    CHECK(changed.contains(3));
    CHECK_FALSE(changed.contains(64));
    CHECK_FALSE(changed.contains(199));
}

TEST_CASE("changed_rows gives a new row of a chunk that has just handed its columns over") {
    ts::world world;
    const ts::watch positions{world, world.id_of<position>()};
    const ts::stamp before = positions.now();
    world.create(position{}, frozen{});
    ts::query<const position>{world}.remove_all<frozen>();
    const ts::entity made = world.create(position{}, frozen{});

    const ts::temp_query cold{world, {.all = ts::type_pack<frozen>{}}};
    const ts::chunk_view home = *cold.chunks().begin();
    REQUIRE(home.entities()[0] == made);
    CHECK(ts::changed_rows(positions, home, before).count() == 1);
}

TEST_CASE_METHOD(crowd, "changed_rows leaves out rows that lack the component") {
    const ts::watch healths{world, world.id_of<health>()};
    const ts::watch fires{world, world.id_of<burning>()};
    world.add(all[9], burning{});
    CHECK(ts::changed_rows(healths, first_chunk(world), 0).count() == 0);
    CHECK(ts::changed_rows(fires, first_chunk(world), 0).count() == 1);
}

TEST_CASE_METHOD(crowd, "changed_rows refuses a watch of another world") {
    ts::world other;
    const ts::watch stranger{other};
    CHECK_REFUSED(ts::changed_rows(stranger, first_chunk(world), 0), "different worlds");
}

TEST_CASE_METHOD(crowd, "a chunk keeps its index, which no other has") {
    const std::size_t first = first_chunk(world).index();
    world.create_many(10'000, position{}, exact{});
    CHECK(first_chunk(world).index() == first);
    std::set<std::size_t> indices;
    for (const ts::chunk_view each : ts::temp_query{world, {}}.chunks()) {
        indices.insert(each.index());
    }
    CHECK(indices.size() == 3);
}

TEST_CASE_METHOD(crowd, "a watch hears of a restore that changes nothing") {
    const ts::watch members{world};
    const ts::stamp before = members.now();
    CHECK_FALSE(members.restored_since(before));
    ts::restore(world, ts::capture(world));
    CHECK(members.restored_since(before));
    CHECK_FALSE(members.changed_since(before));
    CHECK_FALSE(members.restored_since(members.now()));
}

} // namespace changed_rows_tests
