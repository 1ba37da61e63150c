// A user's first program. It succeeds only if the library did its work.
#include <tessera/tessera.hpp>

#include <cstdlib>

static_assert(TESSERA_VERSION_MAJOR + TESSERA_VERSION_MINOR > 0);

namespace ts = tessera;

struct position {
    int x = 0;
};

struct velocity {
    int x = 0;
};

int main() {
    ts::world world;
    const ts::entity ship = world.create(position{1}, velocity{2});
    const ts::entity rock = world.create(position{5});

    ts::query<position, const velocity> moving{world};
    moving.each([](position& p, const velocity& v) { p.x += v.x; });

    ts::commands later{world};
    later.destroy(rock);
    later.apply();

    return world.get<const position>(ship).x == 3 && !world.alive(rock) ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}
