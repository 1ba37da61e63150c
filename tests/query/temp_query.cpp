// Temp queries, and cached ones from the same descriptions.
#include "support/world_fixture.hpp"

#include <tessera/runtime.hpp>

#include <algorithm>
#include <array>
#include <random>
#include <ranges>
#include <thread>

namespace temp_query_tests {

namespace ts = tessera;
using namespace test;
using ids = std::vector<ts::component_id>;
using ts::type_pack;

template <class Range>
entities listed(Range&& range) {
    entities found;
    for (const ts::entity each : range) { found.push_back(each); }
    return found;
}
entities sorted(entities found) {
    std::sort(found.begin(), found.end());
    return found;
}

struct fixture : world_fixture {
    /// The matches, sorted, once a cached query has agreed on them and on their order.
    entities matches(const ts::query_description& wanted) {
        const entities found = listed(ts::temp_query{world, wanted}.entities());
        const ts::runtime_query cached{world, wanted};
        CHECK(listed(cached.entities()) == found);
        CHECK(cached.empty() == found.empty());
        CHECK(ts::temp_query{world, wanted}.empty() == found.empty());
        return sorted(found);
    }
    ids define_tags(std::size_t count, std::size_t sparse_every = 1000) {
        ids made;
        for (std::size_t i = 1; i <= count; ++i) {
            const auto storage = i % sparse_every == 0 ? ts::storage::sparse : ts::storage::table;
            made.push_back(ts::define_component(
                world, {.name = "tag " + std::to_string(i), .storage = storage}));
        }
        return made;
    }
    void add_tag(ts::entity target, ts::component_id id) {
        world.add_by_id(target, std::array{ts::component_value{id}});
    }
};

template <class Range, class Value>
concept yields =
    std::ranges::input_range<Range> && std::same_as<std::ranges::range_value_t<Range>, Value>;
template <class Query>
constexpr bool has_four_layers = requires(const Query& query) {
    { query.archetypes() } -> yields<ts::archetype_view>;
    { query.chunks() } -> yields<ts::chunk_view>;
    { query.masked_chunks() } -> yields<ts::masked_chunk>;
    { query.masked_chunks(query.chunks()) } -> yields<ts::masked_chunk>;
    { query.entities() } -> yields<ts::entity>;
};
static_assert(has_four_layers<ts::temp_query> && has_four_layers<ts::runtime_query>);

TEST_CASE_METHOD(fixture, "a temp query takes all, any and none") {
    const ts::entity still = world.create(position{});
    const ts::entity moving = world.create(position{}, velocity{});
    const ts::entity icy = world.create(position{}, health{}, frozen{});
    const ts::entity bare = world.create();

    CHECK(matches({.all = type_pack<position>{}}) == entities{still, moving, icy});
    CHECK(matches({.all = type_pack<const velocity, position, position>{}}) == entities{moving});
    CHECK(matches({.all = type_pack<position>{}, .none = type_pack<frozen>{}}) ==
          entities{still, moving});
    CHECK(matches({.any = type_pack<velocity, health>{}}) == entities{moving, icy});
    CHECK(matches({.none = type_pack<position>{}}) == entities{bare});
    CHECK(matches({}) == entities{still, moving, icy, bare});
    CHECK(matches({.all = type_pack<position>{}, .none = type_pack<position>{}}).empty());
    CHECK(matches({.all = {world.id_of<position>()}, .any = {world.id_of<health>()}}) ==
          entities{icy});
}

TEST_CASE_METHOD(fixture, "no entity has a type that the world has never seen") {
    const ts::entity only = world.create(position{});
    const ts::temp_query waiting{world, {.all = type_pack<numbered<0>>{}}};
    const ts::temp_query wary{world, {.none = type_pack<numbered<0>>{}}};

    CHECK(waiting.count() == 0);
    CHECK(wary.count() == 1);
    CHECK(ts::temp_query{world, {.any = type_pack<numbered<0>>{}}}.count() == 0);
    CHECK(ts::find_component(world, "test::numbered<0>") == ts::no_component);
    CHECK(matches({.all = {ts::no_component}}).empty());
    CHECK(matches({.any = {ts::no_component}}).empty());
    CHECK(matches({.any = {ts::no_component, world.id_of<position>()}}) == entities{only});
    CHECK(matches({.none = {ts::no_component}}) == entities{only});

    const ts::entity late = world.create(numbered<0>{});
    CHECK(listed(waiting.entities()) == entities{late});
    CHECK(waiting.matches(late));
    CHECK(listed(wary.entities()) == entities{only});
}

TEST_CASE_METHOD(fixture, "options let in disabled entities, prefabs and disabled components") {
    const ts::entity plain = world.create(position{});
    const ts::entity off = world.create(position{});
    const ts::entity pattern = world.create(position{}, ts::prefab{});
    const ts::entity muted = world.create(position{});
    world.enable(off, false);
    world.enable<position>(muted, false);
    const type_pack<position> all;

    CHECK(matches({.all = all}) == entities{plain});
    CHECK(matches({.none = all}) == entities{muted});
    CHECK(matches({.all = all, .options = {.include_disabled = true}}) == entities{plain, off});
    CHECK(matches({.all = all, .options = {.include_prefabs = true}}) == entities{plain, pattern});
    CHECK(matches({.all = type_pack<ts::prefab>{}}) == entities{pattern});
    CHECK(matches({.all = all, .options = {.ignore_enable_bits = true}}) == entities{plain, muted});
    CHECK(matches({.none = all, .options = {.ignore_enable_bits = true}}).empty());
}

TEST_CASE_METHOD(fixture, "each layer skips what is empty, and masks only where it must") {
    const entities many = create_numbered(several_chunks);
    world.destroy(world.create(health{}, frozen{}));
    const std::size_t rows = ts::detail::most_rows;
    for (std::size_t i = 0; i < rows; ++i) { world.enable<health>(many[i], false); }
    world.enable<health>(many[2 * rows - 1], false);
    const ts::temp_query found{world, {.all = type_pack<health>{}}};

    CHECK(std::ranges::distance(found.archetypes()) == 1);
    CHECK(std::ranges::distance(found.chunks()) == 3);
    std::vector<std::pair<bool, std::size_t>> masks;
    for (const ts::masked_chunk& each : found.masked_chunks()) {
        masks.emplace_back(each.has_mask(), each.count());
    }
    CHECK(masks == decltype(masks){{true, rows - 1}, {false, 100}});
    entities expected(many.begin() + rows, many.end());
    std::erase(expected, many[2 * rows - 1]);
    CHECK(listed(found.entities()) == expected);
}

TEST_CASE_METHOD(fixture, "any layer can be replaced") {
    const entities many = create_numbered(130);
    const ts::entity icy = world.create(health{}, frozen{});
    const ts::entity other = world.create(position{});
    const ts::temp_query found{world, {.all = type_pack<health>{}}};

    SECTION("by a filter on archetypes") {
        const auto is_icy = [](ts::archetype_view each) { return each.has<frozen>(); };
        auto chunks = ts::chunk_range{found.archetypes() | std::views::filter(is_icy)};
        CHECK(listed(ts::entity_range{found.masked_chunks(chunks)}) == entities{icy});
    }
    SECTION("by a list of archetypes, with some that do not match or have emptied") {
        std::vector<ts::archetype_view> kept;
        for (const auto each : ts::temp_query{world, {}}.archetypes()) { kept.push_back(each); }
        const ts::temp_query warm{world, {.all = type_pack<health>{}, .none = type_pack<frozen>{}}};
        CHECK(std::ranges::count_if(kept, [&](auto each) { return warm.matches(each); }) == 1);
        world.destroy(other);
        CHECK(listed(ts::entity_range{warm.masked_chunks(ts::chunk_range{kept})}) == many);
    }
    SECTION("by a mask, which may have no bit set") {
        const auto narrow = [](ts::masked_chunk rows) {
            rows.keep_if([](std::size_t row) { return row == 63 || row == 64 || row == 129; });
            return rows;
        };
        CHECK(listed(ts::entity_range{found.masked_chunks() | std::views::transform(narrow)}) ==
              entities{many[63], many[64], many[129]});
        CHECK(listed(ts::entity_range{std::array<ts::masked_chunk, 2>{}}).empty());
    }
}

TEST_CASE_METHOD(fixture, "random descriptions agree with a brute-force scan") {
    std::mt19937 random{5};
    const auto one_in = [&](unsigned odds) { return random() % odds == 0; };
    // Ids that are 64 apart share a signature bit.
    const ids defined = define_tags(72, 5);
    ids pool{defined.begin(), defined.begin() + 6};
    pool.insert(pool.end(), defined.begin() + 64, defined.end());
    pool.push_back(world.id_of<ts::prefab>());
    const auto pick = [&] { return pool[random() % pool.size()]; };

    entities all(300);
    world.create_many(all);
    for (const ts::entity each : all) {
        for (int i = 0; i < 5; ++i) {
            const ts::component_id id = one_in(2) ? pick() : pool[random() % 2];
            add_tag(each, id);
            if (one_in(8)) { world.enable_by_id(each, id, false); }
        }
        world.enable(each, !one_in(10));
    }
    for (const ts::entity each : all) {
        if (one_in(6)) { world.destroy(each); }
    }

    int with_matches = 0;
    for (int round = 0; round < 300; ++round) {
        std::array<ids, 3> sets;
        for (ids& set : sets) {
            while (one_in(2)) { set.push_back(one_in(20) ? ts::no_component : pick()); }
        }
        const ts::query_options options{one_in(3), one_in(3), one_in(3)};
        const bool names_prefab =
            std::ranges::count(sets[0], pool.back()) + std::ranges::count(sets[1], pool.back()) !=
            0;
        const auto should_match = [&](ts::entity each) {
            const auto shows = [&](ts::component_id id) {
                return id != ts::no_component &&
                       (options.ignore_enable_bits ? world.has_by_id(each, id)
                                                   : world.enabled_by_id(each, id));
            };
            return world.alive(each) && (options.include_disabled || world.enabled(each)) &&
                   (options.include_prefabs || names_prefab || !world.has<ts::prefab>(each)) &&
                   std::all_of(sets[0].begin(), sets[0].end(), shows) &&
                   (sets[1].empty() || std::any_of(sets[1].begin(), sets[1].end(), shows)) &&
                   std::none_of(sets[2].begin(), sets[2].end(), shows);
        };
        const ts::query_description wanted{sets[0], sets[1], sets[2], options};
        const ts::temp_query found{world, wanted};
        entities expected;
        entities one_by_one;
        for (const ts::entity each : all) {
            if (should_match(each)) { expected.push_back(each); }
            if (found.matches(each)) { one_by_one.push_back(each); }
        }
        CAPTURE(round);
        REQUIRE(matches(wanted) == expected);
        REQUIRE(one_by_one == expected);
        REQUIRE(found.count() == expected.size());
        with_matches += expected.empty() ? 0 : 1;
    }
    CHECK(with_matches > 100);
}

TEST_CASE_METHOD(fixture, "threads build and walk temp queries at once, and allocate nothing") {
    const entities many = create_numbered(500);
    world.add(many[3], burning{});
    world.enable(many[4], false);
    const std::size_t allocations = memory.allocations();
    const std::size_t types = ts::detail::state_of(world).components.all().size();
    std::pmr::memory_resource* const usual = std::pmr::set_default_resource(&memory);

    std::array<std::size_t, 3> totals{};
    std::vector<std::thread> threads;
    threads.reserve(totals.size());
    for (std::size_t& total : totals) {
        threads.emplace_back([&] {
            for (int i = 0; i < 20; ++i) {
                const ts::temp_query found{
                    world, {.all = type_pack<health>{}, .none = type_pack<burning, numbered<1>>{}}};
                for (const ts::entity each : found.entities()) { total += found.matches(each); }
            }
        });
    }
    for (std::thread& each : threads) { each.join(); }
    std::pmr::set_default_resource(usual);

    CHECK(totals == std::array<std::size_t, 3>{20 * 498, 20 * 498, 20 * 498});
    CHECK(memory.allocations() == allocations);
    CHECK(ts::detail::state_of(world).components.all().size() == types);
}

TEST_CASE_METHOD(fixture, "walking any layer locks the world, until it ends or is left") {
    const ts::entity only = world.create(position{});
    const ts::temp_query found{world, {}};
    const ts::runtime_query cached{world, {}};
    const std::vector whole{ts::masked_chunk{*found.chunks().begin()}};
    const std::vector chunks{whole[0].chunk()};
    const auto check_locks = [&](auto range) {
        for ([[maybe_unused]] const auto& each : range) {
            CHECK_REFUSED(world.destroy(only), "while a query was iterating");
            break;
        }
        auto at = range.begin();
        ++at;
        CHECK(ts::detail::state_of(world).is_free());
    };
    check_locks(found.chunks());
    check_locks(found.entities());
    check_locks(found.masked_chunks(chunks));
    check_locks(cached.chunks());
    check_locks(ts::entity_range{whole});
}

TEST_CASE_METHOD(fixture, "a temp query copies a short list of ids and borrows a long one") {
    ids tags = define_tags(65);
    const ts::entity last = world.create();
    add_tag(last, tags.back());

    const ts::temp_query from_temporary{world, {.any = ids(tags.begin() + 1, tags.end())}};
    ts::temp_query assigned{world, {.none = tags}};
    CHECK(assigned.count() == 0);
    assigned = ts::temp_query{from_temporary};
    CHECK(listed(assigned.entities()) == entities{last});
    CHECK(matches({.any = std::span{tags}}) == entities{last});
    CHECK_REFUSED((ts::temp_query{world, {.any = ids(tags)}}), "temporary list of 65 ids");
}

TEST_CASE_METHOD(fixture, "queries from descriptions refuse what belongs to no world or another") {
    world.create(position{});
    CHECK_REFUSED((ts::temp_query{world, {.none = {ts::component_id{70}}}}), "the id 70");
    CHECK_REFUSED((ts::runtime_query{world, {.any = {ts::component_id{70}}}}), "the id 70");

    const ts::temp_query found{world, {}};
    const ts::runtime_query cached{world, {}};
    ts::world other;
    CHECK_REFUSED((ts::temp_query{other, {}}.matches(*found.archetypes().begin())),
                  "another world");

    other = std::move(world);
    CHECK(found.count() == 1);
    world = ts::world{};
    other = ts::world{};
    CHECK_REFUSED(found.count(), "a temp query", "world was destroyed");
    CHECK_REFUSED(cached.count(), "a query", "world was destroyed");
}

TEST_CASE_METHOD(fixture, "a runtime_query sees new archetypes, and changes until mark_seen") {
    const ts::component_id heat = ts::define_component(
        world, {.name = "heat", .size = 4, .alignment = 4, .exact_changes = true});
    ts::runtime_query heated{world, {.none = type_pack<frozen>{}}, {heat}};
    entities made(3);
    float degrees = 20;
    for (ts::entity& each : made) {
        each = world.create_by_id(std::array{ts::component_value{heat, &degrees}});
    }
    CHECK(listed(heated.entities()) == made);

    heated.mark_seen();
    CHECK(world.read_by_id(made[0], heat) != nullptr);
    CHECK(heated.count() == 0);
    *static_cast<float*>(world.write_by_id(made[1], heat)) = 30;
    world.add(made[1], position{});
    CHECK(listed(heated.entities()) == entities{made[1]});
    CHECK(heated.matches(made[1]));
    CHECK_FALSE(heated.matches(made[0]));
}

} // namespace temp_query_tests
