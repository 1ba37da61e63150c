// The loops of the walk seam that need no type of the caller's.
#pragma once

#include <tessera/query/detail/read_ahead.hpp>
#include <tessera/query/detail/walk.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY
query_walk::query_walk(world_state& state, slice<const term_entry> terms, query_options options)
    : source_{&state}, ids_{state.memory}, groups_{state.memory}, data_{state.memory},
      matches_{state.memory} {
    ids_.make_room(terms.size() * 2); // the filter points into it
    groups_.make_room(terms.size());
    const auto gather = [&](std::initializer_list<role> kinds) {
        const std::size_t first = ids_.size();
        for (const term_entry& each : terms) {
            for (const role kind : kinds) {
                if (each.kind == kind) { ids_.push_back(id_of(state, *each.type)); }
            }
        }
        return id_span{ids_.view().subspan(first)};
    };
    wanted.all = gather({role::data, role::with, role::changed, role::added});
    wanted.none = gather({role::without});
    wanted.changed = gather({role::changed});
    wanted.added = gather({role::added});
    for (const term_entry& each : terms) {
        if (each.kind == role::far_data) {
            data_.push_back({no_component, false, false, false, 0});
        }
        if (each.path != nullptr) { continue; }
        const component_id id = id_of(state, *each.type);
        if (each.kind == role::any) {
            if (each.opens_group) { groups_.push_back({ids_.end(), std::size_t{0}}); }
            ids_.push_back(id);
            groups_.back() = {groups_.back().data(), groups_.back().size() + 1};
        } else if (each.kind == role::data || each.kind == role::optional) {
            data_.push_back({id, each.writes, each.kind == role::optional, each.is_mut,
                             chunk::hint_slot(*each.type)});
            row_bytes_ += each.type->size;
            writes_ = writes_ || each.writes;
        }
    }
    wanted.any = groups_.view();
    wanted.options = options;
    wanted.prepare(state.components);
}

TESSERA_DETAIL_BODY void query_walk::catch_up() {
    // The threads of a parallel loop may all be the first to use a query that its body has
    // captured.
    const scoped_lock lock{source_->catching_up};
    if (cursor_.is_current(source_->listed)) { return; }
    cursor_.catch_up(source_->listed, wanted.candidates(*source_), matches_,
                     [&](const archetype_entry& each) {
                         const verdict found = wanted.judge(*source_, each);
                         if (found != verdict::never) { matches_.push_back({each.type, found}); }
                     });
}

TESSERA_DETAIL_BODY void query_walk::peek(chunk_visitor visit) const {
    matched_rows chosen;
    for (walk_position at = start(); !at.done(); at.next_chunk()) {
        if (wanted.select(at.home(), chosen)) { visit(at.home(), chosen); }
    }
}

TESSERA_DETAIL_BODY bool query_walk::reads_past_cache() const noexcept {
    if (wanted.has_sparse || wanted.tracks_changes()) { return false; }
    std::size_t rows = 0;
    for_each_archetype([&](archetype_ref type, bool /*is_whole*/) { rows += type.size(); });
    return rows * row_bytes_ > cached_bytes;
}

/// The processor's own prefetcher needs a few misses to find each new column.
TESSERA_DETAIL_INLINE void prefetch_columns(const chunk& next,
                                            slice<const data_term> terms) noexcept {
    constexpr std::size_t lines = 8;
    for (const data_term& each : terms) {
        const column& values = next.hinted(each.hint_slot);
        const bool is_long = std::size_t{next.size} * values.stride >= lines * cache_line;
        for (std::size_t line = 0; is_long && line < lines; ++line) {
            TESSERA_DETAIL_PREFETCH(values.data + line * cache_line);
        }
    }
}

TESSERA_DETAIL_BODY void query_walk::pass(stamp when, binding* bindings, chunk_visitor visit,
                                          pass_unit unit) const {
    const bool reads_ahead = unit == pass_unit::rows && is_worth_reading_ahead();
    matched_rows chosen;
    for_each_chunk([&](chunk_ref home, chunk_ref next) {
        if (!wanted.select(home, chosen)) { return; }
        bind(home, chosen, when, bindings);
        if (reads_ahead) [[unlikely]] {
            return read_ahead{data(), home, next}.by_blocks(chosen, [&] { visit(home, chosen); });
        }
        if (next && !wanted.tracks_changes()) { prefetch_columns(next.raw(), data()); }
        visit(home, chosen);
    });
}

/// Takes the first run out of `at.later`.
inline void take_run(run_position& at, row_index block_start) noexcept {
    const auto skipped = static_cast<row_index>(std::countr_zero(at.later));
    const auto length = static_cast<row_index>(std::countr_one(at.later >> skipped));
    at.run = {block_start + skipped, block_start + skipped + length};
    at.later &= at.later + bit_of(skipped);
}

TESSERA_DETAIL_BODY chunk_ref query_walk::next_run(run_position& at, stamp when,
                                                   binding* bindings) const noexcept {
    if (at.later != 0) {
        take_run(at, at.run.first / block_rows * block_rows);
        return {};
    }
    matched_rows chosen;
    for (; !at.done(); at.next_chunk(), at.searched = 0) {
        const chunk_ref home = at.home();
        const bool enters = at.searched == 0;
        if (enters) {
            if (!wanted.select(home, chosen)) { continue; }
            bind(home, chosen, when, bindings);
            if (!chosen.masked) {
                at.run = home.rows();
                at.searched = home.size();
                return home;
            }
            at.searched = chosen.run_from(0).first / block_rows * block_rows;
        }
        while (at.searched < home.size()) {
            const row_range block{at.searched, smaller(at.searched + block_rows, home.size())};
            at.searched = block.last;
            if (!wanted.select(home, block, chosen)) { continue; }
            // The loop's body may have made more rows match since the chunk was stamped.
            if (!enters && writes_) { bind(home, chosen, when, nullptr); }
            at.later = chosen.bits_in(block.first_block());
            take_run(at, block.first);
            return enters ? home : chunk_ref{};
        }
    }
    at = {};
    return {};
}

TESSERA_DETAIL_BODY void query_walk::bind_metadata(const data_term& bound, const column& values,
                                                   const matched_rows& chosen, stamp when,
                                                   binding& out) const noexcept {
    if (bound.optional) { out.rows = {&values, wanted.options.ignore_enable_bits}; }
    if (!bound.writes || bound.is_mut || values.stamps(stamp_written) == nullptr) { return; }
    if (out.rows.is_total()) {
        values.note(stamp_written, chosen.rows, chosen.mask_or_null(), when);
        return;
    }
    matched_rows present = chosen;
    present.keep(
        [&](block_index block, std::uint64_t bits) { return bits & out.rows.bits(block); });
    if (!present.empty()) { values.note(stamp_written, present.rows, &present.mask, when); }
}

TESSERA_DETAIL_COLD_BODY void query_walk::stamp_matches(stamp when) const noexcept {
    peek([&](chunk_ref home, const matched_rows& chosen) { bind(home, chosen, when, nullptr); });
}

TESSERA_DETAIL_BODY std::size_t query_walk::count() const noexcept {
    std::size_t total = 0;
    for_each_archetype([&](archetype_ref type, bool /*is_whole*/) {
        total += wanted.takes_whole(type.raw()) ? type.size() : count_in(type);
    });
    return total;
}

TESSERA_DETAIL_BODY std::size_t query_walk::count_in(archetype_ref type) const noexcept {
    std::size_t total = 0;
    matched_rows chosen;
    type.for_each_chunk(
        [&](chunk_ref home) { total += wanted.select(home, chosen) ? chosen.count() : 0; });
    return total;
}

TESSERA_DETAIL_BODY bool query_walk::empty() const noexcept {
    matched_rows chosen;
    walk_position at = start();
    while (!at.done() && !wanted.select(at.home(), chosen)) { at.next_chunk(); }
    return at.done();
}

TESSERA_DETAIL_BODY void query_walk::select_all(bulk_targets& out) const {
    matched_rows chosen;
    for (walk_position at = start(); !at.done(); at.next_archetype()) {
        const archetype_ref type = *at.match().type;
        if (count_in(type) == type.size()) {
            out.whole.push_back(at.match().type);
            continue;
        }
        type.for_each_chunk([&](chunk_ref home) {
            if (!wanted.select(home, chosen)) { return; }
            chosen.for_each_run([&](row_range run) {
                out.single.append(home.entities().subspan(run.first, run.size()));
            });
        });
    }
}

TESSERA_DETAIL_BODY std::uint32_t shared_walk::divide(std::size_t wanted) {
    if (!cursor_.is_current(source_.listed)) { refresh(); }
    std::size_t total = 0;
    std::size_t blocks = 0;
    for (const visited& each : types_) {
        total += each.type->size();
        blocks += (each.type->size() + block_rows - 1) / block_rows;
    }
    const std::size_t count = larger<std::size_t>(smaller(wanted, blocks), 1);

    cuts_.clear();
    cuts_.push_back({});
    for (std::size_t piece = 1, type = 0, passed = 0; piece < count; ++piece) {
        const std::size_t row = total / count * piece + total % count * piece / count;
        while (passed + types_[type].type->size() <= row) { passed += types_[type++].type->size(); }
        const std::size_t within = row - passed;
        cuts_.push_back({type, within - within % types_[type].type->full_rows % block_rows});
    }
    cuts_.push_back({types_.size(), 0});
    return static_cast<std::uint32_t>(count);
}

/// Looks only at the archetypes that were listed since the last time.
TESSERA_DETAIL_BODY void shared_walk::refresh() {
    cursor_.catch_up(source_.listed, source_.listed.all(), types_,
                     [&](const archetype_entry& each) {
                         visited found{each.type};
                         for (std::size_t at = 0; at < members_.size(); ++at) {
                             const verdict given = members_[at]->judge(source_, each);
                             found.possible |= given == verdict::possible ? member_set{1} << at : 0;
                             found.excluded |= given == verdict::excluded ? member_set{1} << at : 0;
                         }
                         if ((found.possible | found.excluded) != 0) { types_.push_back(found); }
                     });
}

} // namespace tessera::detail
