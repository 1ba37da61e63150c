#include <tessera/command/commands.hpp>

struct health {};

void use(tessera::commands& later, tessera::entity e) {
    later.call([](tessera::world&, tessera::entity) {}, e);
#if CASE == 1 // expect 1: tessera: call needs a function of a tessera::world&
    later.call([](tessera::entity) {}, e);
#elif CASE == 2 // expect 2: tessera: add takes values
    later.add(e);
#elif CASE == 3 // expect 3: tessera: one call names a component type twice
    later.create(health{}, health{});
#endif
}
