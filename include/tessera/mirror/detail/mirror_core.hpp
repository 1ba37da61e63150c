// A mirror with its types erased: what one sync does, and in which order.
#pragma once

#include <tessera/computed/detail/node.hpp>
#include <tessera/mirror/detail/draw_order.hpp>
#include <tessera/mirror/detail/uploader.hpp>
#include <tessera/query/access_runtime.hpp>
#include <tessera/query/detail/query_core.hpp>

namespace tessera::detail {

/// A share in a sorted group.
struct instance_order {
    node_ref group;
    /// The group is held.
    std::span<const entity> (*entities)(computed_node& group) = nullptr;
};

class mirror_core : pinned {
public:
    /// The terms require `render_id`.
    mirror_core(world_state& state, std::span<const term_entry> terms, const any_device& device)
        : link_{state}, query_{state, terms, {}}, render_ids_{id_of(state, type_of<render_id>)},
          membership_{state, entity_column_id, stamp_written},
          regrouping_{state, render_ids_, stamp_written}, properties_{state.memory},
          batches_{state.memory, device}, layout_{state.memory, batches_},
          uploader_{state.memory, properties_},
          on_restore_{state.restored.subscribe([this] { start_over(); })} {}
    ~mirror_core() { require_idle("the destructor"); }

    [[nodiscard]] world_state& state() const { return link_.state("a mirror"); }
    [[nodiscard]] const property_table& properties() const noexcept { return properties_; }
    [[nodiscard]] std::span<batch_state* const> batches() const noexcept {
        return batches_.active();
    }
    [[nodiscard]] const sync_report& report() const noexcept { return uploader_.stream.report; }

    /// Refuses a change to the mirror itself in the middle of a sync.
    void require_idle(const char* call) const {
        if (syncs_ != 0) {
            fail({call, " was called on a mirror in the middle of its sync"},
                 "Do not use the mirror from a projection or a buffer.");
        }
    }

    void check_property(const shader_property& wanted, std::string_view type,
                        std::size_t size) const {
        require_idle("bind");
        require_unfrozen(state(), "bound a shader property");
        properties_.check_fits(wanted, type, size);
    }
    void add_property(const shader_property& added, const property_source& source) {
        properties_.add(state(), added, source);
        start_afresh();
    }

    void follow(instance_order order) {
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
    /// Adds what refreshing the followed group reaches, which is then fixed.
    void declare_order(runtime_access& access) {
        if (order_.group.get() != nullptr) { access.add(order_.group->reads()); }
        scheduled_ = true;
    }

    /// The next sync uploads every value.
    void start_over() noexcept { start_over_ = true; }
    void release() noexcept {
        layout_.release();
        batches_.clear();
        start_over();
    }

    void sync() {
        world_state& world = state();
        const scoped_count busy{syncs_};
        computed_node* const group = order_.group.get();
        // Before the lock, since the group's subscribers may change the world.
        if (group != nullptr) { group->hold(); }
        const scope_guard let_go{[group] {
            if (group != nullptr) { group->release(); }
        }};
        const pass_lock lock{world};
        scope_guard if_interrupted{[this] { start_afresh(); }};
        static_cast<void>(query_.begin_pass()); // for its check of access
        const stamp since = std::exchange(seen_, world.clock.tick());
        uploader_.stream.restart();

        const bool rearranged = rearrange(since);
        if (group == nullptr) {
            if (rearranged) { order_by_query(batches_, layout_, properties_.need_slots()); }
        } else if (reorder_ || rearranged || order_version_ != group->version()) {
            order_by_list(batches_, layout_, properties_.need_slots(), world,
                          order_.entities(*group));
            order_version_ = group->version();
            reorder_ = false;
        }
        upload(since, rearranged);
        if_interrupted.dismiss();
    }

private:
    /// As `start_over`, and the buffers are allocated again first.
    void start_afresh() noexcept {
        start_over();
        for (batch_state* batch : batches_.all()) { batch->allocated = false; }
    }

    /// Returns false if no row can have come, gone or moved.
    bool rearrange(stamp since) {
        bool due = start_over_ || membership_.latest() > since || regrouping_.latest() > since;
        for (batch_state* batch : batches_.active()) {
            batch->allocated = batch->allocated && !batch->has_lost_a_buffer();
            due = due || (!batch->allocated && batch->held != 0);
        }
        if (!due) { return false; }
        if (std::exchange(start_over_, false)) { layout_.forget(); }
        layout_.begin_walk();
        query_.peek([&](const chunk& met, const matched_rows& matching) {
            layout_.meet(met, render_ids_, since, matching.mask_or_null());
        });
        layout_.end_walk(properties_.need_slots());
        return true;
    }

    void upload(stamp since, bool rearranged) {
        sync_report& report = uploader_.stream.report;
        for (batch_state* batch : batches_.active()) {
            if (!batch->allocated && batch->held != 0) { uploader_.allocate(*batch); }
            if (properties_.need_slots()) { uploader_.send_pointers(*batch); }
        }
        report.pointer_bytes = report.bytes;

        for (std::size_t at = 0; at < properties_.all().size(); ++at) {
            const std::size_t before = report.bytes;
            const update_mode mode = properties_.all()[at].mode;
            if constexpr (has_dense_layout) {
                if (mode == update_mode::each_update) {
                    for (batch_state* batch : batches_.active()) {
                        uploader_.send_dense(at, *batch);
                    }
                }
            }
            if constexpr (has_chunk_layout) {
                if (mode != update_mode::each_update) { upload_slots(at, since, rearranged); }
            }
            uploader_.stream.flush();
            share_of(report, mode) += report.bytes - before;
        }

        if (rearranged) {
            for (chunk_image* image : layout_.images()) { image->settle(); }
            batches_.deactivate_empty();
        }
        for (const batch_state* batch : batches_.active()) {
            report.failed_batches += !batch->allocated && batch->held != 0 ? 1U : 0U;
        }
    }

    void upload_slots(std::size_t property, stamp since, bool rearranged) {
        const property_source& source = properties_.source(property);
        const stamp_kind which = stamp_kind_of(properties_.all()[property].mode);
        const bool stamped = link_.unchecked()->components[source.id].latest[which].get() > since;
        if (!stamped && !rearranged) { return; }
        for (const chunk_image* image : layout_.images()) {
            if (!stamped && !image->has_fresh) { continue; }
            const column* const values = image->source->find(source.id);
            if (values == nullptr) { continue; } // sparse, and no row here has it
            const stamp_track& track = *values->stamps(which);
            if (image->has_fresh || track.latest.get() > since) {
                uploader_.send_slots(property, *image, *values, track, since);
            }
        }
    }

    [[nodiscard]] static std::size_t& share_of(sync_report& report, update_mode mode) noexcept {
        if (mode == update_mode::reactive) { return report.reactive_bytes; }
        return mode == update_mode::static_data ? report.static_bytes : report.each_update_bytes;
    }

    world_link link_; ///< first, since it keeps the memory of the rest alive
    query_core query_;
    component_id render_ids_;
    watcher membership_;
    watcher regrouping_;
    property_table properties_;
    batch_table batches_;
    chunk_layout layout_;
    uploader uploader_;
    subscription on_restore_;
    stamp seen_ = 0;
    instance_order order_;
    std::uint64_t order_version_ = 0;
    std::uint32_t syncs_ = 0;
    bool start_over_ = true;
    bool reorder_ = false;
    bool scheduled_ = false;
};

} // namespace tessera::detail
