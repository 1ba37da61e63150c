// Plans and binds the passes of a tree query.
#pragma once

#include <tessera/computed/detail/node_commons.hpp>
#include <tessera/scene/detail/tree_core.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY tree_core::tree_core(world_state& state, slice<const term_entry> terms,
                                              query_options options)
    : matches_{state, terms, options}, order_{state.memory}, changed_{state.memory},
      changed_nodes_{state.memory}, split_{state.memory}, seen_{state.memory}, due_{state.memory},
      bindings_{state.memory}, inherited_{state.memory},
      links_{state, {id_of(state, type_of<link<child_of>>), stamp_written, stamps_follow::no}},
      values_{state}, commons_{state.attachments.get<node_commons>()},
      restored_{state.restored.subscribe([this] { forget(); })} {
    for (const data_term& each : query().data()) { values_.add({each.id}); }
}

TESSERA_DETAIL_COLD_BODY tree_core::~tree_core() {
    require_idle(passes_, "a tree_query", "destroyed");
    if (!settled_) { return; }
    const scoped_lock lock{commons_.guard};
    settled_.reset();
}

TESSERA_DETAIL_BODY void tree_core::pass(tree_pass_options how, tree_visitor visit) {
    world_state& state = query().state();
    if (passes_ != 0) {
        fail({"a tree_query was iterated from inside its own pass"},
             "Use a second tree_query for the inner loop.");
    }
    if (how.only_changed && !stamps_rows_) { ask_for_row_stamps(state); }
    {
        const scoped_count passing{passes_};
        const pass_lock lock{state};
        static_cast<void>(query().begin_pass());
        refresh(state);
        // What the pass writes is stamped `when`, which its own next pass takes as seen.
        const stamp when = state.clock.tick();
        const scope_guard done{[&] { query().end_pass(when + 1, false); }};
        if (how.only_changed) {
            plan_changed();
            bind_changed(state, when);
        } else {
            bind_all(when);
        }
        if (how.parallel) {
            visit_in_parallel(state, how.only_changed, visit);
        } else {
            const visit_order& route = how.only_changed ? changed_ : order_.whole;
            visit_runs(route, route.runs.view(), visit);
        }
        since_ = when;
        clean_build_ = build_;
    }
    query().settle_writes();
    if (how.parallel) { query().settle_after_freezing(); }
}

TESSERA_DETAIL_BODY void tree_core::visit_in_parallel(world_state& state, bool only_changed,
                                                      tree_visitor visit) {
    // The subtrees of one piece may lie among those of the others, so few pieces read memory best.
    const std::uint32_t pieces = parallel_section::wanted_pieces(state, 1);
    const parallel_section frozen{state};
    const visit_order& route = only_changed ? changed_ : order_.whole;
    if (pieces == 1 || route.rows.size() < pieces) {
        return visit_runs(route, route.runs.view(), visit);
    }
    if (only_changed || split_pieces_ != pieces) {
        split_pieces_ = 0;
        split_.rebuild(order_, (only_changed ? changed_nodes_ : order_.by_turn).view(), pieces);
        split_pieces_ = only_changed ? 0 : pieces;
    }
    visit_runs(split_.route(), split_.group(0), visit);
    frozen.run(pieces, [&](std::uint32_t piece) {
        visit_runs(split_.route(), split_.group(piece + 1), visit);
    });
}

TESSERA_DETAIL_COLD_BODY void tree_core::ask_for_row_stamps(world_state& state) {
    if (!state.is(lock_frozen)) { return stamp_rows(state); }
    // Other systems may be reading the stamps, or subscribing as computeds do.
    const scoped_lock lock{commons_.guard};
    if (!settled_) {
        settled_ = state.settled.subscribe([this, &state] { stamp_rows(state); });
    }
}

TESSERA_DETAIL_COLD_BODY void tree_core::stamp_rows(world_state& state) {
    watcher_list by_row{state};
    for (const data_term& each : query().data()) { by_row.add({.id = each.id, .each_row = true}); }
    values_ = std::move(by_row);
    stamps_rows_ = true;
    settled_.reset();
}

TESSERA_DETAIL_BODY void tree_core::refresh(world_state& state) {
    if (is_built_ && links_.latest_of_first() <= built_at_ && !matches_.has_moved()) { return; }
    is_built_ = false;
    split_pieces_ = 0;
    built_at_ = state.clock.tick();
    matches_.mark_seen(built_at_, true);
    order_.rebuild(query());
    seen_.pad_to(entity_index_limit(state), {});
    due_.pad_to(order_.nodes.size() / 64 + 1, 0);
    bindings_.pad_to(chunk_index_limit(state) * query().data().size(), {});
    inherited_.pad_to(chunk_index_limit(state), nullptr);
    ++build_;
    for (const tree_order::node& each : order_.nodes) { compare(state, each); }
    is_built_ = true;
}

TESSERA_DETAIL_BODY void tree_core::compare(const world_state& state,
                                            const tree_order::node& now) const {
    const entity parent =
        now.parent != tree_order::none ? order_.nodes[now.parent].handle : entity{};
    std::uint64_t optional_terms = 0;
    for (const data_term& each : query().data()) {
        if (!each.optional) { continue; }
        const column_ref values = chunk_at(state, now.at >> row_bits).find(each.id);
        const bool present =
            values &&
            presence{values, query().wanted().options.ignore_enable_bits}.test(now.at % most_rows);
        optional_terms = hash_mix(optional_terms, present ? 1 : 2);
    }
    seen_node& seen = seen_[now.handle.index()];
    const bool same = seen.last_build + 1 == build_ && seen.handle == now.handle &&
                      seen.parent == parent && seen.optional_terms == optional_terms;
    seen = {now.handle, parent, optional_terms, build_, same ? seen.first_build : build_};
}

TESSERA_DETAIL_BODY void tree_core::plan_changed() {
    for (std::uint64_t& word : due_) { word = 0; }
    for (const tree_order::node& each :
         order_.nodes.view().first(clean_build_ != build_ ? order_.nodes.size() : 0)) {
        if (seen_[each.handle.index()].first_build > clean_build_) { mark_due(each); }
    }
    matches_.for_each_written(since_, [&](chunk_ref home, const matched_rows& written) {
        written.for_each_row(
            [&](row_index row) { mark_due(order_.node_of(home.entities()[row])); });
    });
    changed_.clear();
    changed_nodes_.clear();
    for (std::size_t word = 0; word < due_.size(); ++word) {
        while (due_[word] != 0) {
            const std::size_t turn =
                word * 64 + static_cast<std::size_t>(std::countr_zero(due_[word]));
            due_[word] &= due_[word] - 1;
            const tree_order::node& visited = order_.nodes[order_.by_turn[turn]];
            order_.append(changed_, visited);
            changed_nodes_.push_back(order_.by_turn[turn]);
            for (std::uint32_t child = visited.first_child; child != tree_order::none;
                 child = order_.nodes[child].next_sibling) {
                mark_due(order_.nodes[child]);
            }
        }
    }
}

TESSERA_DETAIL_BODY void tree_core::bind_all(stamp when) const {
    query().peek([&](chunk_ref home, const matched_rows& chosen) { bind(home, chosen, when); });
}

TESSERA_DETAIL_BODY void tree_core::bind_changed(const world_state& state, stamp when) const {
    // A parent may be in a chunk that has no row to visit.
    query().walk().for_each_chunk([&](chunk_ref home, chunk_ref /*next*/) {
        const column_ref values = home.find(query().data().front().id);
        if (values && home.index() < inherited_.size()) {
            inherited_[home.index()] = data_of(values);
        }
    });
    for (const visit_order::run& each : changed_.runs) {
        const auto rows = changed_.rows.view().subspan(each.first, each.last - each.first);
        matched_rows chosen;
        chosen.rows = {most_rows, 0};
        for (const row_index row : rows) {
            chosen.rows = {smaller(chosen.rows.first, row), larger(chosen.rows.last, row + 1)};
        }
        chosen.keep([](block_index /*block*/, std::uint64_t /*bits*/) { return std::uint64_t{0}; });
        for (const row_index row : rows) { chosen.mask.words[row / block_rows] |= bit_of(row); }
        bind(chunk_at(state, each.home), chosen, when);
    }
}

} // namespace tessera::detail
