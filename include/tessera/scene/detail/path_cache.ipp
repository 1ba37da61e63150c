// Finds the rows that a change can reach, and follows their links again.
#pragma once

#include <tessera/scene/detail/path_cache.hpp>

namespace tessera::detail {

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_path_cache<Lazy>::basic_path_cache(world_state& state,
                                                                  const link_paths& followed,
                                                                  query_options options)
    : table{state, followed.width(), followed.has_several()}, state_{state}, paths_{followed},
      options_{options}, watchers_{state}, members_{state.memory, options.ignore_enable_bits},
      watched_{state.memory}, relations_{state.memory}, climbs_{state.memory},
      suspects_{state.memory}, targets_{state.memory}, to_descend_{state.memory} {}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_path_cache<Lazy>::~basic_path_cache() {
    for (climb_memory*& each : climbs_) { unmake(climbs_.memory(), each); }
}

/// With a stamp for each block, a write to one target would reach the sources of 64.
template <class Lazy>
inline void basic_path_cache<Lazy>::watch_values(const component_type& type) {
    const component_id id = id_of(state_, type);
    if (contains(watched_, id)) { return; }
    watchers_.add({.id = id, .each_row = true});
    watched_.push_back(id);
}

template <class Lazy>
inline void basic_path_cache<Lazy>::watch_links(const relation_type* relation) {
    if (relation == nullptr) { return; }
    for (const followed_relation& known : relations_) {
        if (known.type == relation) { return; }
    }
    relations_.push_back(
        {relation, id_of(state_, *relation->link), id_of(state_, *relation->lists[side_target])});
    watch_values(*relation->link);
    if (relation->has_link_entities()) { watch_values(*relation->lists[side_source]); }
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY void basic_path_cache<Lazy>::watch(bool values) {
    require_unfrozen(state_, "began to watch the targets of links");
    is_watching_ = true;
    notes_writes_ = values;
    watchers_.add({entity_column_id});
    for (const link_paths::hop& way : paths_.hops()) { watch_links(way.relation); }
    for (const link_paths::question& asked : paths_.questions()) {
        watch_links(asked.relation);
        const component_id id = id_of(state_, *asked.type);
        members_.include({&id, 1});
        // A sparse value that is replaced may get another address.
        if (asked.value != link_paths::no_value && (values || asked.type->sparse)) {
            watch_values(*asked.type);
        }
    }
    members_.include(watched_.view());
}

template <class Lazy>
inline bool basic_path_cache<Lazy>::is_stale() const noexcept {
    bool found = detail::is_stale(state_, entity_column_id, seen_);
    for (const component_id id : watched_) { found = found || detail::is_stale(state_, id, seen_); }
    return found;
}

template <class Lazy>
inline void basic_path_cache<Lazy>::forget_climbs() {
    climbs_.pad_to(paths_.questions().size(), nullptr);
    for (std::size_t at = 0; at < climbs_.size(); ++at) {
        if (paths_.questions()[at].kind != step_kind::nearest) { continue; }
        if (climbs_[at] == nullptr) {
            climbs_[at] = make<climb_memory>(state_.memory, state_.memory);
        }
        climbs_[at]->passed.clear();
        climbs_[at]->ends.clear();
    }
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_path_cache<Lazy>::refresh(const filter& rows, stamp news,
                                                         bool for_values) {
    const bool is_all_new = !is_built_ || !is_watching_;
    if (!is_all_new && !for_values && !is_stale()) { return; }
    const bool has_moved = is_all_new || table.have_columns_moved();
    if (!has_moved && !is_stale()) { return; }

    is_built_ = false;
    const stamp now = is_watching_ ? state_.clock.tick() : 0;
    budget_ = has_moved ? 0 : rows_ + std::size_t{4} * block_rows;
    suspects_.clear();
    targets_.clear();
    if (is_watching_) {
        suspect_members(rows, is_all_new);
        suspect_written();
        suspect_by_targets();
    }

    forget_climbs();
    path_search search{paths_, options_, {}, climbs_.data()};
    const visit_table::round stamps{news != 0 ? news : now, notes_writes_ ? seen_ : ~stamp{0},
                                    is_all_new};
    if (budget_ == 0) {
        suspects_.clear();
        follow_all(search, rows, stamps);
    }
    follow_suspects(search, rows, stamps);
    seen_ = now;
    is_built_ = true;
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_path_cache<Lazy>::follow(path_search& search, row_ref at,
                                                        const visit_table::round& stamps) {
    visit_table::new_visits row{at};
    if (paths_.has_several()) {
        search.run(at, [&](slice<const far_value> visit) { table.add(row, visit.data(), stamps); });
    } else if (search.run(at)) {
        table.add(row, search.values(), stamps);
    }
    table.finish(row, stamps);
}

template <class Lazy>
inline void basic_path_cache<Lazy>::follow_suspects(path_search& search, const filter& rows,
                                                    const visit_table::round& stamps) {
    if (suspects_.empty()) { return; }
    link_lists{state_, *relations_[0].type}.with_held(
        suspects_.view(), [&](entity each) { table.prefetch(row_of(state_, each)); },
        [&](entity each) {
            const row_ref at = row_of(state_, each);
            if (!at) { return; }
            rows.matches_own_terms(state_, at) ? follow(search, at, stamps)
                                               : table.finish({at}, stamps);
        });
}

template <class Lazy>
inline void basic_path_cache<Lazy>::follow_all(path_search& search, const filter& rows,
                                               const visit_table::round& stamps) {
    table.forget_columns();
    rows_ = 0;
    for_each_candidate(state_, rows, [&](chunk_ref home) {
        matched_rows chosen;
        const bool has_rows = rows.select(home, chosen);
        for (block_index block = 0; block < home.rows().last_block(); ++block) {
            const std::uint64_t offered = has_rows ? chosen.bits_in(block) : 0;
            table.clear(home, block, ~offered, stamps.news);
            for_each_bit(offered, [&](row_index bit) {
                follow(search, {home, block * block_rows + bit}, stamps);
            });
        }
        rows_ += has_rows ? chosen.count() : 0;
    });
}

/// Suspects what has come, gone, moved or been switched, in the chunks that a path can pass
/// through.
template <class Lazy>
inline void basic_path_cache<Lazy>::suspect_members(const filter& rows, bool is_all_new) {
    if (!is_all_new && !detail::is_stale(state_, entity_column_id, seen_)) { return; }
    members_.begin_round(is_all_new, rows);
    for_each_archetype(state_, entity_column_id, [&](archetype_ref type) {
        const bool has_sources = is_candidate(state_, rows, type);
        type.for_each_chunk([&](chunk_ref home) {
            bool is_passed = has_sources;
            for (const followed_relation& each : relations_) {
                is_passed = is_passed || home.find(each.incoming) || home.find(each.link);
            }
            if (!is_passed) { return; }
            row_mask changed;
            for_each_bit(members_.compare(home, seen_, changed), [&](block_index block) {
                suspect_rows(home, block, changed.words[block], has_sources);
            });
        });
    });
}

template <class Lazy>
inline void basic_path_cache<Lazy>::suspect_written() {
    for (const component_id id : watched_) {
        if (budget_ == 0 || !detail::is_stale(state_, id, seen_)) { continue; }
        const bool is_link = relation_behind(*state_.components[id].type) != nullptr;
        for_each_chunk_having(state_, id, [&](chunk_ref home, column_ref values) {
            const stale_rows stale{values, seen_};
            for_each_bit(budget_ != 0 ? stale.blocks(home.size()) : 0, [&](block_index block) {
                const std::uint64_t rows =
                    home.rows().bits_in(block) & presence{values, true}.bits(block);
                suspect_rows(home, block, stale.among(block, rows), is_link);
            });
        });
    }
}

template <class Lazy>
inline void basic_path_cache<Lazy>::suspect_rows(chunk_ref home, block_index block,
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
inline void basic_path_cache<Lazy>::suspect_by_targets() {
    for (const followed_relation& by : relations_) {
        if (budget_ == 0) { return; }
        link_lists{state_, *by.type}.with_incoming(
            targets_.view(), [&](entity changed) { suspect_reaching(*by.type, changed); });
    }
}

/// Suspects all that get to an entity by a last link of one relation, at any place on any path.
template <class Lazy>
inline void basic_path_cache<Lazy>::suspect_reaching(const relation_type& relation,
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
inline void basic_path_cache<Lazy>::suspect_sources(std::uint32_t hop, entity reached) {
    if (budget_ == 0) { return; }
    --budget_;
    if (hop == 0) { return suspects_.push_back(reached); }
    const link_paths::hop& way = paths_.hops()[hop];
    for_each_source(*way.relation, reached,
                    [&](entity from) { suspect_sources(way.parent, from); });
}

/// Suspects all whose climb gets as far as `top`.
template <class Lazy>
inline void basic_path_cache<Lazy>::suspect_below(const link_paths::question& asked, entity top) {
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
inline void basic_path_cache<Lazy>::for_each_source(const relation_type& relation, entity target,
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
template class basic_path_cache<lazy>;
#endif

} // namespace tessera::detail
