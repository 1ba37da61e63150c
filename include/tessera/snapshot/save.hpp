// Writes a world in the save format.
#pragma once

#include <tessera/snapshot/schema.hpp>

#include <vector>

namespace tessera {

/// The bytes of a save file. A type that the world holds and the schema does not mention is
/// refused.
[[nodiscard]] std::vector<std::byte> save(const world& source, const schema& types);

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/save.ipp>
#endif
