// The relations that the model's scenes use, for features that must name every type in a world.
#pragma once

#include <tessera/scene.hpp>

namespace model::scenes {

struct likes {
    int value = 0;
};
struct follows {
    int value = 0;
};

} // namespace model::scenes

template <>
struct tessera::relation_traits<model::scenes::follows> {
    static constexpr bool exclusive = true;
};
