// A user's shared library, which works on a world that the program owns.
#pragma once

#include <tessera/core.hpp>

struct fuel {
    int litres = 0;
};

/// Takes a litre from each entity, and destroys those that run dry.
void burn(tessera::world& world);
