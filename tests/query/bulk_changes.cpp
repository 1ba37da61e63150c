#include "support/world_fixture.hpp"

#include <tessera/query/query.hpp>

namespace bulk_change_tests {

namespace ts = tessera;
using namespace test;

TEST_CASE_METHOD(world_fixture, "a bulk change hands over whole chunks, with no value moved") {
    const entities all = create_numbered(several_chunks);
    world.add(all[5], burning{1});
    world.enable<burning>(all[5], false);
    const health* const address = &world.get<health>(all[5]);
    const ts::query<health> living{world};

    CHECK(living.add_all(position{1, 2}, frozen{}) == all.size());
    CHECK(&world.get<health>(all[5]) == address);
    CHECK(world.get<position>(all.back()) == position{1, 2});

    CHECK(living.remove_all<position>() == all.size());
    CHECK(&world.get<health>(all[5]) == address);
    CHECK_FALSE(world.has<position>(all.back()));
    CHECK((world.has<frozen, burning>(all[5]) && !world.enabled<burning>(all[5])));
}

TEST_CASE_METHOD(world_fixture, "a bulk change merges with the rows that are there already") {
    const entities all = create_numbered(several_chunks);
    for (std::size_t i = 0; i < 10; ++i) { world.add(all[i], position{}); }
    ts::query<health>{world}.add_all(position{1, 2});

    std::size_t right = 0;
    for (const auto [e, h, p] : ts::query<health, position>{world}) {
        right += all[static_cast<std::size_t>(h.value)] == e && p == position{1, 2} ? 1U : 0U;
    }
    CHECK(right == all.size());
}

TEST_CASE_METHOD(world_fixture, "a bulk change spares the rows that do not match") {
    const entities all = create_numbered(3);
    world.enable(all[1], false);
    const ts::query<health> living{world};

    CHECK(living.add_all(counted{1}, burning{2}) == 2);
    CHECK(living_values == 2);
    CHECK(living.destroy_all() == 2);
    CHECK(world.size() == 1);
    CHECK_FALSE(world.has<burning>(all[1]));
}

TEST_CASE_METHOD(world_fixture, "add_all may be given a component of one of its matches") {
    const entities all = create_numbered(50);
    world.add(all[0], counted{7});
    ts::query<health>{world}.add_all(world.get<counted>(all[0]));

    CHECK(world.get<counted>(all.back()).value == 7);
}

TEST_CASE_METHOD(world_fixture, "observers hear of a bulk change in one batch") {
    create_numbered(5);
    world.create(health{}, position{});
    std::vector<std::size_t> sizes;
    const auto count = [&](std::span<const ts::entity> batch) { sizes.push_back(batch.size()); };
    const ts::subscription kept[] = {world.on_add<frozen>(count), world.on_remove<frozen>(count),
                                     world.on_destroy(count)};
    const ts::query<health> living{world};
    living.add_all(frozen{});
    living.remove_all<frozen>();
    living.destroy_all();

    CHECK(sizes == std::vector<std::size_t>{6, 6, 6});
}

TEST_CASE_METHOD(world_fixture, "destroy_all spares what its observers create") {
    create_numbered(5);
    const ts::subscription heir = world.on_destroy([&](ts::entity) { world.create(health{-1}); });
    const ts::query<health> living{world};

    CHECK(living.destroy_all() == 5);
    CHECK(living.count() == 5);
}

TEST_CASE_METHOD(world_fixture, "an observer may make bulk changes") {
    const entities all = create_numbered(3);
    const ts::query<health> living{world};
    const ts::subscription heard = world.on_add<selected>([&](ts::entity e) {
        living.add_all(frozen{}, position{});
        living.remove_all<position>();
        if (e == all[1]) { living.destroy_all(); }
    });

    world.add(all[0], selected{});
    CHECK((world.has<frozen>(all[2]) && !world.has<position>(all[2])));
    world.add(all[1], selected{});
    CHECK(world.size() == 0);
}

} // namespace bulk_change_tests
