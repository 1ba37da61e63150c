// Spreads entities over many archetypes.
#pragma once

#include "contenders/populations.hpp"

#include <utility>

namespace bench {

/// Gives the entity `tag<N>` for each bit N below `Bits` that is set in the mask, lowest first.
template <std::size_t Bits>
void add_tags(ts::world& world, ts::entity entity, std::size_t mask) {
    [&]<std::size_t... Bit>(std::index_sequence<Bit...>) {
        (((mask >> Bit & 1U) != 0 ? void(world.add(entity, tag<Bit>{})) : void()), ...);
    }(std::make_index_sequence<Bits>{});
}

} // namespace bench
