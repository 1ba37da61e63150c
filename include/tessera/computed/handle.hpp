// Forwards from the path that `computed_base` had in release 0.1.
#pragma once

#include <tessera/computed/detail/node_with.hpp>
