// Components that are defined at run time, and values as bytes.
#include "support/world_fixture.hpp"

#include <tessera/runtime.hpp>

#include <array>
#include <catch2/generators/catch_generators.hpp>
#include <ranges>

namespace runtime_component_tests {

namespace ts = tessera;
using namespace test;
using ids = std::vector<ts::component_id>;

ids listed(const std::ranges::forward_range auto& list) { return {list.begin(), list.end()}; }

/// Keeps `counted` values through functions alone, and counts its destructions in the context.
ts::component_definition counted_definition(ts::storage storage, int& destructions) {
    return {
        .name = "script value",
        .size = sizeof(counted),
        .alignment = alignof(counted),
        .storage = storage,
        .context = &destructions,
        .move =
            [](void*, void* to, void* from) noexcept {
                ::new (to) counted{std::move(*static_cast<counted*>(from))};
            },
        .copy = [](void*, void* to,
                   const void* from) { ::new (to) counted{*static_cast<const counted*>(from)}; },
        .destroy =
            [](void* context, void* value) noexcept {
                ++*static_cast<int*>(context);
                static_cast<counted*>(value)->~counted();
            }};
}

TEST_CASE_METHOD(world_fixture, "any component can be found by name and described") {
    std::string name = "a name too long to fit inside a std::string";
    const ts::component_id wide = ts::define_component(
        world, {.name = name, .size = 512, .alignment = 256, .storage = ts::storage::sparse});
    const std::string original = std::exchange(name, "");

    CHECK(ts::find_component(world, original) == wide);
    const ts::component_info info = ts::info_of(world, wide);
    CHECK(info.name == original);
    CHECK(info.size == 512);
    CHECK(info.alignment == 256);
    CHECK(info.storage == ts::storage::sparse);

    CHECK(ts::find_component(world, "test::health") == ts::no_component);
    world.create(health{});
    CHECK(ts::find_component(world, "test::health") == world.id_of<health>());
    CHECK(ts::info_of(world, world.id_of<frozen>()).size == 0);
    CHECK(ts::find_component(world, "tessera::detail::entity_column") == ts::no_component);
    CHECK_REFUSED(ts::info_of(world, ts::no_component), "no component with the id");
}

TEST_CASE_METHOD(world_fixture, "a bad definition is explained, or refused") {
    ts::define_component(world, {.name = "test::velocity"});
    world.create(health{});
    const auto move = [](void*, void*, void*) noexcept {};
    const auto destroy = [](void*, void*) noexcept {};
    const std::pair<ts::component_definition, std::string_view> cases[] = {
        {{}, "no name"},
        {{.name = "test::velocity"}, "that name already"},
        {{.name = "test::health", .size = 4, .alignment = 4}, "that name already"},
        {{.name = "x", .size = 4, .alignment = 0}, "power of two"},
        {{.name = "x", .size = 6, .alignment = 3}, "power of two"},
        {{.name = "x", .size = 8192, .alignment = 8192}, "power of two from 1 to 4096"},
        {{.name = "x", .size = 6, .alignment = 4}, "multiple of its alignment"},
        {{.name = "x", .size = ~std::size_t{0}}, "over 1 GiB"},
        {{.name = "x", .storage = ts::storage{7}}, "neither table nor sparse"},
        {{.name = "x", .size = 1, .destroy = destroy}, "no move function"},
        {{.name = "x", .move = move}, "no size"},
    };
    for (const auto& each : cases) {
        CHECK(ts::definition_error(world, each.first).find(each.second) != std::string_view::npos);
        CHECK_REFUSED(ts::define_component(world, each.first), each.second);
    }
    CHECK(ts::find_component(world, "x") == ts::no_component);
    CHECK(ts::definition_error(world, {.name = "x"}).empty());
    CHECK_REFUSED(world.create(velocity{}), "already has a component named \"test::velocity\"");
}

TEST_CASE_METHOD(world_fixture, "a definition that runs out of memory can be tried again") {
    const std::string name(1000, 'n');
    for (std::size_t allowed = 0;; ++allowed) {
        memory.failure.blow_after(allowed);
        try {
            ts::define_component(world, {.name = name});
        } catch (const std::bad_alloc&) {
            CHECK(ts::find_component(world, name) == ts::no_component);
        }
        if (!memory.failure.disarm()) { break; }
    }
    CHECK(ts::info_of(world, ts::find_component(world, name)).name == name);
}

TEST_CASE_METHOD(world_fixture, "lifetime functions build and destroy each value once") {
    int destructions = 0;
    const ts::storage storage = GENERATE(ts::storage::table, ts::storage::sparse);
    const ts::component_id id =
        ts::define_component(world, counted_definition(storage, destructions));
    const auto value_of = [&](ts::entity of) {
        return static_cast<const counted*>(world.read_by_id(of, id))->value;
    };

    const entities made = create_numbered(100);
    ts::commands later{world};
    for (std::size_t i = 0; i < made.size(); ++i) {
        counted value{static_cast<int>(i)};
        const std::array given{ts::component_value{id, &value}};
        i % 2 == 0 ? world.add_by_id(made[i], given) : later.add_by_id(made[i], given);
    }
    later.apply();
    world.add(made[0], frozen{});
    world.destroy(made[1]);
    world.remove_by_id(made[2], std::array{id});
    later.remove_by_id(made[3], std::array{id, world.id_of<health>()});
    later.apply();
    world.shrink_to_fit();

    CHECK(living_values == 97);
    CHECK(value_of(made[0]) == 0);
    for (std::size_t i = 4; i < made.size(); ++i) {
        REQUIRE(value_of(made[i]) == static_cast<int>(i));
    }
    destructions = 0;
    world = ts::world{};
    CHECK(destructions == 97);
}

TEST_CASE_METHOD(world_fixture,
                 "several run-time components arrive in one move, and are observed") {
    const ts::component_id wide =
        ts::define_component(world, {.name = "wide", .size = 64, .alignment = 64});
    const ts::component_id mark = ts::define_component(world, {.name = "mark"});
    const ts::entity target = world.create();
    std::string heard;
    const auto added = world.on_add(wide, [&](ts::entity) { heard += '+'; });
    const auto removed = world.on_remove(mark, [&](ts::entity) { heard += '-'; });
    const std::size_t archetypes = ts::detail::state_of(world).archetypes.all().size();

    alignas(64) std::array<char, 64> text{"hello"};
    world.add_by_id(target, std::array<ts::component_value, 2>{{{mark}, {wide, &text}}});
    CHECK(ts::detail::state_of(world).archetypes.all().size() == archetypes + 1);
    const void* const stored = world.read_by_id(target, wide);
    CHECK(std::string{static_cast<const char*>(stored)} == "hello");
    CHECK(reinterpret_cast<std::uintptr_t>(stored) % 64 == 0);

    world.remove_by_id(target, std::array{wide, mark});
    CHECK(heard == "+-");
}

TEST_CASE_METHOD(world_fixture, "an entity lists its components, sparse and disabled ones too") {
    const ts::entity full = world.create(position{}, frozen{}, burning{});
    const ts::entity neighbour = world.create(position{}, frozen{}, selected{});
    const ts::entity bare = world.create();
    world.enable<position>(full, false);

    CHECK(listed(ts::components_of(world, full)) ==
          ids{world.id_of<position>(), world.id_of<frozen>(), world.id_of<burning>()});
    CHECK(listed(ts::components_of(world, neighbour)) ==
          ids{world.id_of<position>(), world.id_of<frozen>(), world.id_of<selected>()});
    CHECK(listed(ts::components_of(world, bare)).empty());
    world.destroy(full);
    CHECK(listed(ts::components_of(world, full)).empty());
}

TEST_CASE_METHOD(world_fixture, "a column is bytes with a stride, and a sparse one is by row") {
    const entities made = create_numbered(3);
    world.add(made[1], burning{7});
    const ts::runtime_view view{world};
    const ts::chunk_view rows = *view.query({}).chunks().begin();

    const auto healths = view.read(rows, world.id_of<health>());
    CHECK(healths.size() == 3);
    CHECK(healths.stride() == sizeof(health));
    CHECK(static_cast<const void*>(healths.data() + 2 * healths.stride()) ==
          &world.get<const health>(made[2]));
    CHECK(static_cast<const void*>(healths[2]) == &world.get<const health>(made[2]));
    CHECK(healths[3] == nullptr);

    const auto fires = view.read(rows, world.id_of<burning>());
    CHECK(fires.data() == nullptr);
    CHECK(fires[0] == nullptr);
    CHECK(static_cast<const void*>(fires[1]) == &world.get<const burning>(made[1]));

    const auto absent = view.write(ts::masked_chunk{rows}, world.id_of<position>());
    CHECK(absent.data() == nullptr);
    CHECK(absent[0] == nullptr);

    CHECK_REFUSED(view.read(rows, ts::component_id{99}), "the id 99");
    ts::world other;
    CHECK_REFUSED(ts::runtime_view{other}.read(rows, other.id_of<health>()), "another world");
}

TEST_CASE_METHOD(world_fixture, "writing a column stamps the rows that are wanted and present") {
    const ts::storage storage = GENERATE(ts::storage::table, ts::storage::sparse);
    const ts::component_id id = ts::define_component(
        world, {.name = "byte", .size = 1, .storage = storage, .exact_changes = true});
    const entities made = create_numbered(4);
    char zero = 0;
    for (const ts::entity each : std::span{made}.first(3)) {
        world.add_by_id(each, std::array{ts::component_value{id, &zero}});
    }
    ts::runtime_query written{world, {}, {id}};
    const ts::watch watch{world, id};
    const ts::stamp before = watch.now();
    written.mark_seen();
    const ts::runtime_view view{world};
    const auto write_to = [&](ts::entity target) {
        for (ts::masked_chunk rows : view.query({}).masked_chunks()) {
            static_cast<void>(view.read(rows.chunk(), id));
            rows.keep_if([&](std::size_t row) { return rows.chunk().entities()[row] == target; });
            static_cast<void>(view.write(rows, id));
        }
    };

    write_to(made[3]);
    CHECK_FALSE(watch.changed_since(before));
    write_to(made[1]);
    CHECK(watch.changed_since(before));
    CHECK(written.count() == 1);
    CHECK(written.matches(made[1]));
    *static_cast<char*>(view.write(made[2], id)) = 5;
    CHECK(*static_cast<const char*>(view.read(made[2], id)) == 5);
    CHECK(written.count() == 2);
}

} // namespace runtime_component_tests
