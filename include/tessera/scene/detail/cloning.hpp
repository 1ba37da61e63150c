// Copying a subtree within its world.
#pragma once

#include <tessera/scene/detail/override_list.hpp>
#include <tessera/scene/detail/subtrees.hpp>
#include <tessera/world/detail/entity_builder.hpp>

namespace tessera::detail {

/// One call that makes copies of a subtree. It first creates every row, which can fail and be
/// undone, and only then threads links, which cannot.
class cloner : pinned {
public:
    /// An instance is no prefab, and its root has no parent.
    cloner(world_state& state, entity root, std::size_t count, bool instantiates,
           override_list& overrides)
        : state_{state}, builder_{state}, originals_{set_of(state, {&root, 1})},
          overrides_{overrides}, count_{count}, instantiates_{instantiates} {
        add_dependents(state, originals_);
    }

    /// Writes the copies of the root to `out`. It leaves `settle` to the caller.
    TESSERA_DETAIL_NOINLINE void run(entity* out) {
        row_pointer roots{out};
        for (const entity each : originals()) { admit(each); }
        for (const entity each : originals()) {
            overrides_.choose(each);
            with_needs(state_, each, overrides_.ids(), overrides_.values(),
                       [&](id_span given, value_list values) {
                           create_copies_of(each, given, values, roots);
                       });
        }
        for (instance_ = 0; instance_ < count_; ++instance_) {
            for (const entity each : originals()) {
                overrides_.choose(each);
                builder_.remap(
                    copy_of(each), [this](entity& handle) { handle = copy_of(handle); },
                    overrides_.ids());
            }
        }
        for (instance_ = 0; instance_ < count_; ++instance_) {
            for (const entity each : originals()) { thread_links(each); }
            roots.as<entity>()[instance_] = copy_of(originals().front());
        }
        builder_.keep();
    }

private:
    [[nodiscard]] entity_span originals() const noexcept { return originals_.members(); }

    /// A handle from outside the subtree stays as it is.
    [[nodiscard]] entity copy_of(entity original) const noexcept {
        const std::uint32_t place = originals_.place_of(original);
        return place == entity_set::absent ? original
                                           : builder_.created()[place * count_ + instance_];
    }

    /// Visits the columns whose values the copies of an entity get. Its overrides are chosen.
    void for_each_copied(entity original, function_ref<void(column_ref, row_index)> visit) const {
        const row_ref at = row_of(state_, original);
        at.for_each_component([&](column_ref values) {
            if (!is_left_out(original, values.type()) && !contains(overrides_.ids(), values.id())) {
                visit(values, at.row);
            }
        });
    }

    [[nodiscard]] bool is_left_out(entity original, const component_type& type) const {
        const relation_type* const relation = relation_behind(type);
        if (relation == nullptr || !is_same_type(type, *relation->link)) {
            return instantiates_ && type.hides_entity;
        }
        return link_lists{state_, *relation}.link_in(original) == nullptr ||
               (instantiates_ && original == originals().front() &&
                is_same_type(type, type_of<link<child_of>>));
    }

    void admit(entity original) {
        overrides_.choose(original);
        require_distinct(state_, overrides_.ids());
        for_each_copied(original, [&](column_ref values, row_index /*row*/) {
            if (values.type().copyable) { return; }
            fail({original, " cannot be copied, since its ", values.type().name, " cannot"},
                 "Remove that component from the original, and add one to each copy.");
        });
    }

    void create_copies_of(entity original, id_span given, value_list given_values,
                          row_pointer& roots) {
        lease<component_id> ids{state_.spare_ids};
        for_each_copied(original,
                        [&](column_ref values, row_index /*row*/) { ids.push_back(values.id()); });
        const std::size_t copied = ids.size();
        ids.append(given);
        // With room for all the copies, the original's row stays where it is.
        builder_.reserve(ids.view(), count_, {&roots, 1});
        const row_ref at = row_of(state_, original);
        for (std::size_t i = 0; i < count_; ++i) {
            for (const component_id id : ids.view().first(copied)) {
                const column_ref values = at.home.find(id);
                builder_.copy_in(id, values.value(at.row), !values.is_disabled(at.row));
            }
            for (std::size_t k = 0; k < given.size(); ++k) { give(at, given[k], given_values[k]); }
            if (at.home.handles().is_disabled(at.row)) { builder_.disable(entity_column_id); }
            builder_.create();
        }
    }

    /// An override leaves the enable bit as the original has it, as `add` would.
    void give(row_ref original, component_id id, void* value) {
        const column_ref replaced = original.find(id);
        const bool enabled = !replaced || !replaced.is_disabled(original.row);
        if (count_ == 1) { return builder_.move_in(id, value, enabled); }
        if (const component_type& type = *state_.components[id].type; !type.copyable) {
            fail({"instantiate_many cannot copy the ", type.name, " that an override needs"},
                 "Call instantiate for each instance.");
        }
        builder_.copy_in(id, value, enabled);
    }

    /// A source's list lies wholly inside the subtree, so remapping has mended it. A target's list
    /// keeps the links from inside, and an outside target gains a link.
    void thread_links(entity original) const {
        const entity copy = copy_of(original);
        for_each_link_part(
            state_, copy, [&](const relation_type& type, const component_type& part) {
                const link_lists links{state_, type};
                if (is_same_type(part, *type.lists[side_target])) {
                    links.write_list(copy, side_target) = {};
                    links.for_each(original, side_target,
                                   [&](entity holder, const link_fields& /*link*/) {
                                       if (copy_of(holder) != holder) {
                                           links.insert(copy_of(holder), side_target);
                                       }
                                   });
                    links.drop_if_empty(copy, side_target);
                } else if (is_same_type(part, *type.link) &&
                           !originals_.contains(links.listed(original).ends[side_target])) {
                    links.insert(copy, side_target);
                }
            });
    }

    world_state& state_;
    entity_builder builder_;
    entity_set& originals_;
    override_list& overrides_;
    std::size_t count_;
    std::size_t instance_ = 0;
    bool instantiates_;
};

} // namespace tessera::detail
