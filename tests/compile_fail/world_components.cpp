#include <tessera/world/world.hpp>

struct health {
    int value;
};
struct immovable {
    immovable(immovable&&) = delete;
};
struct needy {};

template <>
struct tessera::component_traits<needy> {
    using needs = bundle<health>;
};

void use(tessera::world& world, const tessera::world& view, tessera::entity e) {
    world.get<health>(e).value = view.get<health>(e).value;
#if CASE == 1 // expect 1: read-only|const-qualified|const value
    world.get<const health>(e).value = 1;
#elif CASE == 2  // expect 2: read-only|const-qualified|const value
    view.get<health>(e).value = 1;
#elif CASE == 3  // expect 3: tessera: one call names a component type twice
    world.create(health{}, health{});
#elif CASE == 4  // expect 4: tessera: one call names a component type twice
    world.remove<health, const health>(e);
#elif CASE == 5  // expect 5: tessera: an entity cannot be a component
    world.add(e, e);
#elif CASE == 6  // expect 6: tessera: add takes values
    world.add(e);
#elif CASE == 7  // expect 7: tessera: a component or resource is a movable object type
    static_cast<void>(world.id_of<immovable>());
#elif CASE == 8  // expect 8: tessera: this callback does not take the arguments
    static_cast<void>(world.on_add<health>([](health&) {}));
#elif CASE == 9  // expect 9: tessera: one call names a component type twice
    world.create(health{}, tessera::bundle{health{}});
#elif CASE == 10 // expect 10: tessera: a bundle is not stored
    static_cast<void>(world.get<tessera::bundle<health>>(e));
#elif CASE == 11 // expect 11: tessera: declare it as static auto needs\(\)
    world.add<needy>(e);
#endif
}
