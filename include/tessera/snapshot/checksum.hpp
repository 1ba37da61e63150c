// One number by which peers can tell that their worlds are the same.
#pragma once

#include <tessera/snapshot/schema.hpp>

namespace tessera {

/// A hash of the entities and their order, the values, the enable bits, the resources and the
/// handles that come next. It does not depend on padding, addresses or component ids.
[[nodiscard]] std::uint64_t checksum(const world& source, const schema& types);

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/snapshot/detail/checksum.ipp>
#endif
