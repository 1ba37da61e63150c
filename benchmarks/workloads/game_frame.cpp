// A game's frame: seven systems over six components in mixed archetypes. In each frame one entity
// in a hundred dies and another is born. Both sides use one thread.
#include "contenders/populations.hpp"
#include "harness/heap.hpp"

#include <tessera/schedule.hpp>

namespace bench {
namespace {

struct poison {
    int strength;
};
struct sprite {
    int frame;
    int layer;
};
struct lifetime {
    int frames_left;
    int kind;
};

constexpr int life_span = 100;
constexpr int kinds = 8;

constexpr auto move = [](position& place, const velocity& speed) {
    place = {place.x + speed.x * 0.5F, place.y + speed.y * 0.5F, place.z + speed.z * 0.5F};
};
constexpr auto steer = [](const position& place, velocity& speed) {
    speed = {speed.x - place.x * 0.125F, speed.y - place.y * 0.125F, speed.z - place.z * 0.125F};
};
constexpr auto hurt = [](health& life, const poison& dose) { life.points -= dose.strength; };
constexpr auto heal = [](health& life) { life.points = std::min(life.points + 1, 200); };
constexpr auto animate = [](sprite& look, const health& life) {
    look.frame += life.points > 50 ? 1 : 2;
};
constexpr auto stack = [](sprite& look, const position& place) {
    look.layer = place.y > 0 ? 1 : 0;
};

/// Calls `make` with the components of a new entity of one kind.
template <class Make>
void spawn(lifetime age, Make&& make) {
    const position place{static_cast<float>(age.kind), 1, 0};
    const velocity speed = velocity::from_key(age.kind);
    switch (age.kind) {
    case 0: make(age, place, sprite{}); break;
    case 1: make(age, place, speed); break;
    case 2: make(age, place, speed, sprite{}); break;
    case 3: make(age, place, health{100}, sprite{}); break;
    case 4: make(age, place, speed, health{100}); break;
    case 5: make(age, place, speed, health{100}, poison{2}); break;
    case 6: make(age, place, speed, health{100}, sprite{}); break;
    default: make(age, place, speed, health{100}, poison{3}, sprite{});
    }
}

constexpr lifetime first_life(std::size_t index) {
    return {static_cast<int>(index / kinds % life_span) + 1, static_cast<int>(index % kinds)};
}

void populate(std::size_t size, const auto& make) {
    for (const std::uint32_t index : shuffled_indexes(size)) { spawn(first_life(index), make); }
}

/// Sums that do not depend on the order of the entities.
struct totals {
    std::int64_t places = 0;
    std::int64_t points = 0;
    std::int64_t frames = 0;
    std::int64_t lives = 0;

    void add(const position& place) { places += static_cast<std::int64_t>(place.x * 4 + place.y); }
    void add(const health& life) { points += life.points; }
    void add(const sprite& look) { frames += look.frame * 2 + look.layer; }
    void add(const lifetime& age) { lives += age.frames_left; }
    void add(const auto& /*other*/) {}
};

template <class T, class... Ts>
constexpr bool is_among = (std::is_same_v<T, Ts> || ...);

template <class... Taken, class System, class... Held>
void run_on([[maybe_unused]] System system, [[maybe_unused]] Held&... values) {
    if constexpr ((is_among<Taken, Held...> && ...)) {
        system(std::get<Taken&>(std::tie(values...))...);
    }
}

/// Replays the present life of each entity.
void expect_played(result_check& result, std::size_t size, std::size_t frames,
                   const totals& found) {
    totals wanted;
    for (std::size_t index = 0; index < size; ++index) {
        const lifetime first = first_life(index);
        const auto runs = static_cast<int>(frames);
        const bool is_first = runs < first.frames_left;
        const int lived = is_first ? runs : (runs - first.frames_left) % life_span;
        const lifetime age{(is_first ? first.frames_left : life_span) - lived, first.kind};
        spawn(age, [&](auto... values) {
            for (int frame = 0; frame < lived; ++frame) {
                run_on<position, velocity>(move, values...);
                run_on<position, velocity>(steer, values...);
                run_on<health, poison>(hurt, values...);
                run_on<health>(heal, values...);
                run_on<sprite, health>(animate, values...);
                run_on<sprite, position>(stack, values...);
            }
            (wanted.add(values), ...);
        });
    }
    result.expect_equal(found.places, wanted.places, "the sum of the positions");
    result.expect_equal(found.points, wanted.points, "the sum of the health");
    result.expect_equal(found.frames, wanted.frames, "the sum of the sprites");
    result.expect_equal(found.lives, wanted.lives, "the sum of the lifetimes");
}

template <bool Fuse>
struct tessera_game {
    ts::world world;
    ts::schedule frame{world, {.fuse = Fuse}};
    std::size_t size;

    explicit tessera_game(std::size_t count) : size{count} {
        populate(size, [&](auto... values) { world.create(values...); });
        frame.add("move", move);
        frame.add("steer", steer);
        frame.add("hurt", hurt);
        frame.add("heal", heal);
        frame.add("animate", animate);
        frame.add("stack", stack);
        frame.add("age", [](ts::entity self, lifetime& age, ts::commands& later) {
            if (--age.frames_left != 0) [[likely]] { return; }
            later.destroy(self);
            spawn({life_span, age.kind}, [&](auto... values) { later.create(values...); });
        });
    }

    void run() { frame.run(); }

    template <class... Ts>
    totals sum() {
        totals found;
        (ts::query<const Ts>{world}.each([&](const Ts& value) { found.add(value); }), ...);
        return found;
    }
    void check(result_check& result) {
        expect_played(result, size, result.runs(), sum<position, health, sprite, lifetime>());
    }
};

/// Counts the allocations of whole frames on two threads, once the buffers have grown.
struct steady_game : tessera_game<false> {
    using tessera_game::tessera_game;

    ts::thread_pool pool{2};
    std::size_t frames = 0;

    void play(int count) {
        for (int i = 0; i < count; ++i, ++frames) { frame.run(pool); }
    }
    double measure() {
        play(2 * life_span);
        const heap_meter meter;
        play(life_span);
        return static_cast<double>(meter.allocations());
    }
    void check(result_check& result) {
        expect_played(result, size, frames, sum<position, health, sprite, lifetime>());
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT

/// A pool has one owner, so the two sprite systems get a partly owning group and a view.
template <class Handle>
struct entt_game {
    using registry_type = entt::basic_registry<Handle>;

    registry_type registry;
    std::tuple<entt::storage_for_t<position, Handle>&, entt::storage_for_t<velocity, Handle>&,
               entt::storage_for_t<health, Handle>&, entt::storage_for_t<poison, Handle>&,
               entt::storage_for_t<sprite, Handle>&, entt::storage_for_t<lifetime, Handle>&>
        pools{pool<position>(), pool<velocity>(), pool<health>(),
              pool<poison>(),   pool<sprite>(),   pool<lifetime>()};
    std::vector<std::pair<Handle, int>> dying;
    std::size_t size;

    template <class T>
    auto& pool() {
        return registry.template storage<T>();
    }
    auto moving() { return registry.template group<position, velocity>(); }
    auto poisoned() { return registry.template group<health, poison>(); }
    auto animated() { return registry.template group<sprite>(entt::get<health>); }

    auto maker() {
        return [this](auto... values) {
            const Handle made = registry.create();
            (std::get<entt::storage_for_t<decltype(values), Handle>&>(pools).emplace(made, values),
             ...);
        };
    }

    explicit entt_game(std::size_t count) : size{count} {
        moving();
        poisoned();
        animated();
        populate(size, maker());
    }

    void run() {
        moving().each(move);
        moving().each(steer);
        poisoned().each(hurt);
        registry.template view<health>().each(heal);
        animated().each(animate);
        registry.template view<sprite, position>().each(stack);
        registry.template view<lifetime>().each([&](Handle self, lifetime& age) {
            if (--age.frames_left == 0) [[unlikely]] { dying.emplace_back(self, age.kind); }
        });
        for (const auto& [self, kind] : dying) {
            registry.destroy(self);
            spawn({life_span, kind}, maker());
        }
        dying.clear();
    }

    template <class... Ts>
    totals sum() {
        totals found;
        (registry.template view<Ts>().each([&](const Ts& value) { found.add(value); }), ...);
        return found;
    }
    void check(result_check& result) {
        expect_played(result, size, result.runs(), sum<position, health, sprite, lifetime>());
    }
};

#endif

const add_rows rows{
    {.name = "frame/game",
     .size = 1'000'000,
     .target = 0.4,
     .ours = contender_of<tessera_game<false>>(),
     .baseline = TESSERA_BENCH_ENTT("EnTT", entt_game),
     .peers = {contender_of<tessera_game<true>>("fused")}},
    {.name = "frame/game/allocations",
     .max_size = 1'000'000,
     .per = "",
     .unit = unit::allocations,
     .limit = 0,
     .ours = contender_of<steady_game>()},
};

} // namespace
} // namespace bench
