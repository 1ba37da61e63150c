// The requests that change a world. Each checks all that the world itself would abort on.
#pragma once

#include <tessera/explorer/detail/field_edit.hpp>

namespace tessera::detail::exploring {

class world_edit : pinned {
public:
    world_edit(const catalogue& names, request& asked)
        : names_{names}, world_{names.source}, asked_{asked} {}

    /// Without an entity, the component is a resource.
    void set() {
        const entity owner = asked_.has("entity") ? asked_.living("entity", world_) : entity{};
        const named_type* const type = owner ? component_of(owner) : component();
        if (asked_.is_refused()) { return; }
        const void* const value = owner ? world_.read_by_id(owner, type->id)
                                        : names_.state.resources.reach(type->id, false);
        if (value == nullptr) { return asked_.refuse("That resource is not set.", 404); }
        if (fields_of(*type) == nullptr) { return refuse_unknown_fields(*type); }

        // The stamp comes afterwards, so that an edit that is refused leaves none.
        field_edit{world_, asked_}.apply(*fields_of(*type), const_cast<void*>(value));
        if (asked_.is_refused()) { return; }
        static_cast<void>(owner ? world_.write_by_id(owner, type->id)
                                : names_.state.resources.reach(type->id, true));
        settle(names_.state);
    }

    void add() {
        const entity owner = ordinary("entity");
        const named_type* const type = component();
        if (asked_.is_refused()) { return; }
        if (!can_add(*type)) { return refuse_unknown_fields(*type); }
        const component_id id = adopt_type(names_.state, *type->type);
        if (world_.has_by_id(owner, id)) {
            return asked_.refuse("The entity has that already.", 409);
        }
        std::optional<default_value> value;
        if (type->type->size != 0) { value.emplace(*fields_of(*type), names_.state.memory); }
        const component_value added{id, value ? value->get() : nullptr};
        world_.add_by_id(owner, {&added, 1});
    }

    void remove() {
        const entity owner = ordinary("entity");
        const named_type* const type = component_of(owner);
        if (!asked_.is_refused()) { world_.remove_by_id(owner, {&type->id, 1}); }
    }

    /// Without a component, it switches the entity.
    void enable() {
        const entity owner = ordinary("entity");
        const named_type* const type = asked_.has("component") ? component_of(owner) : nullptr;
        const bool on = asked_.flag("enabled");
        if (asked_.is_refused()) { return; }
        type != nullptr ? world_.enable_by_id(owner, type->id, on) : world_.enable(owner, on);
    }

    void rename() {
        const entity named = ordinary("entity");
        const std::string text = asked_.text("name");
        asked_.expect(name::valid(text), "name", "at most 64 bytes, with no '/' and no zero byte");
        if (asked_.is_refused()) { return; }
        text.empty() ? world_.remove<name>(named) : world_.add(named, name{text});
    }

    void create() {
        const entity parent = asked_.has("parent") ? ordinary("parent") : entity{};
        if (asked_.is_refused()) { return; }
        const entity made = world_.create();
        if (world_.alive(parent) && world_.alive(made)) { set_parent(world_, made, parent); }
        asked_.answer["id"] = handle_text(made);
    }

    /// Without a parent, it makes the entity a root.
    void reparent() {
        const entity child = ordinary("entity");
        const entity parent = asked_.has("parent") ? ordinary("parent") : entity{};
        if (asked_.is_refused()) { return; }
        if (!parent) {
            detach(world_, child);
        } else if (hierarchy{world_}.is_within(parent, child)) {
            asked_.refuse("An entity cannot go under itself, or under one of its descendants.",
                          409);
        } else {
            set_parent(world_, child, parent);
        }
    }

    void destroy() {
        const entity doomed = asked_.living("entity", world_);
        if (!asked_.is_refused()) { world_.destroy(doomed); }
    }

private:
    [[nodiscard]] entity ordinary(const char* key) {
        const entity found = asked_.living(key, world_);
        if (!asked_.is_refused() && is_link_entity(names_.state, found)) {
            asked_.refuse(
                handle_text(found) + " only holds a link. Edit its fields, or destroy it.", 409);
        }
        return found;
    }

    [[nodiscard]] const named_type* component() {
        const std::string wanted = asked_.text("component");
        const named_type* const found = catalogue::find(names_.components, wanted);
        if (found == nullptr) { asked_.refuse('"' + wanted + "\" is not a component.", 404); }
        return found;
    }

    [[nodiscard]] const named_type* component_of(entity owner) {
        const named_type* const found = component();
        if (!asked_.is_refused() &&
            (found->id == no_component || !world_.has_by_id(owner, found->id))) {
            asked_.refuse(handle_text(owner) + " has no \"" + found->name + "\".", 404);
        }
        return found;
    }

    void refuse_unknown_fields(const named_type& type) {
        asked_.refuse("The fields of \"" + type.name +
                          "\" are not known. Put it in the schema with add_fields.",
                      409);
    }

    const catalogue& names_;
    world& world_;
    request& asked_;
};

} // namespace tessera::detail::exploring
