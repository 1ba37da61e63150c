// What one sync does, and in which order.
#pragma once

#include <tessera/mirror/detail/draw_order.hpp>
#include <tessera/mirror/detail/mirror_core.hpp>
#include <tessera/mirror/detail/uploader.hpp>

namespace tessera::detail {

struct mirror_core::contents {
    contents(memory_resource& memory, mirror_core& owner) noexcept
        : batches{memory, owner.device_}, layout{memory, batches},
          sender{memory, owner.properties_, owner.report_} {}

    batch_table batches;
    chunk_layout layout;
    uploader sender;
};

TESSERA_DETAIL_COLD_BODY mirror_core::mirror_core(world_state& state, slice<const term_entry> terms,
                                                  const any_device& device)
    : link_{state}, query_{state, terms, {}}, render_ids_{id_of(state, type_of<render_id>)},
      watchers_{state}, properties_{state}, device_{device} {
    watchers_.add({entity_column_id, stamp_written});
    watchers_.add({render_ids_, stamp_written});
}

TESSERA_DETAIL_COLD_BODY mirror_core::~mirror_core() {
    require_idle("the destructor");
    release();
}

TESSERA_DETAIL_BODY void mirror_core::require_idle(const char* call) const {
    if (syncs_ != 0) {
        fail({call, " was called on a mirror in the middle of its sync"},
             "Do not use the mirror from a projection or a buffer.");
    }
}

TESSERA_DETAIL_COLD_BODY void mirror_core::check_property(const shader_property& wanted,
                                                          std::string_view type,
                                                          std::size_t size) const {
    require_idle("bind");
    require_unfrozen(state(), "bound a shader property");
    properties_.check_fits(wanted, type, size);
}

TESSERA_DETAIL_COLD_BODY void mirror_core::add_property(const shader_property& added,
                                                        const property_source& source) {
    properties_.add(added, source);
    reallocate_buffers();
}

TESSERA_DETAIL_COLD_BODY void mirror_core::follow(instance_order order) {
    require_idle("follow");
    if (&order.group->state() != &state()) {
        fail({"a mirror was given a sorted group of another world"},
             "Make both in the same world.");
    }
    if (scheduled_) {
        fail({"follow was called on a mirror whose system is in a schedule"},
             "Call follow first, so that the schedule learns what the group reads.");
    }
    order_ = std::move(order);
    reorder_ = true;
}

TESSERA_DETAIL_COLD_BODY void mirror_core::declare_order(runtime_access& access) {
    if (order_.group.get() != nullptr) { access.add(order_.group->reads()); }
    scheduled_ = true;
}

TESSERA_DETAIL_COLD_BODY void mirror_core::release() noexcept {
    unmake(link_.unchecked()->memory, contents_);
    start_over();
}

TESSERA_DETAIL_COLD_BODY void mirror_core::reallocate_buffers() noexcept {
    start_over();
    if (contents_ == nullptr) { return; }
    for (batch_state* batch : contents_->batches.all()) { batch->allocated = false; }
}

TESSERA_DETAIL_BODY bool mirror_core::rearrange(stamp since, bool restored) {
    bool forced = start_over_;
    for (batch_state* batch : contents_->batches.active()) {
        batch->allocated = batch->allocated && !batch->has_lost_a_buffer();
        forced = forced || batch->needs_buffers();
    }
    // A restore can put the archetypes in another order, and that leaves no stamp.
    if (!forced && !restored && !is_stale(state(), entity_column_id, since) &&
        !is_stale(state(), render_ids_, since)) {
        return false;
    }
    chunk_layout& layout = contents_->layout;
    if (std::exchange(start_over_, false)) { layout.forget(); }
    layout.begin_walk();
    query_.peek([&](chunk_ref met, const matched_rows& matching) {
        layout.meet(met, render_ids_, since, matching.mask_or_null());
    });
    if (!layout.end_walk() && !forced) { return false; }
    layout.arrange(properties_.need_slots());
    return true;
}

TESSERA_DETAIL_BODY void mirror_core::order_instances(bool rearranged) {
    const bool with_slots = properties_.need_slots();
    computed_node* const group = order_.group.get();
    if (group == nullptr) {
        if (rearranged) { order_by_query(contents_->batches, contents_->layout, with_slots); }
    } else if (reorder_ || rearranged || order_version_ != group->version()) {
        order_by_list(contents_->batches, contents_->layout, with_slots, state(),
                      order_.entities(*group));
        order_version_ = group->version();
        reorder_ = false;
    }
}

TESSERA_DETAIL_BODY slice<batch_state* const> mirror_core::sync() {
    world_state& world = state();
    const scoped_count busy{syncs_};
    computed_node* const group = order_.group.get();
    // Before the lock, since the group's subscribers may change the world.
    if (group != nullptr) { group->hold(); }
    const scope_guard let_go{[group] {
        if (group != nullptr) { group->release(); }
    }};
    const pass_lock lock{world};
    scope_guard if_interrupted{[this] { reallocate_buffers(); }};
    static_cast<void>(query_.begin_pass()); // for its check of access
    const stamp since = std::exchange(seen_, world.clock.tick());

    const bool restored = world.replaced_at > since;
    const stamp static_since = static_seen_;
    if (restored || start_over_) { static_seen_ = seen_; }
    report_ = {};
    if (contents_ == nullptr) { contents_ = make<contents>(world.memory, world.memory, *this); }
    batch_table& batches = contents_->batches;

    const bool rearranged = rearrange(since, restored);
    order_instances(rearranged);
    contents_->sender.upload(batches, contents_->layout,
                             {world, since, static_since, restored, rearranged});
    if (rearranged) {
        for (chunk_image* image : contents_->layout.images()) { image->mark_uploaded(); }
        batches.deactivate_empty();
    }
    for (const batch_state* batch : batches.active()) {
        report_.failed_batches += batch->needs_buffers() ? 1U : 0U;
    }
    if_interrupted.dismiss();
    return batches.active();
}

} // namespace tessera::detail
