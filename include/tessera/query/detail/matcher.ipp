// The parts of matching that look at each term.
#pragma once

#include <tessera/query/detail/matcher.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void filter::prepare(const component_registry& components) noexcept {
    const auto note = [&](id_span ids, bool wanted) {
        for (const component_id id : ids) {
            if (!components.knows(id)) { continue; }
            has_sparse = has_sparse || components[id].type->sparse;
            options.include_prefabs =
                options.include_prefabs || (wanted && components[id].type->hides_entity);
        }
    };
    has_change_terms = !changed.empty() || !added.empty();
    note(all, true);
    note(none, false);
    for (const id_span group : any) { note(group, true); }
    for (const component_id id : all) {
        if (!components.is_sparse(id)) { signature |= signature_bit(id); }
    }
}

TESSERA_DETAIL_BODY owned_join::owned_join(world_state& state, slice<const term_entry> terms,
                                           join_use use, filter& wanted) {
    for (const term_entry& each : terms) {
        if (each.path == nullptr) { continue; }
        if (join_ == nullptr) { join_ = each.path->make(state, terms, wanted.options, use); }
        wanted.far_terms = join_;
        wanted.has_sparse = true;
        wanted.has_change_terms |= each.kind == role::far_changed && use != join_use::changes;
    }
}

TESSERA_DETAIL_BODY bool filter::matches(const store& data, location at) const noexcept {
    const row_ref row{at.home, at.row};
    return matches_own_terms(data, row) &&
           (far_terms == nullptr || far_terms->matches(row, since[stamp_written]));
}

TESSERA_DETAIL_BODY bool filter::matches_own_terms(const store& data, row_ref at) const noexcept {
    archetype& type = *at.home.raw().owner;
    matched_rows one;
    one.rows = {at.row, at.row + 1};
    return admits(judge(data, {&type, type.signature}), type) &&
           (takes_whole(type) || (narrow(at.home.raw(), one, false) && !one.empty()));
}

TESSERA_DETAIL_BODY bool filter::narrow(const chunk& home, matched_rows& out,
                                        bool by_far_terms) const noexcept {
    if (!keep_newer(home, changed, stamp_written, out) ||
        !keep_newer(home, added, stamp_added, out)) {
        return false;
    }
    for (const component_id id : all) {
        if (!keep_any(home, {&id, 1}, out)) { return false; }
    }
    for (const id_span group : any) {
        if (!keep_any(home, group, out)) { return false; }
    }
    for (const component_id id : none) {
        const column* const values = home.find(id);
        if (values == nullptr) { continue; }
        const presence rows{values, options.ignore_enable_bits};
        if (rows.is_total()) { return false; }
        if (rows.present != nullptr && values->metadata->present->count == 0) { continue; }
        out.keep([&](block_index block, std::uint64_t bits) { return bits & ~rows.bits(block); });
    }
    const row_mask* const off =
        options.include_disabled ? nullptr : home.columns()->disabled_rows();
    if (off != nullptr) {
        out.keep([&](block_index block, std::uint64_t bits) { return bits & ~off->words[block]; });
    }
    if (far_terms != nullptr && by_far_terms) { far_terms->keep(home, since[stamp_written], out); }
    return true;
}

inline bool filter::keep_any(const chunk& home, id_span group, matched_rows& out) const noexcept {
    row_mask found;
    bool any_found = false;
    for (const component_id id : group) {
        const column* const values = home.find(id);
        if (values == nullptr) { continue; }
        const presence rows{values, options.ignore_enable_bits};
        if (rows.is_total()) { return true; }
        for (block_index block = out.rows.first_block(); block < out.rows.last_block(); ++block) {
            found.words[block] = (any_found ? found.words[block] : 0) | rows.bits(block);
        }
        any_found = true;
    }
    if (any_found) {
        out.keep([&](block_index block, std::uint64_t bits) { return bits & found.words[block]; });
    }
    return any_found;
}

inline bool filter::keep_newer(const chunk& home, id_span ids, stamp_kind which,
                               matched_rows& out) const noexcept {
    for (const component_id id : ids) {
        const stale_rows stale{home.find(id), since[which], which};
        if (!stale.any()) { return false; }
        out.keep([&](block_index block, std::uint64_t bits) { return stale.among(block, bits); });
    }
    return true;
}

} // namespace tessera::detail
