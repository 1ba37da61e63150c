#include <tessera/query/description.hpp>

struct health {
    int points;
};

#if CASE // expect: an entity is not a component
const tessera::component_set wanted{tessera::type_pack<health, tessera::entity>{}};
#else
const tessera::component_set wanted{tessera::type_pack<health>{}};
#endif
