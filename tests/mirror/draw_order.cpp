// Following a sorted group.
#include "fixture.hpp"

#include <tessera/schedule.hpp>

namespace mirror_tests {

void follow_exact(scene& s) {
    s.mirror.follow(
        ts::sorted_group{s.world, [](const test::exact& depth) { return depth.value; }});
}

scene::draws::mapped_type handles(const scene& s, std::initializer_list<std::size_t> numbers) {
    scene::draws::mapped_type found;
    for (const std::size_t each : numbers) { found.push_back(s.all[each].bits()); }
    return found;
}

TEST_CASE("instances follow a sorted group, and a new order sends no reactive or static value") {
    scene s;
    s.spawn_many(8, 2);
    for (int i = 0; i < 7; ++i) {
        s.world.add(s.all[static_cast<std::size_t>(i)], test::exact{-i});
    }
    s.world.add(s.all[4], test::numbered<0>{}); // another chunk
    s.world.enable<render_id>(s.all[3], false);
    s.world.create(test::exact{0}); // in the group alone, as the last spawn is in the mirror alone
    s.sync();

    follow_exact(s);
    s.mirror.sync();
    CHECK(s.drawn() == scene::draws{{0, handles(s, {6, 4, 2, 0})}, {1, handles(s, {5, 1})}});
    CHECK(s.wrong_values() == 0);
    CHECK(s.mirror.sync().pointer_bytes == 0);

    s.world.get<test::exact>(s.all[0]).value = -3;
    const ts::sync_report report = s.mirror.sync();
    CHECK(s.drawn()[0] == handles(s, {6, 4, 0, 2}));
    CHECK(s.wrong_values() == 0);
    CHECK(report.pointer_bytes == 2 * 4);
    CHECK(report.reactive_bytes + report.static_bytes == 0);

    s.world.destroy(s.all[6]);
    s.mirror.sync();
    CHECK(s.drawn()[0] == handles(s, {4, 0, 2}));
    CHECK(s.wrong_values() == 0);
}

TEST_CASE("a scheduled sync waits for the threads that write the group's key") {
    scene s;
    s.spawn_many(2);
    s.world.add(s.all[0], test::exact{1});
    s.world.add(s.all[1], test::exact{2});
    follow_exact(s);
    ts::runtime_access access{s.world};
    s.mirror.system().declare(access);
    CHECK(access.reads(s.world.id_of<test::exact>()));

    ts::thread_pool pool{2};
    ts::schedule frame{s.world};
    frame.add("flip", [](test::exact& depth) { depth.value = -depth.value; });
    frame.add("sync", s.mirror.system());
    frame.run(pool);
    CHECK(s.drawn()[0] == handles(s, {1, 0}));
    frame.run(pool);
    CHECK(s.drawn()[0] == handles(s, {0, 1}));

    CHECK_REFUSED(follow_exact(s), "Call follow first");
}

TEST_CASE("a mirror refuses a sorted group of another world") {
    scene s;
    ts::world other;
    const ts::sorted_group foreign{other, [](const health& h) { return h.value; }};
    CHECK_REFUSED(s.mirror.follow(foreign), "another world");
}

} // namespace mirror_tests
