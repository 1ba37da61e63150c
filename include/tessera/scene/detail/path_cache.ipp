// Lists the chunks that have changed, and follows the links of their suspects again.
#pragma once

#include <tessera/scene/detail/path_cache.hpp>

namespace tessera::detail {

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_path_cache<Lazy>::basic_path_cache(world_state& state,
                                                                  const link_paths& followed,
                                                                  query_options options)
    : table{state.memory, followed.width(), followed.has_several()}, state_{state},
      paths_{followed}, options_{options}, watchers_{state},
      members_{state.memory, options.ignore_enable_bits}, watched_{state.memory},
      relations_{state.memory}, climbs_{state.memory}, listed_{state.memory},
      pieces_{state.memory} {}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_path_cache<Lazy>::~basic_path_cache() {
    for (climb_memory*& each : climbs_) { unmake(climbs_.memory(), each); }
    for (piece*& each : pieces_) { unmake(pieces_.memory(), each); }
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
TESSERA_DETAIL_BODY void basic_path_cache<Lazy>::refresh(const filter& rows, stamp news,
                                                         bool for_values) {
    const bool is_all_new = !is_built_ || !is_watching_;
    const bool has_changed = is_all_new || is_stale();
    if (!has_changed && !for_values) { return; }
    const bool has_moved = is_all_new || table.columns.have_moved(state_);
    if (!has_moved && !has_changed) { return; }

    is_built_ = false;
    if (has_changed) { table.reserve(chunk_index_limit(state_)); }
    const stamp now = is_watching_ ? state_.clock.tick() : 0;
    const visit_table::round stamps{news != 0 ? news : now, notes_writes_ ? seen_ : ~stamp{0},
                                    is_all_new};
    const std::size_t budget = has_moved ? 0 : rows_ + std::size_t{4} * block_rows;
    if (is_watching_ && find_suspects(rows, is_all_new, budget)) {
        follow_suspects(rows, stamps);
    } else {
        follow_all(rows, stamps);
    }
    seen_ = now;
    is_built_ = true;
}

template <class Lazy>
inline void basic_path_cache<Lazy>::divide(std::size_t rows) {
    constexpr std::size_t worth_sharing = 1024;
    bool is_shared = rows >= worth_sharing;
    for (const link_paths::question& asked : paths_.questions()) {
        // Each piece would climb, and remember, the whole of a long chain.
        is_shared = is_shared && asked.kind != step_kind::nearest;
    }
    in_use_ = is_shared ? parallel_section::wanted_pieces(state_, 2) : 1;
    while (pieces_.size() < in_use_) {
        pieces_.make_room(1);
        pieces_.push_back(make<piece>(pieces_.memory(), paths_, options_));
    }
}

/// Visits one piece's share of the listed chunks.
template <class Lazy>
template <class Visitor>
void basic_path_cache<Lazy>::for_each_listed(std::uint32_t number, Visitor visit) const {
    for (std::size_t at = number; at < listed_.size(); at += in_use_) { visit(listed_[at]); }
}

template <class Lazy>
inline bool basic_path_cache<Lazy>::find_suspects(const filter& rows, bool is_all_new,
                                                  std::size_t budget) {
    listed_.clear();
    list_members(rows, is_all_new);
    if (budget != 0) { list_written(); }
    divide(suspects_); // the best guess is that this refresh is like the last
    run_pieces(state_, in_use_, [&](std::uint32_t number) {
        suspect_finder& finder = pieces_[number]->finder;
        finder.begin(relations_.view(), budget);
        for_each_listed(number, [&](const listed_chunk& each) { scan(each, finder); });
        finder.finish();
    });
    std::size_t steps = 0;
    for (const piece* each : pieces_.view().first(in_use_)) {
        steps += budget - each->finder.steps_left();
    }
    return steps < budget;
}

/// Lists the chunks that a path can pass through, for what has come, gone, moved or been switched.
template <class Lazy>
inline void basic_path_cache<Lazy>::list_members(const filter& rows, bool is_all_new) {
    if (!is_all_new && !detail::is_stale(state_, entity_column_id, seen_)) { return; }
    members_.begin_round(is_all_new, rows, chunk_index_limit(state_));
    for_each_archetype(state_, entity_column_id, [&](archetype_ref type) {
        const bool has_sources = is_candidate(state_, rows, type);
        type.for_each_chunk([&](chunk_ref home) {
            bool is_passed = has_sources;
            for (const followed_relation& each : relations_) {
                is_passed = is_passed || home.find(each.incoming) || home.find(each.link);
            }
            if (is_passed) { listed_.push_back({home, {}, has_sources}); }
        });
    });
}

template <class Lazy>
inline void basic_path_cache<Lazy>::list_written() {
    for (const component_id id : watched_) {
        if (!detail::is_stale(state_, id, seen_)) { continue; }
        const bool is_link = relation_behind(*state_.components[id].type) != nullptr;
        for_each_chunk_having(state_, id, [&](chunk_ref home, column_ref values) {
            if (stale_rows{values, seen_}.any()) { listed_.push_back({home, values, is_link}); }
        });
    }
}

template <class Lazy>
inline void basic_path_cache<Lazy>::scan(const listed_chunk& listed, suspect_finder& finder) {
    const chunk_ref home = listed.home;
    if (!listed.values) {
        row_mask changed;
        for_each_bit(members_.compare(home, seen_, changed), [&](block_index block) {
            finder.add_rows(home, block, changed.words[block], listed.has_sources);
        });
    } else if (finder.steps_left() != 0) {
        const stale_rows stale{listed.values, seen_};
        for_each_bit(stale.blocks(home.size()), [&](block_index block) {
            const std::uint64_t rows =
                home.rows().bits_in(block) & presence{listed.values, true}.bits(block);
            finder.add_rows(home, block, stale.among(block, rows), listed.has_sources);
        });
    }
}

template <class Lazy>
inline void basic_path_cache<Lazy>::follow_suspects(const filter& rows, visit_table::round stamps) {
    const std::uint32_t finders = in_use_;
    suspects_ = 0;
    for (const piece* each : pieces_.view().first(finders)) {
        suspects_ += each->finder.share(0).size();
    }
    divide(suspects_);
    run_pieces(state_, in_use_ > 1 ? finders : 0,
               [&](std::uint32_t number) { pieces_[number]->finder.deal(in_use_); });
    const auto follow_share = [&](std::uint32_t number, path_search& search,
                                  const visit_table::round& own) {
        const auto prepare = [&](entity each) { table.prefetch(row_of(state_, each)); };
        const auto follow_suspect = [&](entity each) {
            const row_ref at = row_of(state_, each);
            if (!at) { return; }
            rows.matches_own_terms(state_, at) ? follow(search, at, own) : table.finish({at}, own);
        };
        for (const piece* from : pieces_.view().first(finders)) {
            const entity_span suspects = from->finder.share(number);
            if (suspects.empty()) { continue; }
            link_lists{state_, *relations_[0].type}.with_held(suspects, prepare, follow_suspect);
        }
    };
    follow_in_pieces(stamps, follow_share);
}

template <class Lazy>
inline void basic_path_cache<Lazy>::follow_all(const filter& rows, visit_table::round stamps) {
    table.columns.clear();
    listed_.clear();
    std::size_t total = 0;
    for_each_candidate(state_, rows, [&](chunk_ref home) {
        listed_.push_back({home});
        total += home.size();
    });
    divide(total);
    const auto follow_share = [&](std::uint32_t number, path_search& search,
                                  const visit_table::round& own) {
        std::size_t followed = 0;
        for_each_listed(number, [&](const listed_chunk& listed) {
            const chunk_ref home = listed.home;
            matched_rows chosen;
            const bool has_rows = rows.select(home, chosen);
            for (block_index block = 0; block < home.rows().last_block(); ++block) {
                const std::uint64_t offered = has_rows ? chosen.bits_in(block) : 0;
                table.clear(home, block, ~offered, own.news);
                for_each_bit(offered, [&](row_index bit) {
                    follow(search, {home, block * block_rows + bit}, own);
                });
            }
            followed += has_rows ? chosen.count() : 0;
        });
        pieces_[number]->rows = followed;
    };
    follow_in_pieces(stamps, follow_share);
    rows_ = 0;
    for (const piece* each : pieces_.view().first(in_use_)) { rows_ += each->rows; }
}

template <class Lazy>
inline void basic_path_cache<Lazy>::follow_in_pieces(visit_table::round stamps,
                                                     follower follow_piece) {
    forget_climbs();
    run_pieces(state_, in_use_, [&](std::uint32_t number) {
        piece& own = *pieces_[number];
        own.columns.clear();
        path_search search{paths_, options_, {}, climbs_.data()};
        follow_piece(number, search, {stamps.news, stamps.since, stamps.is_all_new, &own.columns});
    });
    for (const piece* each : pieces_.view().first(in_use_)) { table.columns.add(each->columns); }
}

template <class Lazy>
inline void basic_path_cache<Lazy>::forget_climbs() {
    climbs_.pad_to(paths_.questions().size(), nullptr);
    for (std::size_t at = 0; at < climbs_.size(); ++at) {
        if (paths_.questions()[at].kind != step_kind::nearest) { continue; }
        climb_memory*& known = climbs_[at];
        if (known == nullptr) { known = make<climb_memory>(state_.memory, state_.memory); }
        known->passed.clear();
        known->ends.clear();
    }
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

#if defined(TESSERA_COMPILED)
template class basic_path_cache<lazy>;
#endif

} // namespace tessera::detail
