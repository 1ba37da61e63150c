// The relations that the model's scenes use, for features that must name every type in a world.
#pragma once

#include "model/model.hpp"

#include <tessera/scene.hpp>

namespace model::scenes {

struct likes {
    int value = 0;
};
struct follows {
    int value = 0;
};

/// Offers the checks of the relation terms for as long as the result lives.
std::unique_ptr<feature> check_relation_terms(session& run);

} // namespace model::scenes

template <>
struct tessera::relation_traits<model::scenes::follows> {
    static constexpr bool exclusive = true;
};
