// Every release has to open this file, which is never written again. A later format gets a file of
// its own.
#include "snapshot/format_1.hpp"
#include "snapshot/worlds.hpp"

#include <tessera/scene.hpp>

#include <filesystem>

namespace format_1 {

using test::entities;

TEST_CASE_METHOD(test::world_fixture, "a file of format 1 opens, and goes on as its world would") {
    const ts::file_result result =
        ts::load_file(world, types(), std::filesystem::path{__FILE__}.replace_extension("save"));
    REQUIRE(result.message == "");
    CHECK(ts::checksum(world, types()) == 0x47E6D4EA0C73BF76U);

    const ts::entity hero{1, 3};
    const ts::entity sword{2, 1};
    const ts::entity shield{3, 1};
    const ts::entity rat{4, 1};
    const ts::entity mould{5, 1};
    CHECK(world.size() == 6); // with the entity that holds the rat's link
    CHECK(world.get<place>(hero).x == 1.5F);
    CHECK(world.get<stats>(hero).level == 7);
    CHECK(world.get<stats>(hero).gold == 1200);
    CHECK(world.get<motto>(hero).text == "onward");
    CHECK(world.get<poison>(rat).turns == 3);
    CHECK(world.has<ts::prefab>(mould));
    CHECK_FALSE(world.enabled(rat));
    CHECK_FALSE(world.enabled<place>(sword));
    CHECK(world.resource<turn>().number == 42);
    CHECK(world.get<const likes>(ts::relation<likes>{world}.holder(rat, hero)).amount == -4);
    CHECK(ts::hierarchy{world}.find("hero/sword") == sword);
    CHECK(*ts::hierarchy{world}.children(hero).begin() == shield);

    // Slot 0 is retired, and the archetype of `asleep` is empty, which gives it no place in the
    // order.
    const entities next{world.create(asleep{}), world.create(asleep{}), world.create(asleep{})};
    CHECK(next == entities{{8, 2}, {7, 2}, {9, 1}});
    CHECK(test::snapshots::in_order(world).back() == next[2]);
    world.destroy(hero);
    CHECK_FALSE(world.alive(shield));
    CHECK_FALSE(ts::relation<likes>{world}.target(rat));
}

TEST_CASE_METHOD(test::world_fixture, "the world in that file is saved again, whole") {
    REQUIRE(
        ts::load_file(world, types(), std::filesystem::path{__FILE__}.replace_extension("save")));
    ts::world again;
    REQUIRE(ts::load(again, types(), ts::save(world, types())));
    CHECK(ts::diff(world, again, types()).message == "");
}

} // namespace format_1
