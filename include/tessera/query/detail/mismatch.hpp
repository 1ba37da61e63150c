// The refusal of an entity that a query does not match.
#pragma once

#include <tessera/query/detail/matcher.hpp>

namespace tessera::detail {

/// Says why a query cannot hand out the `asked` component of an entity.
[[noreturn]] void refuse_mismatch(const store& data, const filter& wanted, entity handle,
                                  const component_type& asked);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/mismatch.ipp>
#endif
