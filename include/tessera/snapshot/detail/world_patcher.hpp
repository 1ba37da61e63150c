// Joins the contents of a save file with what the running build brings: the entities that it keeps,
// and its defaults for what older files lack.
#pragma once

#include <tessera/schedule/detail/event_log.hpp>
#include <tessera/snapshot/detail/kept_entities.hpp>
#include <tessera/snapshot/detail/kept_links.hpp>
#include <tessera/world/detail/entity_builder.hpp>
#include <tessera/world/detail/vacant_slots.hpp>

namespace tessera::detail {

/// False if the parsed file is the whole of what a load should give.
[[nodiscard]] inline bool needs_patch(const world_state& file,
                                      const schema_contents& types) noexcept {
    for (const schema_default& each : types.defaults) {
        if (counterpart_in(file, *each.type) == no_component) { return true; }
    }
    return !types.kept.empty();
}

/// Kept entities keep their handles. So do saved ones, unless a kept entity now has their slot.
class world_patcher : pinned {
public:
    /// `out` is new. The values in `file` are moved from.
    world_patcher(world_state& file, const world_state& build, const schema_contents& types,
                  world_state& out)
        : file_{file}, build_{build}, types_{types}, out_{out}, kept_{file, build, types},
          slots_{out}, kept_by_slot_{out.memory}, new_handles_{out.memory}, due_{out.memory},
          ids_{out.memory} {
        for (const schema_default& each : types.defaults) {
            if (counterpart_in(file, *each.type) == no_component) { due_.push_back(&each); }
        }
    }

    /// `saved` is the file's entities, in its order. False if they do not fit in a world.
    [[nodiscard]] bool run(entity_span saved) {
        if (!slots_.set_count(choose_handles(saved)) || !create_entities(saved)) { return false; }
        plan_vacant_slots();
        for (const entity each : kept_.in_file().members()) {
            if (!kept_.partner_of(each)) { remove_outline(new_handle(each)); }
        }
        kept_links{build_, out_, kept_.in_build()}.run();
        remap_plain_events();
        set_resources();
        return true;
    }

private:
    /// Returns how many slots are needed.
    std::size_t choose_handles(entity_span saved) {
        kept_by_slot_.pad_to(entity_index_limit(file_), entity{});
        new_handles_.pad_to(entity_index_limit(file_), entity{});
        for (const entity each : kept_.in_build().members()) {
            kept_by_slot_.pad_to(std::size_t{each.index()} + 1, entity{});
            kept_by_slot_[each.index()] = each;
        }
        auto next_slot = static_cast<std::uint32_t>(kept_by_slot_.size());
        for (const entity each : saved) {
            entity& chosen = new_handles_[each.index()] = kept_.partner_of(each);
            if (!chosen) { chosen = kept_by_slot_[each.index()] ? entity{next_slot++, 1} : each; }
        }
        return next_slot;
    }

    /// A dead handle stays as it is, unless a kept entity or its successor would answer to it.
    [[nodiscard]] entity new_handle(entity saved) const noexcept {
        if (is_alive(file_, saved)) { return new_handles_[saved.index()]; }
        const entity kept =
            saved.index() < kept_by_slot_.size() ? kept_by_slot_[saved.index()] : entity{};
        return kept && saved.generation() >= kept.generation() ? entity{} : saved;
    }

    void* remapped(const component_type& type, void* value) const {
        if (type.references != nullptr) {
            type.references(type, value, [this](entity& held) { held = new_handle(held); });
        }
        return value;
    }

    bool create_entities(entity_span saved) {
        entity_builder builder{out_};
        const auto create = [&](entity handle) {
            return builder.has_room() && slots_.push_free(handle) && builder.create();
        };
        for (const entity each : saved) {
            add_saved_values(builder, each);
            if (const entity partner = kept_.partner_of(each)) {
                add_kept_values(builder, partner);
            }
            if (!create(new_handle(each))) { return false; }
        }
        for (const entity each : kept_.in_build().members()) {
            if (is_alive(out_, each)) { continue; }
            add_kept_values(builder, each);
            if (!create(each)) { return false; }
        }
        builder.keep();
        return true;
    }

    /// Of an entity that stands for a kept one, only the links count.
    void add_saved_values(entity_builder& builder, entity saved) {
        const bool only_links = kept_.partner_of(saved) || kept_.in_file().contains(saved);
        const row_ref at = row_of(file_, saved);
        ids_.clear();
        at.for_each_component([&](column_ref values) {
            if (only_links && values.type().relation_info == nullptr) { return; }
            ids_.push_back(adopt_type(out_, values.type()));
            builder.move_in(ids_.back(), remapped(values.type(), values.value(at.row)),
                            !values.is_disabled(at.row));
        });
        if (only_links) { return; }
        if (at.home.handles().is_disabled(at.row)) { builder.disable(entity_column_id); }
        for (const schema_default* each : due_) {
            if (each->beside == nullptr || !contains(ids_, counterpart_in(out_, *each->beside))) {
                continue;
            }
            if (const component_id id = adopt_type(out_, *each->type); !contains(ids_, id)) {
                ids_.push_back(id);
                builder.move_in(id,
                                builder.make_value(id, [&](void* place) { each->build(place); }));
            }
        }
    }

    void add_kept_values(entity_builder& builder, entity kept) {
        const row_ref at = row_of(build_, kept);
        at.for_each_component([&](column_ref values) {
            if (values.type().relation_info != nullptr) { return; }
            const component_id id = adopt_type(out_, values.type());
            void* const copy = builder.make_value(id, [&](void* place) {
                copy_kept_value(values.type(), place, values.value(at.row), kept_.in_build());
            });
            builder.move_in(id, copy, !values.is_disabled(at.row));
        });
        if (at.home.handles().is_disabled(at.row)) { builder.disable(entity_column_id); }
    }

    /// The file's free slots are given out first, in its order. The planner refuses a slot that is
    /// taken, so those need no test here.
    void plan_vacant_slots() {
        for (std::uint32_t slot = 0; slot < kept_by_slot_.size(); ++slot) {
            const entity left = occupant_of(file_, slot);
            if (!left && slot < entity_index_limit(file_)) { continue; }
            if (!slots_.push_free({slot, left.generation() + 1})) {
                static_cast<void>(slots_.retire(slot));
            }
        }
        buffer<entity> free_handles{out_.memory};
        for (free_list_walk walk{file_}; const entity next = walk.next();) {
            free_handles.push_back(next);
        }
        for (; !free_handles.empty(); free_handles.pop_back()) {
            static_cast<void>(slots_.push_free(free_handles.back()));
        }
        buffer<std::uint32_t> retired{out_.memory};
        find_retired_slots(file_, retired);
        for (const std::uint32_t slot : retired) { static_cast<void>(slots_.retire(slot)); }
    }

    /// The build no longer has this entity. Its links are cut first, so that no saved one dies with
    /// it.
    void remove_outline(entity gone) {
        const auto is_any = [](const relation_type& /*type*/, side /*end*/) { return true; };
        for (const found_link& each : links_at{out_, gone, is_any}) {
            drop_link(out_, {out_, *each.relation}, each.holder);
        }
        settle(out_);
        destroy_entity(out_, gone);
    }

    /// The type of a log's events, if the schema has it or the running world has sent or read one.
    [[nodiscard]] const component_type* type_of_events(const event_log<std::byte>& log) const {
        const auto fits = [&](const component_type& type) {
            return type.hash == log.key && type.size == log.width && type.copy == nullptr &&
                   type.move == nullptr;
        };
        for (const saved_type& each : types_.types) {
            if (fits(*each.type)) { return each.type; }
        }
        for (std::uint32_t id = 0; id < build_.components.all().size(); ++id) {
            const component_type* const type = build_.components[component_id{id}].type;
            if (fits(*type)) { return type; }
        }
        return nullptr;
    }

    /// Plain kept events are held as bytes, so their resource cannot show their handles.
    void remap_plain_events() {
        void* const held =
            file_.resources.reach(counterpart_in(file_, type_of<plain_event_logs>), false);
        if (held == nullptr) { return; }
        arena cells{out_.memory};
        for (event_log<std::byte>& log : static_cast<plain_event_logs*>(held)->logs) {
            const component_type* const type = type_of_events(log);
            if (type == nullptr || type->references == nullptr) { continue; }
            void* const event = cells.allocate(type->size, type->alignment);
            for (std::size_t at = 0; at < log.values.size(); at += log.width) {
                copy_bytes(event, &log.values[at], log.width);
                copy_bytes(&log.values[at], remapped(*type, event), log.width);
            }
        }
    }

    void set_resources() {
        for (const saved_type& saved : types_.types) {
            void* const value = file_.resources.reach(counterpart_in(file_, *saved.type), false);
            if (value != nullptr && !types_.keeps(*saved.type)) {
                out_.resources.set(adopt_type(out_, *saved.type), remapped(*saved.type, value));
            }
        }
        entity_builder cells{out_};
        for (const schema_default* each : due_) {
            if (each->beside != nullptr || types_.keeps(*each->type)) { continue; }
            const component_id id = adopt_type(out_, *each->type);
            out_.resources.set(id, cells.make_value(id, [&](void* place) { each->build(place); }));
        }
    }

    world_state& file_;
    const world_state& build_;
    const schema_contents& types_;
    world_state& out_;
    kept_entities kept_;
    slot_planner slots_;
    buffer<entity> kept_by_slot_;
    buffer<entity> new_handles_;        ///< by the slot in the file
    buffer<const schema_default*> due_; ///< the defaults of the types that the file does not list
    buffer<component_id> ids_;          ///< of the entity that is being built
};

} // namespace tessera::detail
