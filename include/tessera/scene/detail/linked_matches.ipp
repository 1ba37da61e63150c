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

TESSERA_DETAIL_BODY bool matches_by(const world_state& state, const filter& wanted, row_ref source,
                                    link_choice chosen) noexcept {
    const auto* const joined = static_cast<const link_join*>(wanted.far_terms);
    return wanted.matches_own_terms(state, source) &&
           (joined == nullptr || joined->matches(source, wanted.since[stamp_written], chosen));
}

TESSERA_DETAIL_BODY void matching_sources::skip() {
    for (; !done(); sources_.advance()) {
        row_ = row_of(*state_, *sources_);
        if (row_ && matches_by(*state_, *wanted_, row_, chosen_)) { return; }
    }
    row_ = {};
    lock_.unlock();
}

TESSERA_DETAIL_BODY linked_pass::linked_pass(const query_core& core, link_choice chosen)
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

TESSERA_DETAIL_BODY bool linked_pass::next() {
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

TESSERA_DETAIL_BODY void linked_pass::bind(binding* out) noexcept {
    matched_rows one;
    one.rows = {row_.row, row_.row + 1};
    stamped_ = core_->state().clock.now();
    core_->bind(row_.home, one, stamped_, out);
}

TESSERA_DETAIL_BODY void linked_pass::stamp_again() noexcept {
    if (stamped_ != 0 && stamped_ != core_->state().clock.now()) { bind(nullptr); }
    stamped_ = 0;
}

} // namespace tessera::detail
