#include <tessera/computed.hpp>

namespace ts = tessera;

struct health {
    int points;
};

void use(ts::world& world) {
#if CASE == 0
    const ts::computed count{world, [](ts::query<const health>& all) { return all.count(); }};
#elif CASE == 1 // expect 1: tessera: the function of a computed or group only reads
    const ts::computed count{world, [](ts::query<health>& all) { return all.count(); }};
#elif CASE == 2 // expect 2: tessera: the function of a group reads one entity
    const ts::entity_group low{world, [](health& each) { return each.points < 0; }};
#elif CASE == 3 // expect 3: tessera: after the function, pass each computed
    const ts::computed twice{world, [](const ts::computed<int>& one) { return one.value(); }};
#endif
}
