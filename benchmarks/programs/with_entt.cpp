// The README's program, written with EnTT. The compile rows measure both.
#include <entt/entt.hpp>

#include <cstdio>

struct position {
    float x, y;
};
struct velocity {
    float x, y;
};

int main() {
    entt::registry registry;
    const entt::entity ball = registry.create();
    registry.emplace<position>(ball, position{0, 10});
    registry.emplace<velocity>(ball, velocity{2, 0});

    for (int i = 0; i < 3; ++i) {
        registry.view<velocity>().each([](velocity& v) { v.y -= 1; });
        registry.view<position, const velocity>().each([](position& p, const velocity& v) {
            p.x += v.x;
            p.y += v.y;
        });
    }

    auto [x, y] = registry.get<position>(ball);
    std::printf("%g, %g\n", x, y); // 6, 4
}
