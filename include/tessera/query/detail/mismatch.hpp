// Why a query does not match an entity.
#pragma once

#include <tessera/query/detail/matcher.hpp>

namespace tessera::detail {

/// One reason, as a clause: some words, the names of some components, and more words.
struct mismatch {
    std::string_view before;
    id_span components{};
    std::string_view after{};
};

/// Visits every reason that a filter rejects an entity. One may come twice.
void for_each_mismatch(const store& data, const filter& wanted, entity handle,
                       function_ref<void(const mismatch&)> visit);

/// Says why a query cannot hand out the `asked` component of an entity or, if it `is_far`, of one
/// that this leads to.
[[noreturn]] void refuse_mismatch(const store& data, const filter& wanted, entity handle,
                                  const component_type& asked, bool is_far = false);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/mismatch.ipp>
#endif
