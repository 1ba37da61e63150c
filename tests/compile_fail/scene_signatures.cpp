#include <tessera/scene.hpp>

namespace ts = tessera;

struct pose {
    float x;
};
struct marked {};
struct leads {};

template <>
struct ts::relation_traits<leads> {
    static constexpr bool acyclic = true;
};

void use(ts::world& world, ts::entity e) {
    const ts::tree_query<pose> poses{world};
    poses.each([](const pose*, pose&) {});
    ts::relate<marked>(world, e, e);
#if CASE == 1 // expect 1: a pointer to the parent's first term
    poses.each([](pose&) {});
#elif CASE == 2 // expect 2: the component that children inherit
    const ts::tree_query<ts::with<marked>, pose> filter_first{world};
#elif CASE == 3 // expect 3: call each_changed
    const ts::tree_query<pose, ts::changed<pose>> changed{world};
#elif CASE == 4 // expect 4: must be exclusive too
    ts::relate<leads>(world, e, e);
#elif CASE == 5 // expect 5: tessera: for_child is an argument of instantiate
    world.add(e, ts::for_child("arm", pose{}));
#elif CASE == 6 // expect 6: only reads across a link
    const ts::query<ts::via<marked, pose>> writes_target{world};
#elif CASE == 7 // expect 7: up climbs an exclusive relation
    const ts::query<ts::up<const pose, marked>> several_parents{world};
#endif
}
