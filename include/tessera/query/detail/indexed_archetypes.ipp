// Looks up the ids of a temp query, and scans the index with them.
#pragma once

#include <tessera/query/detail/indexed_archetypes.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void indexed_archetypes::prepare(const world_state& state) {
    for (set_members* each : {&all_, &any_, &none_}) { each->resolve(state); }
    wanted_ = {};
    wanted_.options = options_;
    point_at_ids();
    wanted_.prepare(state.components);
    known_ = state.components.all().size();
    any_signature_ = group_.empty() ? ~std::uint64_t{0} : 0;
    for (const component_id id : group_) {
        any_signature_ |= state.components.is_sparse(id) ? ~std::uint64_t{0} : signature_bit(id);
    }
}

TESSERA_DETAIL_BODY slice<const archetype_entry>
indexed_archetypes::from_first_match(slice<const archetype_entry> among) const noexcept {
    const std::uint64_t needs_all = wanted_.signature;
    const std::uint64_t needs_any = any_signature_;
    const archetype_entry* const last = among.data() + among.size();
    for (const archetype_entry* at = among.data(); at != last; ++at) {
        if ((at->signature & needs_all) == needs_all && (at->signature & needs_any) != 0 &&
            filter::admits(wanted_.judge(*link_.unchecked(), *at), *at->type)) {
            return {at, static_cast<std::size_t>(last - at)};
        }
    }
    return {};
}

} // namespace tessera::detail
