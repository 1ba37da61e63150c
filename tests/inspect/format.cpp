#include "support/components.hpp"

#include <tessera/core.hpp>
#include <tessera/inspect.hpp>

#include <catch2/catch_test_macros.hpp>

template <>
struct fmt::formatter<test::health> : fmt::formatter<int> {
    auto format(const test::health& shown, fmt::format_context& context) const {
        return fmt::formatter<int>::format(shown.value, context);
    }
};

namespace format_tests {

namespace ts = tessera;
using namespace test;

TEST_CASE("an entity formats as its index and generation") {
    ts::world world;
    ts::commands later{world};

    CHECK(fmt::format("{}", ts::entity{12, 3}) == "12v3");
    CHECK(fmt::format("{}", ts::entity{}) == "null");
    CHECK(fmt::format("{}", later.create()) == "pending");
    CHECK(fmt::format("[{:>6}]", ts::entity{12, 3}) == "[  12v3]");
    CHECK(fmt::format("{}", std::vector{ts::entity{0, 1}, ts::entity{1, 2}}) == "[0v1, 1v2]");
}

TEST_CASE("a world formats as its size, without the archetypes that have emptied") {
    ts::world world;
    CHECK(fmt::format("{}", world) == "world of 0 entities in 0 archetypes");
    world.create(position{});
    world.destroy(world.create(velocity{}));
    CHECK(fmt::format("{}", world) == "world of 1 entity in 1 archetype");
}

TEST_CASE("describe lists an entity's components, and the values that were asked for") {
    ts::world world;
    const ts::entity hero = world.create(health{7}, frozen{}, burning{});
    const ts::entity neighbour = world.create(health{8}, frozen{});
    const ts::entity bare = world.create();

    CHECK(ts::describe(world, hero) == "0v1 {test::health, test::frozen, test::burning}");
    CHECK(ts::describe<health>(world, neighbour) == "1v1 {test::health = 8, test::frozen}");
    CHECK(ts::describe<health>(world, bare) == "2v1 {}");

    world.enable<health>(neighbour, false);
    world.enable(neighbour, false);
    CHECK(ts::describe<health>(world, neighbour) ==
          "1v1 {test::health = 8 (disabled), test::frozen} (disabled)");

    world.destroy(hero);
    CHECK(ts::describe<health>(world, hero) == "0v1 (not alive)");
    CHECK(ts::describe(world, ts::entity{}) == "null (not alive)");
}

TEST_CASE("describe gives a component's size and storage") {
    ts::world world;
    CHECK(ts::describe(world, world.id_of<position>()) == "test::position (8 bytes, table)");
    CHECK(ts::describe(world, world.id_of<selected>()) == "test::selected (tag, sparse)");
    CHECK(ts::describe(world, ts::no_component) == "(unknown component)");
}

TEST_CASE("a query formats as its terms and options") {
    ts::world world;
    const ts::query<position, const velocity, ts::maybe<const health>, ts::with<frozen, exact>,
                    ts::any_of<burning, selected>, ts::without<ts::prefab>, ts::changed<exact>,
                    ts::added<velocity>>
        everything{world};
    CHECK(fmt::format("{}", everything) ==
          "query<test::position, const test::velocity, maybe<const test::health>, "
          "with<test::frozen, test::exact>, any_of<test::burning, test::selected>, "
          "without<tessera::prefab>, changed<test::exact>, added<test::velocity>>");

    const ts::query<> anything{
        world, {.include_disabled = true, .include_prefabs = true, .ignore_enable_bits = true}};
    CHECK(fmt::format("{}", anything) ==
          "query<> (include_disabled, include_prefabs, ignore_enable_bits)");
}

TEST_CASE("a temp query and its archetypes format by name") {
    ts::world world;
    world.create_many(2, position{}, velocity{});
    const ts::temp_query found{world,
                               {.all = ts::type_pack<position>{}, .none = ts::type_pack<frozen>{}}};

    CHECK(fmt::format("{}", found) == "query<with<test::position>, without<(unknown component)>>");
    CHECK(fmt::format("{}", *found.archetypes().begin()) ==
          "[test::position, test::velocity] with 2 entities");
    CHECK(fmt::format("{}", ts::archetype_view{}) == "null");
}

TEST_CASE("looking writes nothing and consumes no change") {
    ts::world world;
    const ts::entity hero = world.create(health{7});
    const ts::query<health, ts::changed<health>> hurt{world};
    const ts::watch writes{world, world.id_of<health>()};
    const ts::stamp before = writes.now();

    CHECK(fmt::format("{}", hurt) == "query<test::health, changed<test::health>>");
    CHECK(ts::describe<health>(world, hero) == "0v1 {test::health = 7}");
    CHECK(ts::why_not(hurt, hero).empty());

    CHECK_FALSE(writes.changed_since(before));
    CHECK(hurt.count() == 1);
}

} // namespace format_tests
