// The render batches of one mirror, by their ids.
#pragma once

#include <tessera/base/detail/pointer_table.hpp>
#include <tessera/mirror/detail/batch_state.hpp>

namespace tessera::detail {

/// A batch that has emptied keeps its buffers, but is not *active*, so a sync does not visit it.
class batch_table : pinned {
public:
    batch_table(memory_resource& memory, const any_device& device) noexcept
        : device_{device}, batches_{memory}, by_id_{memory}, active_{memory}, activated_{memory} {}
    ~batch_table() {
        for (batch_state*& each : batches_) { unmake(batches_.memory(), each); }
    }

    [[nodiscard]] slice<batch_state* const> all() const noexcept { return batches_.view(); }
    /// By ascending id, as of the last `list_activated`.
    [[nodiscard]] slice<batch_state* const> active() const noexcept { return active_.view(); }

    /// Makes it active.
    [[nodiscard]] batch_state& find_or_add(render_id id) {
        batch_state* const found = by_id_.find(
            batch_state::hash_of(id), [id](const batch_state& each) { return each.id == id; });
        if (found != nullptr && found->is_active) [[likely]] { return *found; }
        return activate(found != nullptr ? *found : add(id));
    }

    /// Merges the batches that have become active into `active`, all at once.
    void list_activated() {
        activated_.sort([](const batch_state* a, const batch_state* b) { return a->id < b->id; });
        std::size_t old = active_.size();
        active_.extend(activated_.size());
        for (batch_state** out = active_.end(); !activated_.empty(); activated_.pop_back()) {
            while (old != 0 && active_[old - 1]->id > activated_.back()->id) {
                *--out = active_[--old];
            }
            *--out = activated_.back();
        }
    }

    void deactivate_empty() noexcept {
        active_.erase_if([](batch_state* each) {
            each->is_active = each->held != 0;
            return !each->is_active;
        });
    }

private:
    TESSERA_DETAIL_NOINLINE batch_state& activate(batch_state& batch) {
        batch.allocated = batch.allocated && !batch.has_lost_a_buffer();
        activated_.push_back(&batch);
        batch.is_active = true;
        return batch;
    }

    TESSERA_DETAIL_NOINLINE batch_state& add(render_id id) {
        batches_.make_room(1);
        by_id_.make_room();
        batches_.push_back(make<batch_state>(batches_.memory(), batches_.memory(), device_, id));
        by_id_.insert(*batches_.back());
        return *batches_.back();
    }

    const any_device& device_;
    buffer<batch_state*> batches_;
    pointer_table<batch_state> by_id_;
    buffer<batch_state*> active_;
    buffer<batch_state*> activated_;
};

} // namespace tessera::detail
