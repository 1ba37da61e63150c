// Works out what a system reaches, and answers for it.
#pragma once

#include <tessera/schedule/detail/handle_fixer.hpp>
#include <tessera/schedule/detail/system.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY void system_record::complete(world& source) {
    lookups.add(declared);
    for (const job* each : jobs) { each->declare(lookups); }
    if (!jobs.empty()) {
        rows = &objects.keep<pass>(source, jobs.view());
        access.add(rows->access());
        looks_at_own_rows = reaches_visited_rows();
    }
    for (const routine* each : openers) { each->declare(lookups); }
    for (const routine* each : closers) { each->declare(lookups); }
    access.add(lookups);
    summarise();
    bool stores_handles = false;
    for (const access_entry& each : entries_of(access)) {
        stores_handles = stores_handles || handle_fixer::concerns(each);
    }
    if (defers && stores_handles) {
        objects.keep<handle_fixer>(state_of(source), entries_of(access), alone);
    }
}

TESSERA_DETAIL_COLD_BODY void system_record::replace_function(world& source, system_parts& fresh) {
    runtime_access other_access{source};
    runtime_access other_lookups{source};
    pass* other_rows = nullptr;
    bool other_looks_at_own_rows = false;
    const auto exchange = [&] {
        swap_function(fresh);
        std::swap(access, other_access);
        std::swap(lookups, other_lookups);
        std::swap(rows, other_rows);
        std::swap(looks_at_own_rows, other_looks_at_own_rows);
        summarise();
    };
    exchange();
    scope_guard undo{exchange};
    complete(source);
    for (const routine* each : conditions) {
        each->declare(lookups);
        each->declare(access);
    }
    undo.dismiss();
    summarise();
    time = {};
}

TESSERA_DETAIL_COLD_BODY void system_record::list_sets(buffer<system_record*>& out) const {
    for (system_record* each : sets) {
        if (contains(out, each)) { continue; }
        each->list_sets(out);
        out.push_back(each);
    }
}

TESSERA_DETAIL_COLD_BODY void system_record::add_condition(routine& condition) {
    condition.declare(lookups);
    condition.declare(access);
    conditions.push_back(&condition);
    is_conditional = true;
    summarise();
}

TESSERA_DETAIL_BODY access_conflict
system_record::conflict_with(const system_record& other) const noexcept {
    if (!runs_alone && !other.runs_alone &&
        ((written_ & other.reached_) | (reached_ & other.written_)) == 0) {
        return {};
    }
    return find_conflict(entries_of(access), entries_of(other.access));
}

TESSERA_DETAIL_COLD_BODY const char* system_record::obstacle_to_splitting() const noexcept {
    if (rows == nullptr) { return "it is not per entity"; }
    if (is_pinned || runs_alone) { return "it stays on the calling thread"; }
    if (split == split_choice::forbidden) { return "it was told not to"; }
    for (const job* each : jobs) {
        if (!each->is_const) { return "it has mutable state"; }
        if (!each->parameters_split) { return "a parameter cannot be shared"; }
    }
    if (looks_at_own_rows) { return "it reaches other entities' copies of what it writes"; }
    if (!is_self_contained()) { return "it may hold a pointer or reference"; }
    for (const job* each : jobs) {
        if (each->may_have_mutable_member && split != split_choice::allowed) {
            return "it may have a mutable member";
        }
    }
    return nullptr;
}

TESSERA_DETAIL_BODY void system_record::notify(parameter_event event) const {
    for_each_holder([&](parameter_holder& each) { each.notify(event); });
}

TESSERA_DETAIL_COLD_BODY bool system_record::reaches_visited_rows() const {
    buffer<access_entry> during_pass{state->memory};
    during_pass.append(entries_of(lookups));
    during_pass.erase_if(
        [](const access_entry& each) { return each.mode == access_mode::read_stamps; });
    return find_conflict(entries_of(rows->access()), during_pass.view()).found;
}

TESSERA_DETAIL_COLD_BODY void system_record::summarise() noexcept {
    defers = false;
    reached_ = written_ = 0;
    for_each_holder([&](const parameter_holder& each) { defers = defers || each.defers; });
    runs_alone = claims_world(entries_of(access));
    for (const access_entry& entry : entries_of(access)) {
        const std::uint64_t bit = std::uint64_t{1} << (entry.type->identity.digest.family % 64);
        reached_ |= entry.reaches() ? bit : 0;
        written_ |= entry.writes() ? bit : 0;
    }
}

TESSERA_DETAIL_BODY bool system_record::ask_conditions() const {
    if (!triggers.empty() && !is_due) { return false; }
    bool wanted = enabled;
    for (const system_record* each : sets) { wanted = wanted && each->is_due; }
    for (routine* each : conditions) {
        if (wanted) {
            wanted = each->run();
        } else {
            each->notify(parameter_event::skip);
        }
    }
    if (!wanted) { notify(parameter_event::skip); }
    return wanted;
}

TESSERA_DETAIL_BODY bool system_record::may_reach(component_id id, bool writes,
                                                  route way) const noexcept {
    const auto kind = way == route::resource ? access_kind::resource : access_kind::component;
    return runs_alone ||
           (id != no_component && grants(entries_of(access), kind, *state->components[id].type,
                                         writes, way == route::world));
}

TESSERA_DETAIL_BODY bool system_record::peer_may_reach(component_id id, bool writes,
                                                       route way) const noexcept {
    for (const system_record* peer : peers_) {
        if (peer->runs_in_parallel.load(std::memory_order_relaxed) &&
            peer->may_reach(id, writes, way)) {
            return true;
        }
    }
    return false;
}

} // namespace tessera::detail
