// The small program whose compile time is measured. with_tessera.cpp does the same work.
#include <entt/entity/registry.hpp>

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
    entt::registry registry;
    const auto runner = registry.create();
    registry.emplace<position>(runner);
    registry.emplace<velocity>(runner, velocity{1, 0, 0});
    const auto victim = registry.create();
    registry.emplace<position>(victim);
    registry.emplace<velocity>(victim, velocity{2, 0, 0});
    registry.emplace<health>(runner, health{100});
    registry.destroy(victim);

    const auto moving = registry.view<position, const velocity>();
    moving.each([](position& place, const velocity& speed) { place.x += speed.x; });

    int total = 0;
    const auto living = registry.view<const health>();
    living.each([&](const health& life) { total += life.points; });
    registry.remove<health>(runner);

    return total == 100 && registry.get<position>(runner).x == 1 ? 0 : 1;
}
