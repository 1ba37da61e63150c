// Making, moving and running a cached query.
#pragma once

#include <tessera/query/detail/query_core.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY
query_core::query_core(world_state& state, slice<const term_entry> terms, query_options options,
                       join_use far_use)
    : link_{state}, terms_{state.memory}, walk_{state, terms, options},
      join_{state, terms, far_use, walk_.wanted}, watchers_{state}, history_{state} {
    terms_.append(terms);
    for (const component_id id : wanted().changed) { watchers_.add({id, stamp_written}); }
    for (const component_id id : wanted().added) { watchers_.add({id, stamp_added}); }
    const bool tracks_far_changes = wanted().far_terms != nullptr && tracks_changes();
    if (!wanted().changed.empty() || tracks_far_changes) { history_.start(); }
}

TESSERA_DETAIL_COLD_BODY query_core::query_core(query_core&& other) noexcept
    : link_{std::move(other.link_)}, terms_{std::move(other.terms_)}, walk_{std::move(other.walk_)},
      join_{std::move(other.join_)}, watchers_{std::move(other.watchers_)},
      history_{std::move(other.history_)}, in_run_{other.in_run_},
      consumed_{other.consumed_.load()} {
    require_idle(other.uses_.load(std::memory_order_relaxed), "a query", "moved");
}

TESSERA_DETAIL_COLD_BODY query_core& query_core::operator=(query_core&& other) noexcept {
    rebuild(*this, other);
    return *this;
}

TESSERA_DETAIL_BODY query_core::~query_core() {
    require_idle(uses_.load(std::memory_order_relaxed), "a query", "destroyed");
}

TESSERA_DETAIL_BODY counted_use query_core::use_join(bool for_values, stamp news) const {
    join& joined = *wanted().far_terms;
    const scoped_lock lock{joined.guard};
    if (uses_.load() == 0) {
        for_values ? joined.open(wanted(), news) : joined.refresh(wanted(), news);
    }
    return counted_use{&uses_};
}

TESSERA_DETAIL_BODY void query_core::pass(binding* bindings, pass_unit unit,
                                          chunk_visitor visit) const {
    as_pass([&](stamp when) { walk_.pass(when, bindings, visit, unit); });
}

TESSERA_DETAIL_COLD_BODY void query_core::refuse_nested_pass() {
    fail({"a query that writes or tracks changes was iterated from inside its own par_each"},
         "Copy what the inner loop needs beforehand, or read it through a query of other "
         "components.");
}

TESSERA_DETAIL_BODY void query_core::check_terms(const world_state& data) const {
    for (const term_entry& each : terms_) {
        if (each.reads_value() || each.reads_far_value()) {
            check_access(data, *each.type, each.writes, route::query);
        }
    }
}

TESSERA_DETAIL_BODY void query_core::see_until(stamp when) const noexcept {
    stamp* const since = walk_.wanted.since;
    history_.advance(*link_.unchecked(), since[stamp_written], larger(since[stamp_written], when));
    since[stamp_added] = larger(since[stamp_added], when);
}

} // namespace tessera::detail
