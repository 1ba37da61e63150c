// The bodies of suspects.hpp.
#pragma once

#include <tessera/scene/detail/suspects.hpp>

namespace tessera::detail {

template <class Lazy>
TESSERA_DETAIL_BODY void basic_suspect_finder<Lazy>::begin(slice<const followed_relation> relations,
                                                           std::size_t budget) noexcept {
    relations_ = relations;
    budget_ = budget;
    suspects_.clear();
    targets_.clear();
    ends_.clear();
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_suspect_finder<Lazy>::add_rows(chunk_ref home, block_index block,
                                                              std::uint64_t rows, bool is_source) {
    const auto having = [&](column_ref values) {
        return values ? presence{values, true}.bits(block) : 0;
    };
    const auto for_each_of = [&](std::uint64_t chosen, auto visit) {
        for_each_bit(targets_.size() < budget_ ? rows & chosen : 0,
                     [&](row_index bit) { visit(home.entities()[block * block_rows + bit]); });
    };
    if (is_source) {
        for_each_of(having(home.handles()), [&](entity changed) { suspect_sources(0, changed); });
    }
    std::uint64_t reached = 0;
    for (const followed_relation& each : relations_) {
        reached |= having(home.find(each.incoming));
        if (!each.type->has_link_entities()) { continue; }
        // What happens to an entity that holds a link happens to the link's source.
        for_each_of(having(home.find(each.link)), [&](entity holder) {
            const link_fields* const link = link_lists{state_, *each.type}.link_in(holder);
            if (link == nullptr) { return; }
            suspect_sources(0, link->ends[side_source]);
            for (const followed_relation& by : relations_) {
                suspect_reaching(*by.type, link->ends[side_source]);
            }
        });
    }
    for_each_of(reached, [&](entity changed) { targets_.push_back(changed); });
    if (targets_.size() >= budget_) { budget_ = 0; }
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_suspect_finder<Lazy>::finish() {
    for (const followed_relation& by : relations_) {
        if (budget_ == 0) { return; }
        link_lists{state_, *by.type}.with_incoming(
            targets_.view(), [&](entity changed) { suspect_reaching(*by.type, changed); });
    }
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_suspect_finder<Lazy>::deal(std::uint32_t shares) {
    const auto share_of = [&](entity suspect) { return place_of(state_, suspect).home % shares; };
    ends_.pad_to(shares, 0);
    for (const entity each : suspects_) { ++ends_[share_of(each)]; }
    std::size_t total = 0;
    for (std::size_t& each : ends_) { each = std::exchange(total, total + each); }
    dealt_.clear();
    dealt_.extend(total);
    for (const entity each : suspects_) { dealt_[ends_[share_of(each)]++] = each; }
}

template <class Lazy>
TESSERA_DETAIL_BODY entity_span
basic_suspect_finder<Lazy>::share(std::uint32_t which) const noexcept {
    if (ends_.empty()) { return suspects_.view(); }
    return dealt_.view().first(ends_[which]).subspan(which != 0 ? ends_[which - 1] : 0);
}

/// Suspects all that get to an entity by a last link of one relation, at any place on any path.
template <class Lazy>
inline void basic_suspect_finder<Lazy>::suspect_reaching(const relation_type& relation,
                                                         entity changed) {
    for (std::uint32_t hop = 1; hop < paths_.hops().size(); ++hop) {
        if (paths_.hops()[hop].relation == &relation) { suspect_sources(hop, changed); }
    }
    for (const link_paths::question& asked : paths_.questions()) {
        if (asked.kind == step_kind::nearest && asked.relation == &relation) {
            suspect_below(asked, changed);
        }
    }
}

/// Suspects all that get to `reached` by a hop.
template <class Lazy>
inline void basic_suspect_finder<Lazy>::suspect_sources(std::uint32_t hop, entity reached) {
    if (budget_ == 0) { return; }
    --budget_;
    if (hop == 0) { return suspects_.push_back(reached); }
    const link_paths::hop& way = paths_.hops()[hop];
    for_each_source(*way.relation, reached,
                    [&](entity from) { suspect_sources(way.parent, from); });
}

/// Suspects all whose climb gets as far as `top`.
template <class Lazy>
inline void basic_suspect_finder<Lazy>::suspect_below(const link_paths::question& asked,
                                                      entity top) {
    to_descend_.clear();
    to_descend_.push_back(top);
    while (!to_descend_.empty() && budget_ != 0) {
        const entity above = to_descend_.back();
        to_descend_.pop_back();
        for_each_source(*asked.relation, above, [&](entity below) {
            suspect_sources(asked.hop, below);
            const row_ref at = row_of(state_, below);
            const bool ends_climbs = is_seen(at, options_) && paths_.find(at, asked, options_);
            if (below != top && !ends_climbs) { to_descend_.push_back(below); }
        });
    }
}

template <class Lazy>
inline void basic_suspect_finder<Lazy>::for_each_source(const relation_type& relation,
                                                        entity target,
                                                        function_ref<void(entity)> visit) {
    const link_lists links{state_, relation};
    if (links.list_of(target, side_target).count >= budget_) {
        budget_ = 0;
        return;
    }
    links.for_each_incoming(target,
                            [&](const link_fields& link) { visit(link.ends[side_source]); });
}

#if defined(TESSERA_COMPILED)
template class basic_suspect_finder<lazy>;
#endif

} // namespace tessera::detail
