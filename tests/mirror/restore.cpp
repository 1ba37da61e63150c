// A snapshot replaces the world under a mirror.
#include "fixture.hpp"

#include <tessera/snapshot.hpp>

namespace mirror_tests {

TEST_CASE("a restore brings back every value, even a static one whose row did not move") {
    scene s;
    s.spawn_many(300, 2);
    s.world.enable(s.all[7], false);
    const ts::snapshot saved = ts::capture(s.world);

    SECTION("after writes alone") {
        s.world.get<health>(s.all[5]).value = -1;
        s.world.get<position>(s.all[200]).x = -1;
    }
    SECTION("after changes of membership") {
        s.world.enable(s.all[7]);
        s.world.destroy(s.all[0]);
        s.world.add(s.all[1], test::exact{}, render_id{9});
        s.spawn_many(100, 3);
    }
    SECTION("after its chunks were freed") {
        s.sync();
        s.world.clear();
        s.world.shrink_to_fit();
    }
    s.sync();

    ts::restore(s.world, saved);
    CHECK(s.sync().allocations == 0);
    CHECK(s.mirror.batches().size() == 2);
    CHECK(s.sync().reactive_bytes == 0);

    ++s.world.get<position>(s.all[100]).x;
    s.world.destroy(s.all[2]);
    CHECK(s.sync().reactive_bytes != 0);
}

} // namespace mirror_tests
