// Temp queries and access by id inside running systems.
#include "support/world_fixture.hpp"

#include <tessera/tessera.hpp>

#include <array>

namespace scheduled_temp_query_tests {

namespace ts = tessera;
using namespace test;
using ts::type_pack;

struct fixture : world_fixture {
    ts::component_id heat = ts::define_component(world, {.name = "heat", .size = 1});
    ts::component_id fuel = ts::define_component(world, {.name = "fuel", .size = 1});
    ts::entity stove = [this] {
        char zero = 0;
        return world.create_by_id(
            std::array<ts::component_value, 2>{{{heat, &zero}, {fuel, &zero}}});
    }();
    ts::schedule frame{world};
};

TEST_CASE_METHOD(fixture, "systems on several threads make temp queries without allocating") {
    create_numbered(200);
    std::array<int, 4> sums{};
    for (int& sum : sums) {
        const auto add_up = [&sum](ts::world_view<const health> view) {
            sum = 0;
            const ts::query_description wanted{.all = type_pack<health>{},
                                               .none = type_pack<numbered<7>>{}};
            for (const ts::entity each : view.query(wanted).entities()) {
                sum += view.get<const health>(each).value;
            }
        };
        frame.add("sum " + std::to_string(&sum - sums.data()), add_up);
    }
    ts::thread_pool pool{2};
    frame.run(pool);
    const std::size_t allocations = memory.allocations();
    for (int i = 0; i < 20; ++i) { frame.run(pool); }

    CHECK(sums == std::array{19900, 19900, 19900, 19900});
    CHECK(memory.allocations() == allocations);
}

TEST_CASE_METHOD(fixture, "access by id decides which systems wait for which") {
    const auto stoke = [id = heat](ts::runtime_view view) {
        for (const ts::masked_chunk& rows : view.query({.all = {id}}).masked_chunks()) {
            *view.write(rows, id)[0] = std::byte{9};
        }
    };
    char seen = 0;
    const auto look = [&](ts::runtime_view view) {
        seen = *static_cast<const char*>(view.read(stove, heat));
    };
    frame.add("stoke", stoke, ts::runtime_access{world}.write(heat));
    frame.add("refuel", [](ts::runtime_view) {}, ts::runtime_access{world}.write(fuel));
    frame.add("look", look, ts::runtime_access{world}.read(heat));
    frame.add("heal", [](ts::query<health>&) {});
    frame.add(
        "probe", [](ts::runtime_view) {}, ts::runtime_access{world}.read(world.id_of<health>()));
    ts::thread_pool pool{2};
    frame.run(pool);

    CHECK(seen == 9);
    const ts::plan plan = frame.plan();
    std::vector<std::size_t> waves;
    waves.reserve(plan.steps.size());
    for (const ts::plan::step& each : plan.steps) { waves.push_back(each.wave); }
    CHECK(waves == std::vector<std::size_t>{0, 0, 1, 0, 1});
}

TEST_CASE_METHOD(fixture, "a runtime_view stays within its access set in every build") {
    int calls = 0;
    const auto overreach = [&](ts::runtime_view view) {
        const ts::masked_chunk rows = *view.query({}).masked_chunks().begin();
        CHECK(view.read(rows.chunk(), heat)[0] != nullptr);
        CHECK_REFUSED(view.write(stove, heat), "system \"script\" wrote heat");
        CHECK_REFUSED(view.write(rows, heat), "system \"script\" wrote heat");
        CHECK_REFUSED(view.read(stove, fuel), "system \"script\" read fuel");
        CHECK_REFUSED(view.read(rows.chunk(), fuel), "system \"script\" read fuel");
        CHECK_REFUSED(ts::define_component(world, {.name = "late"}), "defined a component");
#ifndef NDEBUG
        CHECK_REFUSED(ts::runtime_view{world}.read(rows.chunk(), fuel), "read fuel");
#endif
        ++calls;
    };
    frame.add("script", overreach, ts::runtime_access{world}.read(heat));
    frame.run();
    CHECK(calls == 1);
}

TEST_CASE_METHOD(fixture, "an access set of another world is refused") {
    ts::world other;
    const ts::component_id foreign = ts::define_component(other, {.name = "foreign"});
    CHECK_REFUSED(frame.add(
                      "script", [](ts::runtime_view) {}, ts::runtime_access{other}.write(foreign)),
                  "runtime_access of another world");
    CHECK(ts::find_component(world, "foreign") == ts::no_component);
}

TEST_CASE_METHOD(fixture, "a system that keeps a runtime_query sees what others wrote") {
    ts::runtime_query heated{world, {}, {heat}};
    heated.mark_seen();
    bool stokes = true;
    std::vector<std::size_t> counts;
    frame.add(
        "stoke",
        [&](ts::runtime_view view) {
            if (std::exchange(stokes, false)) { *static_cast<char*>(view.write(stove, heat)) = 1; }
        },
        ts::runtime_access{world}.write(heat));
    frame.add(
        "react",
        [&](ts::runtime_view) {
            counts.push_back(heated.count());
            heated.mark_seen();
        },
        ts::runtime_access{world}.read(heat));
    frame.run();
    frame.run();
    CHECK(counts == std::vector<std::size_t>{1, 0});
}

} // namespace scheduled_temp_query_tests
