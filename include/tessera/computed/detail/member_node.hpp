// Keeps the members of an entity or component group.
#pragma once

#include <tessera/computed/detail/block_entries.hpp>
#include <tessera/computed/detail/group_events.hpp>

#include <optional>

namespace tessera::detail {

class member_node : public sweeping_node<computed_node> {
public:
    [[nodiscard]] std::size_t size() const noexcept { return members_.size(); }
    [[nodiscard]] bool contains(entity handle) const noexcept { return members_.contains(handle); }
    [[nodiscard]] bool is_leaving(entity handle) const noexcept {
        return events_ && events_->is_leaving(handle);
    }

    /// Lays them out side by side, if no reader has yet.
    [[nodiscard]] entity_span entities();

    template <class Observer>
    subscription subscribe(group_events::kind which, Observer observer) {
        return open_events().subscribe(which, std::move(observer));
    }

    [[nodiscard]] group_source as_source() { return group_source{core(), this, &rows_}; }

    /// A component group's pass over its members, with `bindings` set for each chunk.
    void pass(node_reader by, binding* bindings, chunk_visitor visit);

protected:
    /// `handed_out` are the terms of a component group. `source` has them too.
    member_node(world_state& state, const group_source& source, slice<const term_entry> terms,
                std::optional<slice<const term_entry>> handed_out);
    ~member_node() = default;

    template <class RowsOf>
    bool revise(refresh_request request, const RowsOf& rows_of) {
        return revise_members(request, [&](const stale_blocks& stale, row_mask& passed) {
            const auto passes = rows_of(stale);
            for_each_bit(stale.blocks, [&](block_index block) {
                std::uint64_t bits = 0;
                for_each_bit(stale.rows_in(block), [&](row_index bit) {
                    bits |= std::uint64_t{passes(block * block_rows + bit) ? 1U : 0U} << bit;
                });
                passed.words[block] = bits;
            });
        });
    }

    /// For a function that reads other entities. An entity is a member if any of its visits passes.
    using kept_visits = nothing_kept;
    template <class VisitsOf>
    bool revise(refresh_request request, const VisitsOf& visits_of, kept_visits& /*kept*/) {
        return revise_members(request, [&](const stale_blocks& stale, row_mask& passed) {
            const auto visit_row = visits_of(stale);
            const row_mask* const before = rows_.mask_of(stale.index);
            for_each_bit(stale.blocks, [&](block_index block) {
                const std::uint64_t renewed = stale.stale_rows_in(block);
                std::uint64_t bits =
                    before != nullptr ? before->words[block] & stale.rows_in(block) & ~renewed : 0;
                for_each_bit(renewed, [&](row_index bit) {
                    visit_row(block * block_rows + bit,
                              [&](const auto& passes) { bits |= passes ? bit_of(bit) : 0; });
                });
                passed.words[block] = bits;
            });
        });
    }

private:
    group_events& open_events();

    bool revise_members(refresh_request request,
                        function_ref<void(const stale_blocks&, row_mask&)> test);

    /// Returns whether the set differs.
    bool apply_entries(bool anew);

    bool members_were_written(refresh_request request);

    /// `by_handle` is for a group whose rows may have moved while a reader held it.
    void bind_members(bool by_handle, stamp when, binding* bindings, chunk_visitor visit) const;

    [[nodiscard]] bool rows_changed() override {
        return sweeping_node::rows_changed() || (values_ && values_->has_changed());
    }
    [[nodiscard]] bool owes_more() const noexcept override { return events_ && events_->is_owed(); }
    void notify_more() override {
        if (events_) { events_->deliver(); }
    }
    [[nodiscard]] bool has_more_subscribers() const noexcept override {
        return events_ && events_->has_subscribers();
    }

    block_entries<entity> entries_;
    stamped_rows rows_;
    entity_set members_;
    buffer<entity> flat_;
    bool is_flat_ = false;
    std::optional<group_events> events_;
    std::optional<query_core> handed_out_;
    std::optional<query_delta> values_;
    stamp values_seen_ = 0;
};

struct every_entity {
    bool operator()() const noexcept { return true; }
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/computed/detail/member_node.ipp>
#endif
