// Keeps the members of a group, and walks over their rows.
#pragma once

#include <tessera/computed/detail/member_node.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY
member_node::member_node(world_state& state, const group_source& source,
                         slice<const term_entry> terms,
                         std::optional<slice<const term_entry>> handed_out)
    : sweeping_node{state, source, terms}, entries_{state.memory}, rows_{state.memory},
      members_{state.memory}, flat_{state.memory} {
    if (!handed_out) { return; }
    const buffer<term_entry> all = source.joined_with(*handed_out);
    handed_out_.emplace(state, all.view(), source.options);
    values_.emplace(state, all.view(), source.options);
    add_reads(*handed_out);
}

TESSERA_DETAIL_COLD_BODY group_events& member_node::open_events() {
    listen();
    return events_ ? *events_ : events_.emplace(*this, core(), members_);
}

TESSERA_DETAIL_BODY entity_span member_node::entities() {
    const scoped_lock lock{guard()};
    if (!is_flat_) {
        flat_.clear();
        members_.append_sorted(flat_);
        is_flat_ = true;
    }
    return flat_.view();
}

TESSERA_DETAIL_BODY void member_node::pass(node_reader by, binding* bindings, chunk_visitor visit) {
    const node_ref alive{this};
    read(by);
    hold();
    {
        const scope_guard done{[this] { release(); }};
        const pass_lock lock{state()};
        const bool by_handle = !state().is(lock_frozen) && sweeping_node::rows_changed();
        const counted_use in_use = handed_out_->use();
        const stamp when = handed_out_->begin_pass();
        const scope_guard stamp_again{[&] { // a consumer has looked in the middle of the pass
            if (state().clock.now() == when || state().is(lock_frozen)) { return; }
            bind_members(by_handle, state().clock.now(), nullptr,
                         [](chunk_ref, const matched_rows&) {});
        }};
        bind_members(by_handle, when, bindings, visit);
    }
    handed_out_->settle_writes();
}

TESSERA_DETAIL_BODY bool
member_node::revise_members(refresh_request request,
                            function_ref<void(const stale_blocks&, row_mask&)> test) {
    entries_.begin(request.failed);
    sweep(request, [&](const stale_blocks& stale) {
        row_mask passed{};
        if (stale.home) { test(stale, passed); }
        for_each_bit(stale.blocks, [&](block_index block) {
            const row_mask* const before = rows_.mask_of(stale.index);
            if ((stale.far_blocks & bit_of(block)) != 0 && before != nullptr &&
                before->words[block] == passed.words[block]) {
                return; // the rows have the same entities, and the same of them are members
            }
            rows_.set(stale.index, block, passed.words[block], state().clock.now());
            entries_.replace(
                stale.index, block, passed.words[block],
                [&](row_index row) { return stale.home.entities()[row]; },
                [](entity a, entity b) { return a == b; });
        });
    });
    const bool moved = !entries_.leaving.empty() || !entries_.joining.empty();
    const bool differs = apply_entries(request.failed);
    return (values_ && (members_were_written(request) || moved)) || differs;
}

TESSERA_DETAIL_BODY bool member_node::apply_entries(bool anew) {
    if (events_) {
        if (anew) { events_->suspect_all(); }
        events_->suspect(entries_.leaving);
        events_->suspect(entries_.joining);
    }
    if (anew) { members_.clear(); }
    bool differs = anew || entries_.leaving.size() != entries_.joining.size();
    for (const entity each : entries_.joining) { differs = differs || !contains(each); }
    is_flat_ = is_flat_ && !differs;
    for (const entity each : entries_.leaving) { members_.erase(each); }
    for (const entity each : entries_.joining) { members_.insert(each); }
    return differs;
}

TESSERA_DETAIL_BODY bool member_node::members_were_written(refresh_request request) {
    values_->mark_seen(request.now, request.everything);
    const stamp since = std::exchange(values_seen_, request.now);
    bool written = request.everything;
    for (const chunk_index index : order()) {
        const row_mask* const found = rows_.mask_of(index);
        if (written || found == nullptr) { continue; }
        const chunk_ref home = chunk_at(state(), index);
        for_each_bit(values_->stale_blocks_in(home, since) |
                         values_->far_stale_blocks_in(home, since),
                     [&](block_index at) { written = written || found->words[at] != 0; });
    }
    return written;
}

TESSERA_DETAIL_BODY void member_node::bind_members(bool by_handle, stamp when, binding* bindings,
                                                   chunk_visitor visit) const {
    if (by_handle) {
        return handed_out_->peek([&](chunk_ref home, matched_rows chosen) {
            chosen.keep_if([&](row_index row) { return contains(home.entities()[row]); });
            if (chosen.empty()) { return; }
            handed_out_->bind(home, chosen, when, bindings);
            visit(home, chosen);
        });
    }
    for (const chunk_index index : order()) {
        // A chunk that has no members can go, or change hands, while the group stays clean.
        const chunk_ref home = chunk_at(state(), index);
        matched_rows chosen;
        if (!home || !handed_out_->wanted().select(home, chosen) || !rows_.keep(home, chosen)) {
            continue;
        }
        handed_out_->bind(home, chosen, when, bindings);
        visit(home, chosen);
    }
}

} // namespace tessera::detail
