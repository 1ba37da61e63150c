// The entities that match a query and pass a predicate.
#pragma once

#include <tessera/computed/detail/block_entries.hpp>
#include <tessera/computed/detail/group_events.hpp>

#include <optional>

namespace tessera {
namespace detail {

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
        listen();
        if (!events_) { events_.emplace(*this, core(), members_); }
        return events_->subscribe(which, std::move(observer));
    }

    [[nodiscard]] group_source as_source() { return group_source{core(), this, &rows_}; }

    /// A component group's pass over its members, with `bindings` set for each chunk.
    void pass(node_reader by, binding* bindings, chunk_visitor visit);

protected:
    /// `handed_out` are the terms of a component group. `source` has them too.
    member_node(world_state& state, const group_source& source, std::span<const term_entry> terms,
                std::optional<std::span<const term_entry>> handed_out)
        : sweeping_node{state, source, terms}, entries_{state.memory}, rows_{state.memory},
          members_{state.memory}, flat_{state.memory} {
        if (!handed_out) { return; }
        const buffer<term_entry> all = source.joined_with(*handed_out);
        handed_out_.emplace(state, all.view(), source.options);
        values_.emplace(state, all.view(), source.options);
        add_reads(*handed_out);
    }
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

private:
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

inline constexpr auto every_entity = [] { return true; };

} // namespace detail

/// A set of entities. Reading it refreshes it, and a refresh looks only at the blocks that changed.
class entity_group : public computed_base {
public:
    /// All the entities of `source`: a world, a query, or another entity or component group.
    explicit entity_group(const detail::group_source& source)
        : entity_group{source, detail::every_entity} {}

    /// Those of them that pass `predicate`. It takes, in any order: the `entity`; `const T&` for a
    /// component that the entity must have, and `const T*` for one that it may; `with`, `without`
    /// and `any_of` by value; and what a `computed` can take. `inputs` are the computeds among
    /// those.
    template <class Predicate, class... Inputs>
    entity_group(const detail::group_source& source, Predicate predicate, Inputs&&... inputs)
        : computed_base{detail::make_group<detail::member_node>(source, std::move(predicate),
                                                                std::nullopt, inputs...)} {}

    /// How many members it has.
    [[nodiscard]] std::size_t size() const { return members().size(); }
    /// Whether it has none.
    [[nodiscard]] bool empty() const { return size() == 0; }
    /// Whether the entity is a member. On a clean group it takes constant time.
    [[nodiscard]] bool contains(entity handle) const {
        return node<detail::member_node>().is_leaving(handle) || members().contains(handle);
    }
    /// The members, in the order of entity index. The span lasts until the group has changed and is
    /// asked for its entities again, so a loop over it may change the world.
    [[nodiscard]] std::span<const entity> entities() const { return members().entities(); }

    // Each observer takes an `entity`, or a `std::span<const entity>` to hear of a batch at once.

    /// Calls `observer` after the refresh that finds new members.
    template <class Observer>
    subscription on_added(Observer observer) {
        return subscribe(detail::group_events::added, std::move(observer));
    }
    /// Calls `observer` while a member that leaves still has its components: at once if it is being
    /// destroyed or losing one that the group needs, and else with the refresh. It is not called
    /// for one that has lost them in a restore.
    template <class Observer>
    subscription on_removing(Observer observer) {
        return subscribe(detail::group_events::removing, std::move(observer));
    }
    /// Calls `observer` after the refresh that finds members gone. They may be dead.
    template <class Observer>
    subscription on_removed(Observer observer) {
        return subscribe(detail::group_events::removed, std::move(observer));
    }

protected:
    explicit entity_group(detail::node_ref node) noexcept : computed_base{std::move(node)} {}

private:
    friend struct detail::handle_access;

    [[nodiscard]] detail::member_node& members() const { return fresh<detail::member_node>(); }
    [[nodiscard]] detail::group_source as_source() const {
        return node<detail::member_node>().as_source();
    }
    template <class Observer>
    subscription subscribe(detail::group_events::kind which, Observer observer) {
        return node<detail::member_node>().subscribe(which, std::move(observer));
    }
};

} // namespace tessera

#if !defined(TESSERA_COMPILED)
#include <tessera/computed/detail/entity_group.ipp>
#endif
