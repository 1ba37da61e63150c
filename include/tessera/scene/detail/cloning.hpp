// Copying a subtree within its world.
#pragma once

#include <tessera/scene/detail/subtrees.hpp>

namespace tessera::detail {

/// Kept with the world, so that steady cloning allocates nothing. No observer runs while it is
/// used.
struct clone_scratch {
    explicit clone_scratch(memory_resource& memory) noexcept
        : originals{memory}, copies{memory}, ids{memory}, values{memory}, staging{memory} {}

    entity_set originals;
    buffer<entity> copies; ///< all those of the first original, then of the second
    buffer<component_id> ids;
    buffer<void*> values;
    arena staging;
};

/// One call that makes copies of a subtree. It first creates every row, which can fail and be
/// undone, and only then remaps handles and threads links, which cannot.
class cloner : pinned {
public:
    /// An instance is no prefab, and its root has no parent.
    cloner(world_state& state, std::size_t count, bool instantiates)
        : state_{state}, scratch_{state.attachments.get<clone_scratch>()}, count_{count},
          instantiates_{instantiates} {}

    /// Writes the copies of `root` to `out`. It leaves `settle` to the caller.
    TESSERA_DETAIL_NOINLINE void run(entity root, entity* out) {
        out_.address = out;
        scratch_.originals.clear();
        scratch_.originals.insert(root);
        add_dependents(state_, scratch_.originals);
        for (const entity each : originals()) { require_copyable(each); }

        scratch_.copies.clear();
        scratch_.copies.make_room(originals().size() * count_);
        scope_guard undo{[this] {
            for (buffer<entity>& made = scratch_.copies; !made.empty(); made.pop_back()) {
                erase(state_, {&made.back(), 1});
            }
            state_.observers.forget_absent();
        }};
        const scoped_world_lock changing{state_, lock_changing};
        for (const entity each : originals()) { create_copies_of(each); }
        for (instance_ = 0; instance_ < count_; ++instance_) {
            for (const entity each : originals()) { remap(copy_of(each)); }
        }
        undo.dismiss();

        ++state_.revision;
        for (instance_ = 0; instance_ < count_; ++instance_) {
            for (const entity each : originals()) { thread_links(each); }
            out_.as<entity>()[instance_] = copy_of(root);
        }
    }

private:
    [[nodiscard]] entity_span originals() const noexcept { return scratch_.originals.members(); }

    /// A handle from outside the subtree stays as it is.
    [[nodiscard]] entity copy_of(entity original) const noexcept {
        const std::uint32_t place = scratch_.originals.place_of(original);
        return place == entity_set::absent ? original : scratch_.copies[place * count_ + instance_];
    }

    /// Visits the columns, but for the entity column, whose values the copies of an entity get.
    void for_each_copied(entity original,
                         function_ref<void(const column&, row_index)> visit) const {
        const location at = state_.locate(original);
        at.home->for_each_column([&](const column& values) {
            if (values.id != entity_column_id && values.is_present(at.row) &&
                !is_left_out(original, *values.type)) {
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

    void require_copyable(entity original) const {
        for_each_copied(original, [&](const column& values, row_index /*row*/) {
            if (values.type->copyable) { return; }
            fail({original, " cannot be copied, since its ", values.type->name, " cannot"},
                 "Remove that component from the original, and add one to each copy.");
        });
    }

    void create_copies_of(entity original) {
        scratch_.ids.clear();
        for_each_copied(original, [&](const column& values, row_index /*row*/) {
            scratch_.ids.push_back(values.id);
        });
        const edge& path =
            state_.archetypes.edge_from(state_.archetypes.root(), scratch_.ids.view(), {});
        reserve_rows(state_, *path.target, count_,
                     {&out_, 1}); // so that the original's row stays where it is
        const entity* const first = scratch_.copies.end();
        for (std::size_t i = 0; i < count_; ++i) {
            create_copy(state_.locate(original), path);
            copy_enable_bits(original, scratch_.copies.back());
        }
        note_arrivals(state_, path, {}, {first, count_});
    }

    /// Moving from a value that is plain bytes leaves it as it was, so only the others are staged.
    void create_copy(location from, const edge& path) {
        buffer<void*>& values = scratch_.values;
        values.clear();
        values.make_room(path.added.size());
        scratch_.staging.rewind();
        const scope_guard done{[&] {
            for (std::size_t i = 0; i < values.size(); ++i) {
                destroy_values(*state_.components[path.added[i]].type, values[i]);
            }
        }};
        for (const component_id id : path.added) {
            const column& source = *from.home->find(id);
            const component_type& type = *source.type;
            void* value = source.value(from.row);
            if (type.copy != nullptr || type.move != nullptr || type.destroy != nullptr) {
                void* const staged =
                    scratch_.staging.allocate(larger(type.size, 1U), type.alignment);
                copy_value(type, staged, std::exchange(value, staged));
            }
            values.push_back(value);
        }
        scratch_.copies.push_back(create_row(state_, path, values.data()));
    }

    void copy_enable_bits(entity original, entity copy) const {
        const location from = state_.locate(original);
        const location to = state_.locate(copy);
        from.home->for_each_column([&](const column& values) {
            column* const switched = values.is_disabled(from.row) ? to.find(values.id) : nullptr;
            if (switched != nullptr) { set_enabled(state_, to, *switched, false); }
        });
    }

    void remap(entity copy) const {
        const location at = state_.locate(copy);
        at.home->for_each_column([&](const column& values) {
            if (values.type->references == nullptr || !values.is_present(at.row)) { return; }
            values.type->references(*values.type, values.value(at.row),
                                    [this](entity& handle) { handle = copy_of(handle); });
        });
    }

    /// A source's list lies wholly inside the subtree, so remapping has mended it. A target's list
    /// keeps the links from inside, and an outside target gains a link.
    void thread_links(entity original) const {
        const entity copy = copy_of(original);
        for_each_relation_guest(
            state_.locate(copy), [&](const relation_type& type, const column& guest) {
                const link_lists links{state_, type};
                if (is_same_type(*guest.type, *type.lists[side_target])) {
                    links.write_list(copy, side_target) = {};
                    links.for_each(original, side_target,
                                   [&](entity holder, const link_fields& /*link*/) {
                                       if (copy_of(holder) != holder) {
                                           links.insert(copy_of(holder), side_target);
                                       }
                                   });
                    links.drop_if_empty(copy, side_target);
                } else if (is_same_type(*guest.type, *type.link) &&
                           !scratch_.originals.contains(links.listed(original).ends[side_target])) {
                    links.insert(copy, side_target);
                }
            });
    }

    world_state& state_;
    clone_scratch& scratch_;
    row_pointer out_{};
    std::size_t count_;
    std::size_t instance_ = 0;
    bool instantiates_;
};

} // namespace tessera::detail
