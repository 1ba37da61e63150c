// Compares the stamps of a query's chunks with those that a consumer last saw.
#pragma once

#include <tessera/query/detail/delta.hpp>

namespace tessera::detail {

[[nodiscard]] inline buffer<term_entry> without_tracking(memory_resource& memory,
                                                         slice<const term_entry> terms) {
    buffer<term_entry> plain{memory};
    plain.append(terms);
    for (term_entry& each : plain) {
        if (each.kind == role::changed || each.kind == role::added) { each.kind = role::with; }
    }
    return plain;
}

/// One bit for each block that the rows touch.
[[nodiscard]] inline std::uint64_t blocks_of(row_range rows) noexcept {
    return rows.empty() ? 0 : row_range{rows.first_block(), rows.last_block()}.bits_in(0);
}

TESSERA_DETAIL_COLD_BODY query_delta::query_delta(world_state& state, slice<const term_entry> terms,
                                                  query_options options)
    : core_{state, without_tracking(state.memory, terms).view(), options, join_use::changes},
      values_{state.memory}, watchers_{state} {
    watchers_.add({entity_column_id});
    for (const term_entry& each : terms) {
        if (!each.reads_value()) { continue; }
        values_.push_back(id_of(state, *each.type));
        watchers_.add({values_.back(), stamp_written, stamps_follow::no});
    }
}

TESSERA_DETAIL_BODY bool query_delta::has_changed() {
    const world_state& state = core_.state();
    bool written = false;
    for (const component_id id : values_) { written = written || is_stale(state, id, seen_); }
    return differs(written);
}

TESSERA_DETAIL_BODY bool query_delta::differs(bool values_are_stale) {
    if (const join* const joined = core_.wanted().far_terms) {
        core_.refresh();
        if (joined->has_news(seen_)) { return true; }
    }
    const bool moved = may_have_moved();
    if (!values_are_stale && !moved) { return false; }
    bool found = false;
    matched_rows chosen;
    core_.walk().for_each_archetype([&](archetype_ref type, bool is_whole) {
        const bool has_moves = is_stale(type, seen_);
        found = found || (has_moves && is_whole);
        if (found || (!has_moves && !values_are_stale)) { return; }
        type.for_each_chunk([&](chunk_ref home) {
            if (found) { return; }
            const std::uint64_t stale = values_are_stale
                                            ? stale_blocks_in(home, seen_)
                                            : stale_rows{home.handles(), seen_}.blocks(home.size());
            if (stale == 0 || !core_.wanted().select(home, chosen)) { return; }
            for_each_bit(stale, [&](block_index at) { found = found || chosen.bits_in(at) != 0; });
        });
    });
    if (found || (moved && take_outline() != outline_)) { return true; }
    seen_ = core_.state().clock.tick();
    replacements_ = core_.state().replacements;
    return false;
}

inline bool query_delta::may_have_moved() const {
    const world_state& state = core_.state();
    return is_stale(state, entity_column_id, seen_) || replacements_ != state.replacements;
}

TESSERA_DETAIL_BODY query_delta::outline query_delta::take_outline() const {
    const query_walk& walk = core_.walk();
    outline taken;
    walk.for_each_archetype([&](archetype_ref type, bool is_whole) {
        const std::size_t count = is_whole ? type.size() : walk.count_in(type);
        taken.count += count;
        if (count != 0) { taken.order = hash_mix(taken.order, type.raw().hash); }
    });
    return taken;
}

TESSERA_DETAIL_BODY void query_delta::mark_seen(stamp now, bool anew) {
    if (core_.wanted().far_terms != nullptr) { core_.use_join(true, now); }
    if (anew || may_have_moved()) { outline_ = take_outline(); }
    seen_ = now;
    replacements_ = core_.state().replacements;
}

TESSERA_DETAIL_BODY std::uint64_t query_delta::stale_blocks_in(chunk_ref home,
                                                               stamp since) const noexcept {
    std::uint64_t found =
        is_stale(home.owner(), since) ? stale_rows{home.handles(), since}.blocks(home.size()) : 0;
    for (const component_id id : values_) {
        found |= stale_rows{home.find(id), since}.blocks(home.size());
    }
    return found;
}

TESSERA_DETAIL_BODY void query_delta::for_each_written(stamp since, chunk_visitor visit) const {
    core_.peek([&](chunk_ref home, const matched_rows& chosen) {
        for (const component_id id : values_) {
            const stale_rows stale{home.find(id), since};
            if (!stale.any()) { continue; }
            const presence present{home.find(id), core_.wanted().options.ignore_enable_bits};
            matched_rows written = chosen;
            written.keep([&](block_index block, std::uint64_t bits) {
                return stale.among(block, bits & present.bits(block));
            });
            visit(home, written);
        }
    });
}

TESSERA_DETAIL_BODY void query_delta::prefetch(chunk_ref home,
                                               std::uint64_t blocks) const noexcept {
    constexpr int most_prefetched = 4;
    if (std::popcount(blocks) > most_prefetched) { return; }
    for (const component_id id : values_) {
        const column_ref values = home.find(id);
        if (!values) { continue; }
        for_each_bit(blocks, [&](block_index block) {
            const row_index first = block * block_rows;
            const std::span bytes = values.bytes({first, smaller(first + block_rows, home.size())});
            for (std::size_t at = 0; at < smaller(bytes.size(), 4 * cache_line); at += cache_line) {
                TESSERA_DETAIL_PREFETCH(&bytes[at]);
            }
        });
    }
}

TESSERA_DETAIL_COLD_BODY stamped_rows::~stamped_rows() {
    for (of_chunk*& each : chunks_) { unmake(chunks_.memory(), each); }
}

TESSERA_DETAIL_BODY void stamped_rows::set(chunk_index index, block_index block, std::uint64_t bits,
                                           stamp when) {
    if (mask_of(index) == nullptr) {
        if (bits == 0) { return; }
        chunks_.pad_to(index + 1, nullptr);
        chunks_[index] = make<of_chunk>(chunks_.memory());
    }
    if (std::exchange(chunks_[index]->mask.words[block], bits) != bits) {
        chunks_[index]->changes.put(block * block_rows, when);
    }
}

TESSERA_DETAIL_BODY std::uint64_t stamped_rows::stale_blocks_in(chunk_ref home,
                                                                stamp since) const noexcept {
    if (mask_of(home.index()) == nullptr) { return 0; }
    return chunks_[home.index()]->changes.newer_blocks(home.size(), since);
}

TESSERA_DETAIL_BODY bool stamped_rows::keep(chunk_ref home, matched_rows& chosen) const noexcept {
    const row_mask* const mask = mask_of(home.index());
    if (mask == nullptr) { return false; }
    chosen.keep([&](block_index block, std::uint64_t bits) { return bits & mask->words[block]; });
    return !chosen.empty();
}

TESSERA_DETAIL_COLD_BODY block_sweep::block_sweep(world_state& state, slice<const term_entry> terms,
                                                  query_options options, const stamped_rows* among)
    : matches{state, terms, options}, among_{among}, known_{state.memory}, order_{state.memory},
      earlier_{state.memory}, to_visit_{state.memory} {}

TESSERA_DETAIL_BODY void block_sweep::sweep(stamp now, bool everything,
                                            function_ref<void(const stale_blocks&)> visit) {
    world_state& state = matches.core().state();
    const pass_lock lock{state};
    matches.mark_seen(now, everything);
    ++sweeps_;
    earlier_.swap(order_);
    order_.clear();
    to_visit_.clear();
    if (std::exchange(is_unfinished_, true)) { // the last sweep left its list half made
        earlier_.clear();
        for (chunk_index at = 0; at < known_.size(); ++at) { earlier_.push_back(at); }
    }
    known_.pad_to(chunk_index_limit(state), {});
    // All are found before any is visited, so that their cache misses overlap.
    matches.core().walk().for_each_chunk(
        [&](chunk_ref home, chunk_ref /*next*/) { find_stale(home, everything); });
    for (const stale_chunk each : to_visit_) { revisit(each, visit); }
    for (const chunk_index index : earlier_) {
        known_chunk& gone = known_[index];
        if (gone.sweep == sweeps_ || gone.size == 0) { continue; }
        visit({index, blocks_of({0, gone.size})});
        gone.size = 0;
    }
    swept_ = now;
    is_unfinished_ = false;
}

inline void block_sweep::find_stale(chunk_ref home, bool everything) {
    order_.push_back(home.index());
    known_chunk& known = known_[home.index()];
    known.sweep = sweeps_;
    std::uint64_t blocks = matches.stale_blocks_in(home, swept_);
    if (among_ != nullptr) { blocks |= among_->stale_blocks_in(home, swept_); }
    if (blocks != 0) { matches.prefetch(home, blocks); }
    blocks |= blocks_of(
        {everything ? 0 : smaller(known.size, home.size()), larger(known.size, home.size())});
    const std::uint64_t far_blocks = matches.far_stale_blocks_in(home, swept_) & ~blocks;
    if ((blocks | far_blocks) != 0) {
        to_visit_.push_back({home, blocks | far_blocks, far_blocks});
    }
}

inline void block_sweep::revisit(stale_chunk found, function_ref<void(const stale_blocks&)> visit) {
    const chunk_ref home = found.home;
    stale_blocks stale{home.index(), found.blocks};
    matched_rows chosen;
    if (matches.core().wanted().select(home, chosen) &&
        (among_ == nullptr || among_->keep(home, chosen))) {
        stale.offered = &chosen;
        stale.home = home;
        stale.far_blocks = found.far_blocks;
        stale.far_terms = matches.core().wanted().far_terms;
        stale.since = swept_;
    }
    known_chunk& known = known_[home.index()];
    known.size = larger(known.size, home.size()); // in case `visit` throws
    visit(stale);
    known.size = home.size();
}

} // namespace tessera::detail
