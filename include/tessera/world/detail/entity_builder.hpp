// The change seam for copies: creating entities from values that lie anywhere, all or none.
#pragma once

#include <tessera/storage/detail/row_pointers.hpp>
#include <tessera/world/detail/announce.hpp>
#include <tessera/world/detail/columns.hpp>

namespace tessera::detail {

/// It locks the world for as long as it lives. Unless `keep` is called, its entities go with it and
/// no observer hears of them. It leaves `settle` to the caller.
class entity_builder : pinned {
public:
    explicit entity_builder(world_state& state)
        : state_{state}, changing_{state, lock_changing},
          memory_{state.attachments.scratch<scratch>()} {}
    ~entity_builder() {
        drop_staged();
        // Each is the last of its archetype when its turn comes, so erasing it cannot fail.
        for (buffer<entity>& made = memory_.created; !made.empty(); made.pop_back()) {
            erase(state_, {&made.back(), 1});
        }
        if (!is_kept_) { state_.observers.forget_absent(); }
    }

    /// Gives the next entity a component, which `create` moves from `value`.
    void move_in(component_id id, void* value, bool enabled = true) {
        memory_.ids.push_back(id);
        memory_.values.push_back(value);
        if (!enabled) { disable(id); }
    }
    /// The same with a copy.
    void copy_in(component_id id, const void* value, bool enabled = true) {
        const component_type& type = *state_.components[id].type;
        void* staged = const_cast<void*>(value); // moving from plain bytes only reads them
        if (type.copy != nullptr || type.move != nullptr) {
            staged = make_value(id, [&](void* place) { copy_value(type, place, value); });
        }
        move_in(id, staged, enabled);
    }
    /// A value that `construct(place)` builds, and that lasts until the next `create`.
    template <class Construct>
    [[nodiscard]] void* make_value(component_id id, Construct construct) {
        const component_type& type = *state_.components[id].type;
        memory_.owned.make_room(1);
        void* const place = memory_.cells.allocate(larger(type.size, 1U), type.alignment);
        construct(place);
        memory_.owned.push_back({id, place});
        return place;
    }
    /// Switches off a component of the next entity or, given `entity_column_id`, all of it.
    void disable(component_id id) { memory_.disabled.push_back(id); }

    /// Makes room for `count` entities of these components, so that creating them moves no row.
    void reserve(id_span ids, std::size_t count, slice<row_pointer> pointers) {
        reserve_rows(state_, *edge_to(ids).target, count, pointers);
    }
    /// False if the next entity needs a chunk that the world cannot have.
    [[nodiscard]] bool has_room() {
        if (state_.chunks.room() != 0) { return true; }
        const archetype& target = *edge_to(memory_.ids.view()).target;
        return target.size() / target.full_rows < target.chunks.size();
    }

    TESSERA_DETAIL_NOINLINE entity create() {
        const edge& path = edge_to(memory_.ids.view());
        memory_.created.make_room(1);
        expect_arrivals(state_, path, {}, 1);
        const entity made = create_row(state_, path, memory_.values.data());
        memory_.created.push_back(made);
        note_arrivals(state_, path, {}, {&made, 1});
        for (const component_id id : memory_.disabled) {
            const location at = state_.locate(made);
            set_enabled(state_, at, *at.find(id), false);
        }
        drop_staged();
        return made;
    }

    /// In the order of their creation.
    [[nodiscard]] entity_span created() const noexcept { return memory_.created.view(); }

    /// Shows `visit` each handle in a living entity's components, which it may replace. It passes
    /// over the components in `except`.
    void remap(entity owner, reference_visitor visit, id_span except = {}) const {
        const row_ref at = row_of(state_, owner);
        at.for_each_component([&](column_ref values) {
            if (values.type().references != nullptr && !contains(except, values.id())) {
                values.type().references(values.type(), values.value(at.row), visit);
            }
        });
    }

    /// Lets the entities stay. `created` is then empty.
    void keep() noexcept {
        memory_.created.clear();
        is_kept_ = true;
        ++state_.revision;
    }

private:
    struct owned_value {
        component_id id;
        void* place;
    };
    /// Kept with the world, so that steady copying allocates nothing.
    struct scratch {
        explicit scratch(memory_resource& memory) noexcept
            : ids{memory}, values{memory}, disabled{memory}, owned{memory}, cells{memory},
              created{memory} {}

        buffer<component_id> ids;
        buffer<void*> values;
        buffer<component_id> disabled;
        buffer<owned_value> owned;
        arena cells;
        buffer<entity> created;
    };

    const edge& edge_to(id_span ids) {
        return state_.archetypes.edge_from(state_.archetypes.root(), ids, {});
    }

    void drop_staged() noexcept {
        for (const owned_value& each : memory_.owned) {
            destroy_values(*state_.components[each.id].type, each.place);
        }
        memory_.ids.clear();
        memory_.values.clear();
        memory_.disabled.clear();
        memory_.owned.clear();
        memory_.cells.rewind();
    }

    world_state& state_;
    scoped_world_lock changing_;
    scratch& memory_;
    bool is_kept_ = false;
};

} // namespace tessera::detail
