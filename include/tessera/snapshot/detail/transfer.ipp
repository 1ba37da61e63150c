// Builds entities in another world, and takes them back if that fails.
#pragma once

#include <tessera/scene/detail/subtrees.hpp>
#include <tessera/snapshot/transfer.hpp>
#include <tessera/world/detail/counterparts.hpp>
#include <tessera/world/detail/entity_builder.hpp>

#include <algorithm>

namespace tessera {

TESSERA_DETAIL_BODY entity handle_map::operator[](entity old_handle) const noexcept {
    const auto found = std::lower_bound(moves_.begin(), moves_.end(), move{old_handle, {}});
    return found != moves_.end() && found->first == old_handle ? found->second : entity{};
}

namespace detail {

/// Builds the entities in the target. If that fails, it takes them back.
class entity_transfer : pinned {
public:
    entity_transfer(world_state& from, world_state& to) : from_{from}, to_{to}, builder_{to} {}

    /// The entities are alive and distinct. Their observers may not change the target.
    handle_map run(entity_span entities, function_ref<void()> destroy_originals) {
        map_.moves_.reserve(entities.size());
        {
            const scope_guard done{
                [&] { any_is_dead(entities) ? finish(entities) : take_back(entities); }};
            for (const entity each : entities) { send(each); }
            destroy_originals();
        }
        return std::move(map_);
    }

private:
    /// A value stays whole if an observer may yet read it, or if moving it could not be undone.
    [[nodiscard]] bool is_copied(const component_type& type) const noexcept {
        return type.copy != nullptr &&
               (!type.nothrow_move || type.on_remove != nullptr || !from_.observers.is_unused());
    }

    void send(entity handle) {
        const scoped_world_lock leaving{from_, lock_changing};
        const row_ref old = row_of(from_, handle);
        old.for_each_component([&](column_ref values) {
            const component_id id = adopt_type(to_, values.type());
            if (is_copied(values.type())) {
                builder_.copy_in(id, values.value(old.row), !values.is_disabled(old.row));
            } else {
                builder_.move_in(id, values.value(old.row), !values.is_disabled(old.row));
            }
        });
        if (old.home.handles().is_disabled(old.row)) { builder_.disable(entity_column_id); }
        builder_.create();
    }

    [[nodiscard]] bool any_is_dead(entity_span originals) const noexcept {
        return std::any_of(originals.begin(), originals.end(),
                           [this](entity each) { return !is_alive(from_, each); });
    }

    /// A handle of an entity that stays behind would name a stranger, so it becomes null.
    void finish(entity_span originals) noexcept {
        for (std::size_t i = 0; i < originals.size(); ++i) {
            map_.moves_.emplace_back(originals[i], builder_.created()[i]);
        }
        std::sort(map_.moves_.begin(), map_.moves_.end());
        for (const entity each : builder_.created()) {
            builder_.remap(each, [this](entity& held) { held = map_[held]; });
        }
        builder_.keep();
    }

    /// Gives the originals the values that were moved out of them.
    void take_back(entity_span originals) const noexcept {
        for (std::size_t i = 0; i < builder_.created().size(); ++i) {
            const row_ref old = row_of(from_, originals[i]);
            const row_ref at = row_of(to_, builder_.created()[i]);
            old.for_each_component([&](column_ref values) {
                const component_type& type = values.type();
                if (type.move == nullptr || !type.nothrow_move || is_copied(type)) { return; }
                const column_ref sent = at.find(counterpart_in(to_, type));
                if (!sent) { return; } // an observer added it
                destroy_values(type, values.value(old.row));
                move_value(type, values.value(old.row), sent.value(at.row));
            });
        }
    }

    world_state& from_;
    world_state& to_;
    entity_builder builder_;
    handle_map map_;
};

inline handle_map transfer_entities(world_state& from, world_state& to, entity_span entities,
                                    function_ref<void()> destroy_originals) {
    handle_map moved = entity_transfer{from, to}.run(entities, destroy_originals);
    settle(to);
    return moved;
}

inline void require_transferable(const world_state& from, const world_state& to) {
    if (&from == &to) {
        fail({"transfer was given one world as both source and target"}, "Give it two worlds.");
    }
    require_free(from, "moved entities out of the world");
    require_free(to, "moved entities into the world");
}

} // namespace detail

TESSERA_DETAIL_BODY handle_map transfer(world& from, world& to) {
    detail::world_state& source = detail::state_of(from);
    detail::world_state& target = detail::state_of(to);
    detail::require_transferable(source, target);
    detail::buffer<entity> all{source.memory};
    detail::for_each_chunk_having(source, detail::entity_column_id,
                                  [&](detail::chunk_ref home, detail::column_ref /*handles*/) {
                                      all.append(home.entities());
                                  });
    return detail::transfer_entities(source, target, all.view(), [&] { from.clear(); });
}

TESSERA_DETAIL_BODY handle_map transfer(world& from, world& to, std::span<const entity> entities) {
    detail::world_state& source = detail::state_of(from);
    detail::world_state& target = detail::state_of(to);
    detail::require_transferable(source, target);
    detail::buffer<entity> chosen{source.memory};
    detail::collect_living(source, entities, chosen);
    detail::isolate(from, chosen);
    return detail::transfer_entities(source, target, chosen.view(),
                                     [&] { from.destroy_many(chosen.view()); });
}

} // namespace tessera
