// A component given by id, for the calls that take types known only at run time.
#pragma once

#include <tessera/storage/component_traits.hpp>

namespace tessera {

/// A component by id, and a value of its type to move from. A tag needs no value.
struct component_value {
    component_id id = no_component; ///< which component
    void* value = nullptr;          ///< the caller still destroys it
};

} // namespace tessera
