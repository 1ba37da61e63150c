#include "support/components.hpp"

#include <tessera/core.hpp>
#include <tessera/inspect/why_not.hpp>

#include <catch2/catch_test_macros.hpp>

namespace why_not_tests {

namespace ts = tessera;
using namespace test;

using walkers =
    ts::query<const position, ts::any_of<velocity, selected>, ts::without<frozen, burning>>;
using newly_exact = ts::query<const exact, ts::changed<exact>, ts::added<exact>>;

TEST_CASE("why_not gives every reason, and none for a match") {
    ts::world world;
    const walkers asked{world};
    const ts::entity e = world.create(position{}, velocity{});
    CHECK(ts::why_not(asked, e).empty());

    world.enable<position>(e, false);
    world.enable<velocity>(e, false);
    CHECK(ts::why_not(asked, e) ==
          "its test::position is disabled; it has none of test::velocity, test::selected enabled");

    world.remove<position, velocity>(e);
    world.add(e, burning{}, ts::prefab{});
    world.enable(e, false);
    CHECK(ts::why_not(asked, e) ==
          "it is disabled; it is a prefab; it has no test::position; "
          "it has none of test::velocity, test::selected; it has test::burning");

    world.destroy(e);
    CHECK(ts::why_not(asked, e) == "it is not alive");
}

TEST_CASE("why_not explains changed and added, and names an absent component once") {
    ts::world world;
    newly_exact asked{world};
    const ts::entity e = world.create(exact{});
    CHECK(ts::why_not(asked, e).empty());

    asked.mark_seen();
    CHECK(ts::why_not(asked, e) == "its test::exact has not changed; its test::exact is not new");
    world.get<exact>(e).value = 1;
    CHECK(ts::why_not(asked, e) == "its test::exact is not new");
    world.remove<exact>(e);
    CHECK(ts::why_not(asked, e) == "it has no test::exact");
}

TEST_CASE("why_not is empty exactly for the matches, in every state and under every option") {
    ts::world world;
    const ts::component_id ids[] = {world.id_of<position>(), world.id_of<velocity>(),
                                    world.id_of<selected>(), world.id_of<frozen>(),
                                    world.id_of<burning>()};
    // Each component is present, absent or disabled; the entity is plain, disabled or a prefab.
    std::vector<ts::entity> entities(729);
    world.create_many(entities, position{}, velocity{}, selected{}, frozen{}, burning{});
    for (const ts::entity e : entities) {
        std::uint32_t digits = e.index();
        for (const ts::component_id id : ids) {
            if (digits % 3 == 1) { world.remove_by_id(e, {&id, 1}); }
            if (digits % 3 == 2) { world.enable_by_id(e, id, false); }
            digits /= 3;
        }
        if (digits == 1) { world.enable(e, false); }
        if (digits == 2) { world.add(e, ts::prefab{}); }
    }

    for (unsigned bits = 0; bits < 8; ++bits) {
        CAPTURE(bits);
        const ts::query_options options{(bits & 1U) != 0, (bits & 2U) != 0, (bits & 4U) != 0};
        const walkers cached{world, options};
        const ts::temp_query temporary{world,
                                       {.all = ts::type_pack<position>{},
                                        .any = ts::type_pack<velocity, selected>{},
                                        .none = ts::type_pack<frozen, burning>{},
                                        .options = options}};
        REQUIRE_FALSE(cached.empty());
        CHECK(std::ranges::all_of(entities, [&](ts::entity e) {
            const std::string reasons = ts::why_not(cached, e);
            return reasons.empty() == cached.contains(e) && reasons == ts::why_not(temporary, e);
        }));
    }
}

} // namespace why_not_tests
