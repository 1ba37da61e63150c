// Goes through the sources of one target, and matches each by itself.
#pragma once

#include <tessera/scene/detail/linked_matches.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY const relation_type& relation_with_link(const world_state& state,
                                                                 component_id id) {
    require_known(state, id);
    const component_type& type = *state.components[id].type;
    const relation_type* const relation = relation_behind(type);
    if (relation == nullptr || !is_same_type(*relation->link, type)) {
        fail({"the id of ", type.name, " was given for a relation"},
             "Name a relation R by the id of tessera::link<R>.");
    }
    return *relation;
}

template <class Lazy>
TESSERA_DETAIL_BODY bool
basic_matching_sources<Lazy>::matches_by(const world_state& state, const filter& wanted,
                                         row_ref source, link_choice chosen) noexcept {
    const auto* const joined = static_cast<const link_join*>(wanted.far_terms);
    return wanted.matches_own_terms(state, source) &&
           (joined == nullptr || joined->matches(source, wanted.since[stamp_written], chosen));
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_matching_sources<Lazy>::skip() {
    for (; !done(); sources_.advance()) {
        row_ = row_of(*state_, *sources_);
        if (row_ && matches_by(*state_, *wanted_, row_, chosen_)) { return; }
    }
    row_ = {};
    lock_.unlock();
}

template <class Lazy>
TESSERA_DETAIL_BODY basic_linked_pass<Lazy>::basic_linked_pass(const query_core& core,
                                                               link_choice chosen)
    : core_{&core}, lock_{core.state()}, sources_{core.state(), core.for_lookup(), chosen} {
    TESSERA_DETAIL_DEBUG_CHECK(core.check_terms(core.state()));
    gathered_.owner = static_cast<link_join*>(core.wanted().far_terms);
    if (gathered_.owner == nullptr) {
        use_ = core.use();
        return;
    }
    gathered_.list = gathered_.owner->borrow_list();
    for (; !sources_.done(); sources_.advance()) {
        gathered_.owner->gather(sources_.row(), chosen, *gathered_.list);
    }
}

template <class Lazy>
TESSERA_DETAIL_BODY bool basic_linked_pass<Lazy>::next() {
    stamp_again();
    if (const visit_list* const list = gathered_.list) {
        row_ = visits_ < list->rows.size() ? list->rows[visits_] : row_ref{};
    } else {
        if (visits_ != 0) { sources_.advance(); }
        row_ = sources_.row();
    }
    ++visits_;
    if (row_) { return true; }
    gathered_.give_back();
    use_.unlock();
    lock_.unlock();
    core_->settle_writes();
    return false;
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_linked_pass<Lazy>::bind(binding* out) noexcept {
    matched_rows one;
    one.rows = {row_.row, row_.row + 1};
    stamped_ = core_->state().clock.now();
    core_->bind(row_.home, one, stamped_, out);
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_linked_pass<Lazy>::stamp_again() noexcept {
    if (stamped_ != 0 && stamped_ != core_->state().clock.now()) { bind(nullptr); }
    stamped_ = 0;
}

template <class Lazy>
TESSERA_DETAIL_BODY basic_linked_pieces<Lazy>::basic_linked_pieces(const query_core& core,
                                                                   link_choice chosen)
    : core_{core}, visits_{core.state().memory} {
    TESSERA_DETAIL_DEBUG_CHECK(core.check_terms(core.state()));
    const auto* const joined = static_cast<const link_join*>(core.wanted().far_terms);
    for (matching_sources at{core.state(), core.for_lookup(), chosen}; !at.done(); at.advance()) {
        joined != nullptr ? joined->gather(at.row(), chosen, visits_)
                          : visits_.rows.push_back(at.row());
    }
    pieces_ = static_cast<std::uint32_t>(smaller<std::size_t>(
        parallel_section::wanted_pieces(core.state(), 16), visits_.rows.size()));
}

template <class Lazy>
TESSERA_DETAIL_BODY void basic_linked_pieces<Lazy>::run(function_ref<void(std::uint32_t)> piece) {
    when_ = core_.state().clock.now();
    {
        const counted_use alone = core_.keep_others_out();
        parallel_section{core_.state()}.run(pieces_, piece);
    }
    core_.settle_writes();
    core_.settle_after_freezing();
}

template <class Lazy>
inline std::size_t basic_linked_pieces<Lazy>::start_of(std::uint32_t piece) const noexcept {
    const buffer<row_ref>& rows = visits_.rows;
    std::size_t at = rows.size() * piece / pieces_;
    while (at != 0 && at < rows.size() && rows[at].home == rows[at - 1].home &&
           rows[at].row == rows[at - 1].row) {
        ++at;
    }
    return at;
}

template <class Lazy>
TESSERA_DETAIL_BODY void
basic_linked_pieces<Lazy>::visit(std::uint32_t piece, binding* bindings,
                                 function_ref<void(row_ref, const void* const*)> visitor) const {
    matched_rows one;
    for (std::size_t at = start_of(piece), last = start_of(piece + 1); at < last; ++at) {
        const row_ref source = visits_.rows[at];
        one.rows = {source.row, source.row + 1};
        core_.bind(source.home, one, when_, bindings);
        visitor(source, visits_.values_of(at));
    }
}

#if defined(TESSERA_COMPILED)
template class basic_matching_sources<lazy>;
template class basic_linked_pass<lazy>;
template class basic_linked_pieces<lazy>;
#endif

} // namespace tessera::detail
