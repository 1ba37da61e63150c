// Finds the rows that a change can reach, and follows their links again.
#pragma once

#include <tessera/scene/detail/path_cache.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY path_cache::path_cache(world_state& state, const link_paths& followed,
                                                query_options options)
    : table{state, followed.width(), followed.has_several()}, state_{state}, paths_{followed},
      options_{options}, watchers_{state}, watched_{state.memory}, relations_{state.memory},
      climbs_{state.memory}, suspects_{state.memory}, to_descend_{state.memory} {}

TESSERA_DETAIL_COLD_BODY path_cache::~path_cache() {
    for (climb_memory*& each : climbs_) { unmake(climbs_.memory(), each); }
}

inline void path_cache::add_watch(watched_stamp added) {
    watchers_.add(added);
    if (!contains(watched_, added.id)) { watched_.push_back(added.id); }
}

TESSERA_DETAIL_COLD_BODY void path_cache::watch(bool values) {
    require_unfrozen(state_, "began to watch the targets of links");
    notes_writes_ = values;
    const auto watch_type = [&](const component_type* type) {
        if (type != nullptr) {
            add_watch({id_of(state_, *type), stamp_written, stamps_follow::no});
        }
    };
    const auto watch_links = [&](const relation_type* relation) {
        if (relation == nullptr) { return; }
        for (const followed_relation& known : relations_) {
            if (known.type == relation) { return; }
        }
        relations_.push_back({relation, id_of(state_, *relation->link),
                              id_of(state_, *relation->lists[side_target])});
        watch_type(relation->link);
        watch_type(relation->lists[side_source]);
    };
    add_watch({entity_column_id});
    for (const link_paths::hop& way : paths_.hops()) { watch_links(way.relation); }
    for (const link_paths::question& asked : paths_.questions()) {
        watch_links(asked.relation);
        if (asked.value == link_paths::no_value || asked.kind == step_kind::handle) { continue; }
        // With a stamp for each block, a write to one target would reach the sources of 64.
        if (values) { add_watch({.id = id_of(state_, *asked.type), .each_row = true}); }
        // A sparse value that is replaced may get another address.
        if (asked.type->sparse) { watch_type(asked.type); }
    }
}

inline bool path_cache::is_stale() const noexcept {
    bool found = false;
    for (const component_id id : watched_) { found = found || detail::is_stale(state_, id, seen_); }
    return found;
}

TESSERA_DETAIL_BODY void path_cache::refresh(const filter& rows, stamp news, bool for_values) {
    const bool is_all_new = !is_built_ || watched_.empty() || replacements_ != state_.replacements;
    if (!is_all_new && !for_values && !is_stale()) { return; }
    const bool has_moved = is_all_new || table.have_columns_moved();
    if (!has_moved && !is_stale()) { return; }

    is_built_ = false;
    const stamp now = watched_.empty() ? 0 : state_.clock.tick();
    const visit_table::round stamps{news != 0 ? news : now, notes_writes_ ? seen_ : ~stamp{0},
                                    is_all_new};
    climbs_.pad_to(paths_.questions().size(), nullptr);
    for (std::size_t at = 0; at < climbs_.size(); ++at) {
        if (paths_.questions()[at].kind != step_kind::nearest) { continue; }
        if (climbs_[at] == nullptr) {
            climbs_[at] = make<climb_memory>(state_.memory, state_.memory);
        }
        climbs_[at]->passed.clear();
        climbs_[at]->ends.clear();
    }
    path_search search{paths_, options_, {}, climbs_.data()};
    const auto follow = [&](row_ref at) {
        visit_table::new_visits row{at};
        if (paths_.has_several()) {
            search.run(at,
                       [&](slice<const far_value> visit) { table.add(row, visit.data(), stamps); });
        } else if (search.run(at)) {
            table.add(row, search.values(), stamps);
        }
        table.finish(row, stamps);
    };

    const bool everything = has_moved || !find_suspects();
    if (everything) {
        table.forget_columns();
        suspects_.clear();
        rows_ = 0;
    }
    if (everything || detail::is_stale(state_, entity_column_id, seen_)) {
        for_each_candidate(state_, rows, [&](chunk_ref home) {
            follow_blocks(rows, home, everything, stamps.news, follow);
        });
    }
    for (const entity each : suspects_) {
        const row_ref at = row_of(state_, each);
        if (at && rows.matches_own_terms(state_, at)) { follow(at); }
    }
    seen_ = now;
    replacements_ = state_.replacements;
    is_built_ = true;
}

inline void path_cache::follow_blocks(const filter& rows, chunk_ref home, bool everything,
                                      stamp news, function_ref<void(row_ref)> follow) {
    const std::uint64_t blocks = everything ? row_range{0, home.rows().last_block()}.bits_in(0)
                                            : stale_rows{home.handles(), seen_}.blocks(home.size());
    if (blocks == 0) { return; }
    matched_rows chosen;
    const bool has_rows = rows.select(home, chosen);
    rows_ += everything && has_rows ? chosen.count() : 0;
    for_each_bit(blocks, [&](block_index block) {
        const std::uint64_t offered = has_rows ? chosen.bits_in(block) : 0;
        table.clear(home, block, ~offered, news);
        for_each_bit(offered, [&](row_index bit) { follow({home, block * block_rows + bit}); });
    });
}

inline bool path_cache::find_suspects() {
    budget_ = rows_ / 2 + std::size_t{4} * block_rows;
    suspects_.clear();
    for (const component_id id : watched_) {
        if (!detail::is_stale(state_, id, seen_)) { continue; }
        for_each_chunk_having(state_, id, [&](chunk_ref home, column_ref values) {
            if (budget_ != 0) { suspect_rows(home, values); }
        });
    }
    return budget_ != 0;
}

inline void path_cache::suspect_rows(chunk_ref home, column_ref stamped) {
    const stale_rows stale{stamped, seen_};
    const std::uint64_t blocks = stale.blocks(home.size());
    if (blocks == 0) { return; }
    const auto for_each_stale = [&](column_ref having, auto visit) {
        if (!having) { return; }
        const presence rows{having, true};
        const presence valued{stamped, true};
        for_each_bit(blocks, [&](block_index block) {
            const std::uint64_t present =
                home.rows().bits_in(block) & rows.bits(block) & valued.bits(block);
            for_each_bit(budget_ != 0 ? stale.among(block, present) : 0,
                         [&](row_index bit) { visit(home.entities()[block * block_rows + bit]); });
        });
    };
    // Where the members of a block have changed, its rows follow their own links again anyway.
    if (stamped.id() != entity_column_id) {
        for_each_stale(stamped, [&](entity changed) { suspect_sources(0, changed); });
    }
    for (const followed_relation& each : relations_) {
        for_each_stale(home.find(each.incoming),
                       [&](entity changed) { suspect_reaching(*each.type, changed); });
        if (!each.type->has_link_entities()) { continue; }
        // What happens to an entity that holds a link happens to the link's source.
        for_each_stale(home.find(each.link), [&](entity holder) {
            const link_fields* const link = link_lists{state_, *each.type}.link_in(holder);
            if (link == nullptr) { return; }
            suspect_sources(0, link->ends[side_source]);
            for (const followed_relation& by : relations_) {
                suspect_reaching(*by.type, link->ends[side_source]);
            }
        });
    }
}

/// Suspects all that get to an entity by a last link of one relation, at any place on any path.
inline void path_cache::suspect_reaching(const relation_type& relation, entity changed) {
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
inline void path_cache::suspect_sources(std::uint32_t hop, entity reached) {
    if (!spend()) { return; }
    if (hop == 0) { return suspects_.push_back(reached); }
    const link_paths::hop& way = paths_.hops()[hop];
    for_each_source(*way.relation, reached,
                    [&](entity from) { suspect_sources(way.parent, from); });
}

/// Suspects all whose climb gets as far as `top`.
inline void path_cache::suspect_below(const link_paths::question& asked, entity top) {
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

inline void path_cache::for_each_source(const relation_type& relation, entity target,
                                        function_ref<void(entity)> visit) {
    const link_lists links{state_, relation};
    if (links.list_of(target, side_target).count >= budget_) {
        budget_ = 0;
        return;
    }
    links.for_each(target, side_target, [&](entity /*holder*/, const link_fields& link) {
        visit(link.ends[side_source]);
    });
}

} // namespace tessera::detail
