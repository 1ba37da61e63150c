// Saves a world to memory.
#pragma once

#include <tessera/snapshot/detail/world_saver.hpp>
#include <tessera/snapshot/save.hpp>

namespace tessera {

TESSERA_DETAIL_BODY std::vector<std::byte> save(const world& source, const schema& types) {
    const detail::schema_pass pass{source, types, "saved the world"};
    detail::world_saver saver{pass};
    return {saver.bytes().begin(), saver.bytes().end()};
}

} // namespace tessera
