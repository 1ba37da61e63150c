// Compares the stamps of a computed's inputs with those that it last saw.
#pragma once

#include <tessera/computed/detail/inputs.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY bool query_input::has_changed() {
    world_state& state = core_.state();
    bool written = false;
    for (const component_id id : values_) { written = written || is_newer(state, id); }
    if (!written && !is_newer(state, entity_column_id)) { return false; }
    for (const cached_match& each : core_.refresh()) {
        if (filter::admits(each.found, *each.type) && has_newer_match(each, written)) {
            return true;
        }
    }
    // A match that went left no stamp on a match, unless another took its row.
    if (is_newer(state, entity_column_id) && population() != population_) { return true; }
    seen_ = state.clock.tick();
    return false;
}

TESSERA_DETAIL_BODY void query_input::mark_seen(stamp now, bool anew) {
    if (anew || is_newer(core_.state(), entity_column_id)) { population_ = population(); }
    seen_ = now;
}

TESSERA_DETAIL_COLD_BODY buffer<term_entry>
query_input::untracked(world_state& state, std::span<const term_entry> terms) {
    buffer<term_entry> plain{state.memory};
    plain.append(terms);
    for (term_entry& each : plain) {
        if (each.kind == role::changed || each.kind == role::added) { each.kind = role::with; }
    }
    return plain;
}

TESSERA_DETAIL_BODY bool query_input::has_newer_match(const cached_match& match,
                                                      bool written) const noexcept {
    const bool moved = match.type->membership.get() > seen_;
    if (moved && is_whole(match)) { return true; }
    if (!moved && !written) { return false; }
    matched_rows chosen;
    for (const chunk* home : match.type->used_chunks()) {
        const std::uint64_t newer = newer_blocks(*home, seen_);
        if (newer == 0 || !core_.wanted().select(*home, home->rows(), chosen)) { continue; }
        bool found = false;
        for_each_bit(newer, [&](block_index at) { found = found || bits_of(chosen, at) != 0; });
        if (found) { return true; }
    }
    return false;
}

TESSERA_DETAIL_BODY std::size_t query_input::population() const {
    std::size_t total = 0;
    matched_rows chosen;
    for (const cached_match& each : core_.refresh()) {
        if (is_whole(each)) {
            total += each.type->size();
        } else if (filter::admits(each.found, *each.type)) {
            for (const chunk* home : each.type->used_chunks()) {
                total += core_.wanted().select(*home, home->rows(), chosen) ? chosen.count() : 0;
            }
        }
    }
    return total;
}

TESSERA_DETAIL_COLD_BODY void input_list::add_query(std::span<const term_entry> terms) {
    queries_.emplace_back(state_, terms);
}

TESSERA_DETAIL_COLD_BODY void input_list::add_structure() {
    queries_.emplace_back(state_, std::span<const term_entry>{}, query_options{true, true, true});
}

TESSERA_DETAIL_COLD_BODY void input_list::add_reads(access_span reads) {
    for (const access_entry& each : reads) {
        if (each.kind == access_kind::resource) {
            resources_.push_back(&state_.resources.open(id_of(state_, *each.type)));
        } else if (each.kind == access_kind::component) {
            const term_entry term{each.type, role::optional};
            queries_.emplace_back(state_, std::span{&term, 1}, query_options{true, true, true});
        }
    }
}

TESSERA_DETAIL_BODY bool input_list::has_changed() {
    for (const resource_slot* each : resources_) {
        if (each->written.get() > seen_) { return true; }
    }
    for (query_input& each : queries_) {
        if (each.has_changed()) { return true; }
    }
    return false;
}

TESSERA_DETAIL_BODY void input_list::mark_seen(stamp now, bool anew) {
    for (query_input& each : queries_) { each.mark_seen(now, anew); }
    seen_ = now;
}

} // namespace tessera::detail
