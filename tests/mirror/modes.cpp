// What each mode uploads, and when.
#include "fixture.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <functional>

namespace mirror_tests {

TEST_CASE("the first sync uploads each value once, and a still frame only the each-update ones") {
    scene s;
    s.spawn_many(5000, GENERATE(1U, 3U));

    const ts::sync_report first = s.sync();
    CHECK(first.reactive_bytes == 5000 * 8);
    CHECK(first.static_bytes == 5000 * 4);
    CHECK(first.each_update_bytes == 5000 * 8);
    CHECK(first.pointer_bytes == 5000 * 4);

    const ts::sync_report still = s.sync();
    CHECK(still.bytes == 5000 * 8);
    CHECK(still.each_update_bytes == still.bytes);
    CHECK(still.allocations == 0);
    CHECK(s.mirror.last_sync().bytes == still.bytes);
}

TEST_CASE("writes upload their blocks, and neighbouring blocks share a call") {
    scene s;
    const std::uint32_t batches = GENERATE(1U, 4U);
    s.spawn_many(2048, batches);
    s.sync();
    const std::size_t still_calls = s.sync().calls;

    for (const std::size_t row : {70U, 130U, 200U, 1500U}) {
        s.world.get<position>(s.all[row]).x = 0;
    }

    const ts::sync_report report = s.sync();
    CHECK(report.reactive_bytes == 4 * 64 * 8);
    CHECK(report.calls - still_calls == 2 * batches);
    CHECK(report.static_bytes + report.pointer_bytes == 0);
}

TEST_CASE("every way of writing reaches a reactive property") {
    scene s;
    s.spawn_many(200, 2);
    const ts::entity e = s.all[150];
    ts::query<position> positions{s.world};
    ts::commands later{s.world};
    const std::function<void()> ways[] = {
        [&] { ++s.world.get<position>(e).x; },
        [&] { s.world.add(e, position{1, 2}); },
        [&] { positions.each([](position& p) { ++p.x; }); },
        [&] { positions.each_batch([](std::span<position> p) { ++p[0].x; }); },
        [&] {
            for (auto [entity, p] : positions) { ++p.y; }
        },
        [&] {
            later.add(e, position{3, 4});
            later.apply();
        },
        [&] { *static_cast<position*>(s.world.write_by_id(e, s.world.id_of<position>())) = {}; },
        [&] {
            s.world.enable(e, false);
            ++s.world.get<position>(e).x;
            s.world.enable(e);
        },
        [&] {
            ++s.world.get<position>(s.all.back()).x;
            s.world.destroy(s.all[1]);
        },
    };
    s.sync();
    for (const auto& write : ways) {
        write();
        CHECK(s.sync().reactive_bytes != 0);
    }
}

TEST_CASE("a static property ignores writes, until the mirror is invalidated") {
    scene s;
    s.spawn_many(100);
    s.sync();

    s.world.get<health>(s.all[5]).value = -1;
    s.world.add(s.all[6], health{-1});
    CHECK(s.mirror.sync().static_bytes == 0);
    CHECK(s.wrong_values() == 2);

    s.mirror.invalidate();
    CHECK(s.sync().static_bytes == 100 * 4);
}

TEST_CASE("a static component that is removed and added again is new, even in its old row") {
    scene s;
    s.spawn_many(100);
    s.sync();

    s.world.remove<health>(s.all.back());
    s.world.add(s.all.back(), health{-1});
    CHECK(s.sync().static_bytes == 4);
}

TEST_CASE("a death and a spawn upload the rows that they touch, however batches are mixed") {
    scene s;
    s.spawn_many(3000, GENERATE(1U, 3U));
    s.sync();

    s.world.destroy(s.all[11]);
    s.spawn(s.world.get<const render_id>(s.all.back()).value);

    const ts::sync_report report = s.sync();
    CHECK(report.static_bytes == 2 * 4);
    CHECK(report.reactive_bytes <= 2 * 64 * 8);
    CHECK(report.pointer_bytes == 0);
}

TEST_CASE("hidden and disabled entities leave the pointer buffer, and nothing else is sent") {
    scene s;
    s.spawn_many(100);
    s.sync();
    const ts::entity e = s.all[90];
    const std::function<void(bool)> switches[] = {
        [&](bool on) { s.world.enable(e, on); },
        [&](bool on) { s.world.enable<render_id>(e, on); },
        [&](bool on) { s.world.enable<position>(e, on); },
    };
    for (const auto& show : switches) {
        show(false);
        const ts::sync_report hidden = s.sync();
        CHECK(s.mirror.batches()[0].size() == 99);
        CHECK(hidden.pointer_bytes == 9 * 4);
        CHECK(hidden.reactive_bytes + hidden.static_bytes == 0);

        ++s.world.get<position>(e).x;
        ++s.world.get<health>(e).value;
        s.sync();
        show(true);
        s.sync();
        CHECK(s.mirror.batches()[0].size() == 100);
    }
}

TEST_CASE("prefabs, excluded entities and those with no render id are not drawn") {
    scene s;
    s.spawn_many(4);
    s.world.add(s.all[0], ts::prefab{});
    s.world.add(s.all[1], frozen{});
    s.world.remove<render_id>(s.all[2]);
    s.sync();
    CHECK(s.drawn() == scene::draws{{0, {s.all[3].bits()}}});
}

TEST_CASE("changes to entities outside the query upload nothing") {
    scene s;
    s.spawn_many(100);
    s.sync();
    s.world.create(position{}, health{}, render_id{});
    const ts::sync_report report = s.sync();
    CHECK(report.bytes == report.each_update_bytes);
}

TEST_CASE("any number is a render id, and writing it changes the batch") {
    scene s;
    s.spawn(0xFFFFFFFFU);
    s.spawn(7);
    s.sync();
    REQUIRE(s.mirror.batches().size() == 2);
    CHECK(s.mirror.batches()[0].id() == render_id{7});

    s.world.get<render_id>(s.all[1]) = {0xFFFFFFFFU};
    s.sync();
    REQUIRE(s.mirror.batches().size() == 1);
    CHECK(s.mirror.batches()[0].size() == 2);
}

TEST_CASE("projections, sparse components and exact changes work in every mode") {
    struct framed {
        int frame;
        std::string name;
        [[nodiscard]] int next() const { return frame + 1; }
    };
    const update_mode mode =
        GENERATE(update_mode::reactive, update_mode::static_data, update_mode::each_update);
    ts::world world;
    ts::host_device device;
    ts::mirror<ts::host_device, const framed, const test::burning, const test::exact> mirror{
        world, device};
    int scale = 10;
    mirror.bind<framed>({"member", 4, mode}, &framed::frame);
    mirror.bind<framed>({"method", 4, mode}, &framed::next);
    mirror.bind<framed>({"lambda", 4, mode}, [scale](const framed& f) { return f.frame * scale; });
    mirror.bind<test::burning>({"sparse", 4, mode});
    CHECK(mirror.bind<test::exact>({"exact", 4, mode}) == mode);

    std::vector<ts::entity> all(6);
    world.create_many(std::span{all}, render_id{}, framed{2, "name"}, test::exact{7});
    mirror.sync();
    CHECK(mirror.batches().empty());

    world.add(all[1], test::burning{11});
    world.add(all[4], test::burning{44});
    mirror.sync();
    const auto values_of = [&](std::uint32_t instance) {
        std::vector<int> values;
        for (const ts::shader_property& each : mirror.properties()) {
            values.push_back(test::shader_reads<int>(mirror.batches()[0], each, instance));
        }
        return values;
    };
    REQUIRE(mirror.batches()[0].size() == 2);
    CHECK(values_of(0) == std::vector{2, 3, 20, 11, 7});
    CHECK(values_of(1) == std::vector{2, 3, 20, 44, 7});
    CHECK((mirror.batches()[0].pointers() == nullptr) == (mode == update_mode::each_update));

    world.get<test::exact>(all[4]).value = 8;
    CHECK(mirror.sync().reactive_bytes == (mode == update_mode::reactive ? 4 : 0));
    CHECK(values_of(1).back() == (mode == update_mode::static_data ? 7 : 8));
}

TEST_CASE("a property can be bound after a sync") {
    scene s;
    s.spawn_many(10);
    s.sync();
    s.mirror.bind<position>({"heights", 4}, &position::y);
    CHECK(s.mirror.batches().empty());
    s.sync();
    CHECK(test::shader_reads<int>(s.mirror.batches()[0], s.mirror.properties()[3], 9) == -10);
}

} // namespace mirror_tests
