// The sync as a system.
#include "fixture.hpp"

#include <tessera/schedule.hpp>

#include <thread>

namespace mirror_tests {

TEST_CASE("the sync reads its terms, and writes no component") {
    scene s;
    ts::runtime_access access{s.world};
    s.mirror.system().declare(access);
    const auto clashes_with = [&](auto set) {
        return ts::detail::find_conflict(ts::detail::entries_of(access),
                                         ts::detail::entries_of<decltype(set)>())
            .found;
    };

    CHECK(clashes_with(ts::access_set<position>{}));
    CHECK(clashes_with(ts::access_set<render_id>{}));
    CHECK_FALSE(clashes_with(ts::access_set<const position, const render_id, test::exact>{}));
    CHECK_FALSE(clashes_with(ts::access_set<ts::query<position, ts::with<frozen>>>{}));
    CHECK(ts::detail::find_conflict(ts::detail::entries_of(access), ts::detail::entries_of(access))
              .found); // for the device
}

TEST_CASE("a pinned sync stays on its thread, beside other systems, and sees earlier writes") {
    scene s;
    s.spawn_many(500, 2);
    for (std::size_t i = 0; i < 500; i += 5) { s.world.add(s.all[i], test::exact{}, frozen{}); }
    for (std::size_t i = 0; i < 500; i += 10) { s.world.enable<frozen>(s.all[i], false); }
    bool strayed = false;
    s.mirror.bind<health>({"witness", 4, update_mode::each_update},
                          [&, home = std::this_thread::get_id()](health h) {
                              strayed = strayed || std::this_thread::get_id() != home;
                              return h;
                          });

    ts::thread_pool pool{2};
    ts::schedule frame{s.world};
    frame.add("move", [](position& p) { ++p.x; });
    frame.add("shiver", [](ts::query<position, ts::with<frozen>>& cold) {
        std::this_thread::sleep_for(std::chrono::microseconds{200}); // worth a second thread
        cold.each([](position& p) { ++p.y; });
    });
    frame.add("sync", s.mirror.system()).pinned();

    for (int i = 0; i < 10; ++i) {
        frame.run(pool);
        CHECK(s.mirror.last_sync().reactive_bytes >= 450 * 8);
        CHECK(s.wrong_values() == 0);
    }
    CHECK_FALSE(strayed);
}

TEST_CASE("a system cannot bind a property") {
    scene s;
    ts::schedule frame{s.world};
    frame.add("late", [&] { s.mirror.bind<health>({"more", 4}); });
    CHECK_REFUSED(frame.run(), "\"late\"", "bound a shader property");
}

} // namespace mirror_tests
