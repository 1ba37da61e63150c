#include "engine.hpp"

void burn(tessera::world& world) {
    tessera::commands later{world};
    tessera::query<fuel>{world}.each([&](tessera::entity self, fuel& tank) {
        if (--tank.litres == 0) { later.destroy(self); }
    });
    later.apply();
}
