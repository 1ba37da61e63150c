// Why an entity does not match a query.
#pragma once

#include <tessera/inspect/detail/entity_text.hpp>

namespace tessera {

/// Every reason that the entity does not match, as in "it has no velocity; it has frozen". Empty if
/// it matches. It starts no pass, so a `changed` term loses nothing.
template <class... Terms>
[[nodiscard]] std::string why_not(const query<Terms...>& asked, entity handle) {
    const detail::query_core& core = detail::query_access::core(asked);
    return detail::mismatch_text(core.state(), core.wanted(), handle);
}

/// Every reason that the entity does not match a temp or run-time query. Empty if it matches.
template <detail::described_query Query>
[[nodiscard]] std::string why_not(const Query& asked, entity handle) {
    const auto bottom = asked.archetypes();
    return detail::mismatch_text(bottom.state(), bottom.wanted(), handle);
}

} // namespace tessera
