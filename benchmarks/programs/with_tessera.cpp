// The small program whose compile time is measured. with_entt.cpp does the same work.
#include <tessera/core.hpp>

namespace {

struct position {
    float x, y, z;
};

struct velocity {
    float x, y, z;
};

struct health {
    int points;
};

} // namespace

int main() {
    tessera::world world;
    const auto runner = world.create(position{}, velocity{1, 0, 0});
    const auto victim = world.create(position{}, velocity{2, 0, 0});
    world.add(runner, health{100});
    world.destroy(victim);

    tessera::query<position, const velocity> moving{world};
    moving.each([](position& place, const velocity& speed) { place.x += speed.x; });

    int total = 0;
    tessera::query<const health> living{world};
    living.each([&](const health& life) { total += life.points; });
    world.remove<health>(runner);

    return total == 100 && world.get<const position>(runner).x == 1 ? 0 : 1;
}
