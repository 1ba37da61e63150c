// Sorts a query's relation terms into parts, and asks each of them.
#pragma once

#include <tessera/scene/detail/link_join.hpp>

namespace tessera::detail {

template <class Lazy>
TESSERA_DETAIL_COLD_BODY join* basic_link_join<Lazy>::make(world_state& state,
                                                           slice<const term_entry> terms,
                                                           query_options options, join_use use) {
    auto* const made = detail::make<basic_link_join>(state.memory, state, options);
    scope_guard undo{[&] { made->destroy(); }};
    made->add_terms(terms, use);
    undo.dismiss();
    return made;
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY basic_link_join<Lazy>::~basic_link_join() {
    require_idle(borrowers_.load(), "a query", "destroyed");
    for (part*& each : parts_) { unmake(parts_.memory(), each); }
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY void basic_link_join<Lazy>::destroy() noexcept {
    auto* self = this;
    unmake(parts_.memory(), self);
}

template <class Lazy>
inline auto basic_link_join<Lazy>::add_part() -> part& {
    parts_.make_room(1);
    parts_.push_back(detail::make<part>(parts_.memory(), state_));
    return *parts_.back();
}

template <class Lazy>
TESSERA_DETAIL_COLD_BODY void basic_link_join<Lazy>::add_terms(slice<const term_entry> terms,
                                                               join_use use) {
    // A query that is made inside a system cannot begin to watch, and lasts for one run.
    const bool watches = use != join_use::one_pass && !state_.is(lock_frozen);
    part* shared = nullptr;
    for (const term_entry& each : terms) {
        if (each.kind == role::data || each.kind == role::optional) { places_.push_back({}); }
        if (each.path == nullptr) { continue; }
        if (watches) { id_of(state_, *each.type); }
        if (each.opens_group) { shared = nullptr; }
        if (each.kind == role::far_changed) {
            part& own = add_part();
            own.paths.add(each);
            own.is_changed_term = true;
            own.wants_news = use != join_use::changes;
            continue;
        }
        if (shared == nullptr) { shared = &add_part(); }
        shared->paths.add(each);
        if (each.kind != role::far_data) { continue; }
        places_.push_back({shared, shared->paths.width() - 1});
        if (use == join_use::passes) { copy_if_written(*shared, each, terms); }
    }
    for (part* each : parts_) {
        each->cache = detail::make<path_cache>(parts_.memory(), state_, each->paths, options_);
        const bool notes_writes = each->is_changed_term || use == join_use::changes;
        if (watches || notes_writes) { each->cache->watch(notes_writes); }
    }
}

template <class Lazy>
inline void basic_link_join<Lazy>::copy_if_written(part& own, const term_entry& read,
                                                   slice<const term_entry> terms) {
    if (own.paths.questions().back().kind == step_kind::handle) { return; }
    for (const term_entry& each : terms) {
        if (!each.writes || each.type->size == 0 || !is_same_type(*each.type, *read.type)) {
            continue;
        }
        if (!read.type->copyable) {
            fail({"a query writes ", read.type->name,
                  " and reads it across a link, but it cannot be copied"},
                 "Move what is read across the link into a component of its own.");
        }
        own.copied.pad_to(own.paths.width(), nullptr);
        own.copied.back() = read.type;
    }
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_link_join<Lazy>::refresh(const filter& wanted, stamp news) {
    const filter rows = wanted.by_structure();
    for (part* each : parts_) { each->cache->refresh(rows, news, false); }
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_link_join<Lazy>::open(const filter& wanted, stamp news) {
    const filter rows = wanted.by_structure();
    copies_.clear();
    for (part* each : parts_) {
        each->cache->refresh(rows, news, true);
        if (each->copied.empty()) { continue; }
        for_each_candidate(state_, rows, [&](chunk_ref home) {
            each->cache->table.show_copies(home, each->copied.view(), copies_);
        });
    }
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_link_join<Lazy>::keep(chunk_ref home, stamp since,
                                                     matched_rows& chosen) const noexcept {
    for (const part* each : parts_) {
        const visit_table& table = each->cache->table;
        chosen.keep([&](block_index block, std::uint64_t bits) {
            return each->wants_news ? table.stale_among(home, block, bits, since)
                                    : bits & table.matched(home, block);
        });
    }
}

template <class Lazy>
TESSERA_DETAIL_BODY chunk_visits*
basic_link_join<Lazy>::visits_in(chunk_ref home, std::size_t position) const noexcept {
    return places_[position].in->cache->table.visits_in(home);
}

template <class Lazy>
TESSERA_DETAIL_BODY bool basic_link_join<Lazy>::has_news(stamp since) const noexcept {
    bool found = false;
    for (const part* each : parts_) { found = found || each->cache->table.latest() > since; }
    return found;
}

template <class Lazy>
TESSERA_DETAIL_BODY std::uint64_t
basic_link_join<Lazy>::stale_blocks_in(chunk_ref home, stamp since) const noexcept {
    std::uint64_t found = 0;
    for (const part* each : parts_) { found |= each->cache->table.stale_blocks_in(home, since); }
    return found;
}

template <class Lazy>
TESSERA_DETAIL_BODY std::uint64_t basic_link_join<Lazy>::stale_rows_in(chunk_ref home,
                                                                       block_index block,
                                                                       stamp since) const noexcept {
    std::uint64_t found = 0;
    for (const part* each : parts_) {
        found |= each->cache->table.stale_among(home, block, whole_block, since);
    }
    return found;
}

template <class Lazy>
TESSERA_DETAIL_BODY bool basic_link_join<Lazy>::matches(row_ref at, stamp since,
                                                        link_choice chosen) const noexcept {
    for (const part* each : parts_) {
        if ((each->wants_news && each->cache->table.stale_among(at.home, at.row / block_rows,
                                                                bit_of(at.row), since) == 0) ||
            !path_search{each->paths, options_, chosen}.run(at)) {
            return false;
        }
    }
    return true;
}

template <class Lazy>
TESSERA_DETAIL_BODY const void* basic_link_join<Lazy>::first_value(row_ref at,
                                                                   std::size_t position) const {
    path_search search{places_[position].in->paths, options_};
    return search.run(at) ? search.values()[places_[position].value].get() : nullptr;
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_link_join<Lazy>::gather(row_ref at, link_choice chosen,
                                                       visit_list& out) const {
    for (const part* each : parts_) {
        if (each->is_changed_term || each->paths.width() == 0) { continue; }
        path_search{each->paths, options_, chosen}.run(at, [&](slice<const far_value> visit) {
            out.rows.push_back(at);
            for (std::size_t term = 0; term < visit.size(); ++term) {
                const component_type* const copied =
                    term < each->copied.size() ? each->copied[term] : nullptr;
                const void* const value = visit[term].get();
                out.values.push_back(copied != nullptr ? out.copies.of(*copied, value) : value);
            }
        });
        return;
    }
    out.rows.push_back(at);
}

template <class Lazy>
TESSERA_DETAIL_BODY visit_list* basic_link_join<Lazy>::borrow_list() {
    if (borrowers_++ == 0) { return &spare_; }
    scope_guard undo{[this] { --borrowers_; }};
    auto* const made = detail::make<visit_list>(parts_.memory(), parts_.memory());
    undo.dismiss();
    return made;
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_link_join<Lazy>::give_back(visit_list* list) noexcept {
    if (list == &spare_) {
        spare_.rows.clear();
        spare_.values.clear();
        spare_.copies.clear();
    } else {
        unmake(parts_.memory(), list);
    }
    --borrowers_;
}

#if defined(TESSERA_COMPILED)
template class basic_link_join<lazy>;
#endif

} // namespace tessera::detail
