#include "support/world_fixture.hpp"

#include <tessera/world/watch.hpp>

#include <functional>

namespace watch_tests {

namespace ts = tessera;
using namespace test;

bool sees(const ts::watch& watching, const std::function<void()>& action) {
    const ts::stamp before = watching.now();
    action();
    return watching.changed_since(before);
}

TEST_CASE_METHOD(world_fixture, "a watch sees writes to its component, and no reads") {
    const ts::entity e = world.create(position{}, health{});
    const ts::watch values{world, world.id_of<position>()};

    CHECK(values.changed_since(0));
    CHECK(sees(values, [&] { world.get<position>(e).x = 1; }));
    CHECK(sees(values, [&] { world.add(e, position{2, 0}); }));
    CHECK(sees(values, [&] { CHECK(world.set_if_different(e, position{3, 0})); }));
    CHECK(sees(values, [&] { world.create_many(2, position{}); }));
    CHECK_FALSE(sees(values, [&] { CHECK_FALSE(world.set_if_different(e, position{3, 0})); }));
    CHECK_FALSE(sees(values, [&] { CHECK(world.get<const position>(e).x == 3); }));
    CHECK_FALSE(sees(values, [&] { world.get<health>(e).value = 1; }));
    CHECK_FALSE(sees(values, [&] { world.add(e, frozen{}); }));
}

TEST_CASE_METHOD(world_fixture, "a watch sees a creation in a row that was filled just before it") {
    const ts::watch earlier{world, world.id_of<position>()};
    const ts::stamp before = earlier.now();
    world.destroy(world.create(position{}, health{}));

    const ts::watch later{world, world.id_of<health>()};
    world.create(position{}, health{});
    CHECK(later.changed_since(before));
}

TEST_CASE_METHOD(world_fixture, "membership and values are watched apart") {
    const ts::entity e = world.create(health{});
    const ts::watch membership{world};

    CHECK_FALSE(sees(membership, [&] { world.get<health>(e).value = 1; }));
    CHECK_FALSE(sees(membership, [&] { world.add(e, health{2}); }));
    CHECK(sees(membership, [&] { world.add(e, frozen{}); }));
    CHECK(sees(membership, [&] { world.add(e, burning{}); }));
    CHECK(sees(membership, [&] { world.remove<burning>(e); }));
    CHECK(sees(membership, [&] { world.enable<health>(e, false); }));
    CHECK(sees(membership, [&] { world.destroy(e); }));
    CHECK(sees(membership, [&] { world.create(); }));
    CHECK(sees(membership, [&] { world.clear(); }));
}

TEST_CASE_METHOD(world_fixture, "stamps take memory only while they are watched") {
    create_numbered(100);
    const std::size_t unwatched = memory.bytes_in_use();
    {
        const ts::watch values{world, world.id_of<health>()};
        CHECK(memory.bytes_in_use() > unwatched);
    }
    CHECK(memory.bytes_in_use() == unwatched);
}

TEST_CASE_METHOD(world_fixture, "a watch that has outlived its world is refused") {
    const ts::watch orphan{world};
    world = ts::world{&memory};

    CHECK_REFUSED(orphan.now(), "a watch", "its world was destroyed");
}

} // namespace watch_tests
