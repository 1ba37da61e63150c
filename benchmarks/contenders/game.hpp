// The rules of a game: seven systems over six components in mixed archetypes. In each frame one
// entity in a hundred dies and another is born.
#pragma once

#include "contenders/populations.hpp"

#include <tessera/schedule.hpp>

namespace bench {

struct poison {
    int strength;
};
struct sprite {
    int frame;
    int layer;
};

constexpr int life_span = 100;
constexpr int kinds = 8;

struct lifetime {
    int frames_left;
    /// The entity that is born when this one dies has the same number.
    int number;

    [[nodiscard]] int kind() const { return number % kinds; }
};

inline constexpr auto move = [](position& place, const velocity& speed) {
    place = {place.x + speed.x * 0.5F, place.y + speed.y * 0.5F, place.z + speed.z * 0.5F};
};
inline constexpr auto steer = [](const position& place, velocity& speed) {
    speed = {speed.x - place.x * 0.125F, speed.y - place.y * 0.125F, speed.z - place.z * 0.125F};
};
inline constexpr auto hurt = [](health& life, const poison& dose) { life.points -= dose.strength; };
inline constexpr auto heal = [](health& life) { life.points = std::min(life.points + 1, 200); };
inline constexpr auto animate = [](sprite& look, const health& life) {
    look.frame += life.points > 50 ? 1 : 2;
};
inline constexpr auto stack = [](sprite& look, const position& place) {
    look.layer = place.y > 0 ? 1 : 0;
};

/// Calls `make` with the components of a new entity of one kind.
template <class Make>
void spawn(lifetime age, Make&& make) {
    const position place{static_cast<float>(age.kind()), 1, 0};
    const velocity speed = velocity::from_key(age.kind());
    switch (age.kind()) {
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
    return {static_cast<int>(index / kinds % life_span) + 1, static_cast<int>(index)};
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

/// The lifetime of the entity with a number after some frames, and how many of them it has lived.
constexpr std::pair<lifetime, int> life_after(std::size_t number, std::size_t frames) {
    const lifetime first = first_life(number);
    const auto runs = static_cast<int>(frames);
    const bool is_first = runs < first.frames_left;
    const int lived = is_first ? runs : (runs - first.frames_left) % life_span;
    return {{(is_first ? first.frames_left : life_span) - lived, first.number}, lived};
}

/// Replays the present life of each entity. `damage` takes the frames that an entity has left, and
/// returns the health that it loses after the six systems of that frame.
void expect_played(result_check& result, std::size_t size, std::size_t frames, const totals& found,
                   const auto& damage) {
    totals wanted;
    for (std::size_t index = 0; index < size; ++index) {
        const std::pair<lifetime, int> now = life_after(index, frames);
        spawn(now.first, [&](auto... values) {
            for (int ago = now.second; ago > 0; --ago) {
                run_on<position, velocity>(move, values...);
                run_on<position, velocity>(steer, values...);
                run_on<health, poison>(hurt, values...);
                run_on<health>(heal, values...);
                run_on<sprite, health>(animate, values...);
                run_on<sprite, position>(stack, values...);
                run_on<health>(
                    [&](health& life) { life.points -= damage(now.first.frames_left + ago); },
                    values...);
            }
            (wanted.add(values), ...);
        });
    }
    result.expect_equal(found.places, wanted.places, "the sum of the positions");
    result.expect_equal(found.points, wanted.points, "the sum of the health");
    result.expect_equal(found.frames, wanted.frames, "the sum of the sprites");
    result.expect_equal(found.lives, wanted.lives, "the sum of the lifetimes");
}

/// Adds all the systems but the one that counts lifetimes down.
inline void add_six_systems(ts::schedule& frame) {
    frame.add("move", move);
    frame.add("steer", steer);
    frame.add("hurt", hurt);
    frame.add("heal", heal);
    frame.add("animate", animate);
    frame.add("stack", stack);
}

inline totals totals_of(ts::world& world) {
    totals found;
    const auto add = [&]<class T>(T /*type*/) {
        ts::query<const T>{world}.each([&](const T& value) { found.add(value); });
    };
    add(position{}), add(health{}), add(sprite{}), add(lifetime{});
    return found;
}

#ifdef TESSERA_BENCH_HAS_ENTT

/// A pool has one owner, so the two sprite systems get a partly owning group and a view.
template <class Handle>
struct entt_stage {
    entt::basic_registry<Handle> registry;
    std::tuple<entt::storage_for_t<position, Handle>&, entt::storage_for_t<velocity, Handle>&,
               entt::storage_for_t<health, Handle>&, entt::storage_for_t<poison, Handle>&,
               entt::storage_for_t<sprite, Handle>&, entt::storage_for_t<lifetime, Handle>&>
        pools{pool<position>(), pool<velocity>(), pool<health>(),
              pool<poison>(),   pool<sprite>(),   pool<lifetime>()};

    template <class T>
    auto& pool() {
        return registry.template storage<T>();
    }
    auto moving() { return registry.template group<position, velocity>(); }
    auto poisoned() { return registry.template group<health, poison>(); }
    auto animated() { return registry.template group<sprite>(entt::get<health>); }

    entt_stage() {
        moving();
        poisoned();
        animated();
    }

    Handle create(auto... values) {
        const Handle made = registry.create();
        (std::get<entt::storage_for_t<decltype(values), Handle>&>(pools).emplace(made, values),
         ...);
        return made;
    }

    void run_six_systems() {
        moving().each(move);
        moving().each(steer);
        poisoned().each(hurt);
        registry.template view<health>().each(heal);
        animated().each(animate);
        registry.template view<sprite, position>().each(stack);
    }

    totals sum() {
        totals found;
        const auto add = [&]<class T>(T /*type*/) {
            for (const T& value : pool<T>()) { found.add(value); }
        };
        add(position{}), add(health{}), add(sprite{}), add(lifetime{});
        return found;
    }
};

#endif

} // namespace bench
