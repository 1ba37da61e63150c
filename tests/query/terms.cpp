#include "support/world_fixture.hpp"

#include <tessera/query/query.hpp>

#include <algorithm>

namespace term_tests {

namespace ts = tessera;
using namespace test;

struct fixture : world_fixture {
    template <class... Terms>
    entities matches(ts::query_options options = {}) {
        entities found;
        for (const auto& row : ts::query<Terms...>{world, options}) {
            found.push_back(std::get<0>(row));
        }
        std::ranges::sort(found, {}, &ts::entity::index);
        return found;
    }

    ts::entity bare = world.create();
    ts::entity plain = world.create(health{1});
    ts::entity cold = world.create(health{2}, frozen{});
    ts::entity hot = world.create(health{3}, burning{4});
};

TEST_CASE_METHOD(fixture, "each term narrows the matches, for table and sparse components") {
    CHECK(matches<>() == entities{bare, plain, cold, hot});
    CHECK(matches<health>() == entities{plain, cold, hot});
    CHECK(matches<const burning>() == entities{hot});
    CHECK(matches<ts::with<health, frozen>>() == entities{cold});
    CHECK(matches<ts::without<frozen, burning>>() == entities{bare, plain});
    CHECK(matches<ts::any_of<frozen, burning>>() == entities{cold, hot});
    CHECK(matches<ts::any_of<frozen, burning>, ts::any_of<frozen, position>>() == entities{cold});
    CHECK(matches<ts::maybe<frozen>>() == entities{bare, plain, cold, hot});
    CHECK(matches<ts::with<health>, ts::without<health>>().empty());
}

TEST_CASE_METHOD(fixture, "a disabled component is absent to every term") {
    world.enable<frozen>(cold, false);
    world.enable<burning>(hot, false);

    CHECK(matches<const burning>().empty());
    CHECK(matches<ts::with<health, frozen>>().empty());
    CHECK(matches<ts::any_of<frozen, burning>>().empty());
    CHECK(matches<ts::without<frozen, burning>>() == entities{bare, plain, cold, hot});
    CHECK(ts::query<ts::maybe<frozen>>{world}.try_get<frozen>(cold) == nullptr);
    CHECK(matches<ts::any_of<frozen, burning>>({.ignore_enable_bits = true}) ==
          entities{cold, hot});
}

TEST_CASE_METHOD(fixture, "disabled entities and prefabs match only when asked for") {
    world.enable(plain, false);
    world.add(cold, ts::prefab{});

    CHECK(matches<health>() == entities{hot});
    CHECK(matches<health>({.include_disabled = true}) == entities{plain, hot});
    CHECK(matches<health>({.include_prefabs = true}) == entities{cold, hot});
    CHECK(matches<ts::with<ts::prefab>>() == entities{cold});
}

TEST_CASE_METHOD(fixture, "lookup by entity answers for matches alone") {
    const ts::query<health, ts::maybe<const burning>, ts::without<frozen>> warm{world};
    warm.get<health>(plain).value = 7;

    CHECK(warm.get<const health>(plain).value == 7);
    CHECK(warm.get<const burning>(hot).value == 4);
    CHECK(warm.contains(plain));
    CHECK_FALSE((warm.contains(cold) || warm.contains(bare) || warm.contains({})));
    CHECK(warm.try_get<health>(cold) == nullptr);
    CHECK(warm.try_get<const burning>(plain) == nullptr);
    CHECK_REFUSED(warm.get<health>(cold), "test::health", "entity 2v1", "does not match");
}

TEST_CASE_METHOD(fixture, "single gives the one match, and refuses any other number") {
    const ts::query<const burning> lit{world};
    const auto [e, fire] = lit.single();
    CHECK(e == hot);
    CHECK(fire.value == 4);

    world.add(cold, burning{});
    CHECK_REFUSED(lit.single(), "2 matches");
    lit.destroy_all();
    CHECK_REFUSED(lit.single(), "0 matches");
}

TEST_CASE_METHOD(fixture, "a query keeps up with archetypes that come and go") {
    const ts::query<health> living{world};
    CHECK(living.count() == 3);
    world.create(health{}, position{});
    CHECK(living.count() == 4);

    world.clear();
    world.shrink_to_fit();
    CHECK(living.empty());
    world.create(health{}, velocity{});
    CHECK(living.count() == 1);
}

} // namespace term_tests
