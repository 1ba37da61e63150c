// Changes that move whole chunks, or replace the whole world.
#include "fixture.hpp"

#include <catch2/generators/catch_generators.hpp>

namespace mirror_tests {

TEST_CASE("chunks that go whole to another archetype keep their slots") {
    scene s;
    s.spawn_many(4200, GENERATE(1U, 2U));
    s.sync();
    const ts::query<ts::with<position>> everyone{s.world};

    ++s.world.get<position>(s.all[4100]).x;
    everyone.add_all(test::exact{});
    const ts::sync_report report = s.sync();
    CHECK(report.reactive_bytes == 64 * 8);
    CHECK(report.static_bytes + report.pointer_bytes == 0);

    s.spawn_many(10); // the returning full chunk goes in front of these
    s.sync();
    everyone.remove_all<test::exact>();
    s.sync();
}

TEST_CASE("bulk changes that replace, exclude, regroup or destroy are followed") {
    scene s;
    s.spawn_many(300, 2);
    s.sync();
    const ts::query<ts::with<position>> everyone{s.world};

    everyone.add_all(velocity{1, 1}, render_id{5});
    s.sync();
    everyone.add_all(position{2, 2});
    CHECK(s.sync().reactive_bytes == 300 * 8);

    everyone.remove_all<health>();
    everyone.add_all(health{-3});
    CHECK(s.sync().static_bytes == 300 * 4);

    everyone.add_all(frozen{});
    CHECK(s.sync().bytes == 0);
    everyone.add_all(health{-4});
    everyone.remove_all<frozen>();
    s.sync();

    everyone.destroy_all();
    s.world.create_many(300, render_id{5}, position{6, 6}, health{6}, velocity{});
    CHECK(s.sync().static_bytes == 300 * 4);
}

} // namespace mirror_tests
