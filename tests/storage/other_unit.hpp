// What `other_unit.cpp` does with its own `secret`, and with NDEBUG set the other way.
#pragma once

#include <tessera/base/entity.hpp>

namespace tessera {
class world;
} // namespace tessera

namespace other_unit {

void give_secret(tessera::world& world, tessera::entity e, int value);
/// Adds each secret to its entity's `test::health`, and returns how many there were.
int heal_by_secrets(tessera::world& world);

} // namespace other_unit
