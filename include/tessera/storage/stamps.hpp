// The moments by which changes are tracked.
#pragma once

#include <cstdint>

namespace tessera {

/// A moment in one world's history. Stamps only grow, and zero is before everything.
using stamp = std::uint64_t;

} // namespace tessera
