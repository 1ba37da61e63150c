// Looks up the ids of a temp query, and scans the index with them.
#pragma once

#include <tessera/query/detail/indexed_archetypes.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY void append_far_terms(const world_state& state, const set_members& all,
                                               const set_members& any, const set_members& none,
                                               borrowed_terms links, buffer<term_entry>& out) {
    if (!any.far_terms.empty() || !none.far_terms.empty()) {
        fail({"a query was given a relation term other than related in its any or none"},
             "Put it in all, where unrelated and via<R, without<T>> say what is not wanted.");
    }
    if (links.terms != nullptr && links.state != &state) {
        fail({"a query was given the relation_terms of another world"},
             "Ids differ between worlds: make them from the world that they are used in.");
    }
    out.append(all.far_terms);
    if (links.terms != nullptr) { out.append(links.terms->view()); }
    for (term_entry& each : out) {
        if (each.path != nullptr) { each.kind = role::far_filter; }
    }
}

TESSERA_DETAIL_BODY void indexed_archetypes::prepare(const world_state& state) {
    for (set_members* each : {&all_, &any_, &none_}) { each->resolve(state); }
    wanted_ = {};
    wanted_.options = options_;
    point_at_ids();
    wanted_.prepare(state.components);
    if (links_.terms != nullptr ||
        all_.far_terms.size() + any_.far_terms.size() + none_.far_terms.size() != 0) [[unlikely]] {
        buffer<term_entry> terms{state.memory};
        append_far_terms(state, all_, any_, none_, links_, terms);
        join_ = {*link_.unchecked(), terms.view(), join_use::one_pass, wanted_};
    }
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
