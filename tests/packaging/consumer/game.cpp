// A program in the compiled mode. It succeeds only if its shared library did its work.
#include "engine.hpp"

#include <cstdlib>

#if !defined(TESSERA_COMPILED)
#error "tessera::compiled must define TESSERA_COMPILED"
#endif

int main() {
    tessera::world world;
    const tessera::entity full = world.create(fuel{9});
    const tessera::entity low = world.create(fuel{1});
    burn(world);
    return world.get<const fuel>(full).litres == 8 && !world.alive(low) ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}
