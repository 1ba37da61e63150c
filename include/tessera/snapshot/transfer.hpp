// Moves entities from one world to another.
#pragma once

#include <tessera/scene/detail/subtrees.hpp>
#include <tessera/snapshot/detail/counterparts.hpp>

#include <algorithm>
#include <vector>

namespace tessera {

namespace detail {
class entity_transfer;
} // namespace detail

/// The new handles of the entities that a `transfer` moved.
class handle_map {
public:
    /// Null if that entity did not move.
    [[nodiscard]] entity operator[](entity old_handle) const noexcept {
        const auto found = std::lower_bound(moves_.begin(), moves_.end(), move{old_handle, {}});
        return found != moves_.end() && found->first == old_handle ? found->second : entity{};
    }

    /// Each pair is an old handle and its new one.
    [[nodiscard]] auto begin() const noexcept { return moves_.begin(); }
    /// Past the last pair.
    [[nodiscard]] auto end() const noexcept { return moves_.end(); }
    /// How many entities moved.
    [[nodiscard]] std::size_t size() const noexcept { return moves_.size(); }

private:
    friend class detail::entity_transfer;
    using move = std::pair<entity, entity>;

    std::vector<move> moves_;
};

namespace detail {

/// Builds the entities in the target. If that fails, it takes them back.
class entity_transfer : pinned {
public:
    entity_transfer(world_state& from, world_state& to) noexcept
        : from_{from}, to_{to}, target_ids_{to.memory}, ids_{to.memory}, values_{to.memory},
          copies_{to.memory}, cells_{to.memory} {}

    /// The entities are alive and distinct. Their observers may not change the target.
    handle_map run(entity_span entities, function_ref<void()> destroy_originals) {
        {
            const scoped_world_lock arriving{to_, lock_changing};
            target_ids_.pad_to(from_.components.all().size(), no_component);
            map_.moves_.reserve(entities.size());
            const scope_guard done{[this] { any_original_is_dead() ? finish() : take_back(); }};
            for (const entity each : entities) { send(each); }
            destroy_originals();
        }
        settle(to_);
        return std::move(map_);
    }

private:
    struct copied_value {
        const component_type* type;
        void* cell;
    };

    template <class Visitor>
    static void for_each_component(location at, Visitor visit) {
        at.home->for_each_column([&](const column& values) {
            if (values.id != entity_column_id && values.is_present(at.row)) { visit(values); }
        });
    }

    /// A value stays whole if an observer may yet read it, or if moving it could not be undone.
    [[nodiscard]] bool is_copied(const component_type& type) const noexcept {
        return type.copy != nullptr &&
               (!type.nothrow_move || type.on_remove != nullptr || !from_.observers.is_unused());
    }

    void send(entity handle) {
        const scoped_world_lock leaving{from_, lock_changing};
        const location old = from_.locate(handle);
        const scope_guard done{[this] { drop_copies(); }};
        for_each_component(old, [&](const column& values) { gather(values, old.row); });
        const edge& path = to_.archetypes.edge_from(to_.archetypes.root(), ids_.view(), {});
        expect_arrivals(to_, path, {}, 1);
        const entity made = create_row(to_, path, values_.data());
        map_.moves_.emplace_back(handle, made);
        note_arrivals(to_, path, {}, {&made, 1});

        const location at = to_.locate(made);
        old.home->for_each_column([&](const column& values) {
            if (!values.is_disabled(old.row)) { return; }
            set_enabled(to_, at, *at.find(target_id(values)), false);
        });
    }

    component_id target_id(const column& values) {
        component_id& id = target_ids_[index_of(values.id)];
        if (id == no_component) { id = adopt_type(to_, *values.type); }
        return id;
    }

    void gather(const column& values, row_index row) {
        const component_type& type = *values.type;
        ids_.push_back(target_id(values));
        values_.push_back(values.value(row));
        if (!is_copied(type)) { return; }
        copies_.make_room(1);
        void* const cell = cells_.allocate(larger(type.size, 1U), type.alignment);
        copy_value(type, cell, values.value(row));
        copies_.push_back({&type, cell});
        values_.back() = cell;
    }

    void drop_copies() noexcept {
        for (const copied_value& each : copies_) { destroy_values(*each.type, each.cell); }
        copies_.clear();
        cells_.rewind();
        ids_.clear();
        values_.clear();
    }

    [[nodiscard]] bool any_original_is_dead() const noexcept {
        return std::any_of(map_.begin(), map_.end(), [this](const handle_map::move& each) {
            return from_.entities.find(each.first) == nullptr;
        });
    }

    void finish() noexcept {
        std::sort(map_.moves_.begin(), map_.moves_.end());
        for (const auto& [old_handle, new_handle] : map_) { remap_references(new_handle); }
        ++to_.revision;
    }

    /// A handle of an entity that stays behind would name a stranger, so it becomes null.
    void remap_references(entity handle) const {
        const location at = to_.locate(handle);
        for_each_component(at, [&](const column& values) {
            if (values.type->references == nullptr) { return; }
            values.type->references(*values.type, values.value(at.row),
                                    [this](entity& held) { held = map_[held]; });
        });
    }

    /// Each entity is the last of its archetype when its turn comes, so erasing it cannot fail.
    void take_back() noexcept {
        for (; !map_.moves_.empty(); map_.moves_.pop_back()) {
            const auto [old_handle, new_handle] = map_.moves_.back();
            const location old = from_.locate(old_handle);
            const location at = to_.locate(new_handle);
            for_each_component(old, [&](const column& values) {
                const component_type& type = *values.type;
                if (type.move == nullptr || !type.nothrow_move || is_copied(type)) { return; }
                const column* const sent = at.find(counterpart_in(to_, type));
                if (sent == nullptr) { return; } // an observer added it
                destroy_values(type, values.value(old.row));
                move_value(type, values.value(old.row), sent->value(at.row));
            });
            depart_marks(to_, at, {}, nullptr);
            erase_values(to_, new_handle, at);
        }
        to_.observers.forget_absent();
    }

    world_state& from_;
    world_state& to_;
    handle_map map_;
    buffer<component_id> target_ids_; ///< by the source's
    buffer<component_id> ids_;        ///< of the entity that is being sent
    buffer<void*> values_;
    buffer<copied_value> copies_;
    arena cells_;
};

inline void require_transferable(const world_state& from, const world_state& to) {
    if (&from == &to) {
        fail({"transfer was given one world as both source and target"}, "Give it two worlds.");
    }
    require_free(from, "moved entities out of the world");
    require_free(to, "moved entities into the world");
}

} // namespace detail

/// Moves every entity, and no resource, into another world. The handles that components show in
/// their `references` trait are remapped. Observers hear of destruction in one world and then of
/// creation in the other. If an allocation or a copy throws, the entities stay where they were.
inline handle_map transfer(world& from, world& to) {
    detail::world_state& source = detail::state_of(from);
    detail::world_state& target = detail::state_of(to);
    detail::require_transferable(source, target);
    detail::buffer<entity> all{source.memory};
    for (const detail::archetype_entry& entry : source.listed.all()) {
        for (const detail::chunk* home : entry.type->used_chunks()) {
            all.append({home->entities(), home->size});
        }
    }
    return detail::entity_transfer{source, target}.run(all.view(), [&] { from.clear(); });
}

/// Moves the living among `entities`, with their descendants. Relations with entities that stay
/// are cut first, and other handles of those become null. A link's own entity moves only with both
/// its ends.
inline handle_map transfer(world& from, world& to, std::span<const entity> entities) {
    detail::world_state& source = detail::state_of(from);
    detail::world_state& target = detail::state_of(to);
    detail::require_transferable(source, target);
    detail::buffer<entity> chosen{source.memory};
    detail::collect_living(source, entities, chosen);
    detail::isolate(from, chosen);
    return detail::entity_transfer{source, target}.run(chosen.view(),
                                                       [&] { from.destroy_many(chosen.view()); });
}

} // namespace tessera
