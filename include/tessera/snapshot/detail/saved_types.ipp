// Keeps the types of a schema, and refuses those that clash.
#pragma once

#include <tessera/mirror/render_id.hpp>
#include <tessera/schedule/detail/phase_clocks.hpp>
#include <tessera/schedule/states.hpp>
#include <tessera/snapshot/detail/saved_types.hpp>
#include <tessera/snapshot/detail/scene_forms.hpp>
#include <tessera/snapshot/detail/schedule_forms.hpp>
#include <tessera/world/runtime_components.hpp>

#include <memory>

namespace tessera::detail {

/// A run-time description with its own copy of the names.
struct owned_definition : pinned {
    explicit owned_definition(const component_definition& given)
        : type{keep_description(memory, runtime_type{given})} {}

    arena memory{*std::pmr::new_delete_resource()};
    const component_type& type;
};

struct shared_definition {
    std::shared_ptr<const owned_definition> owned;
};

/// A schema has it until it is told something else about the type, as release 0.1 required.
inline constexpr const char* default_render_id_name = "tessera.render_id";

TESSERA_DETAIL_COLD_BODY schema_contents::schema_contents() {
    insert(default_render_id_name, 1, plain_form_of<render_id>());
    insert("tessera.prefab", 1, plain_form_of<prefab>());
    insert_as<name_form>("tessera.name", type_of<name>);
    add_relation("tessera.child_of", relation_of<child_of>());
    insert("tessera.during", 1, plain_form_of<during>());
    insert_as<table_form<state_table>>("tessera.states", type_of<state_table>);
    insert_as<plain_events_form>("tessera.events", type_of<plain_event_logs>);
    insert_as<table_form<fixed_clocks>>("tessera.fixed_clocks", type_of<fixed_clocks>);
    insert_as<table_form<variable_clocks>>("tessera.variable_clocks", type_of<variable_clocks>);
    // These follow the display rate, as events do that wait for a system that draws.
    entry_for(type_of<variable_clocks>, "add").is_compared = false;
    entry_for(type_of<plain_event_logs>, "add").is_compared = false;
}
TESSERA_DETAIL_DEFAULT_BODY
schema_contents::schema_contents(const schema_contents& other) = default;
TESSERA_DETAIL_DEFAULT_BODY
schema_contents::schema_contents(schema_contents&& other) noexcept = default;
TESSERA_DETAIL_DEFAULT_BODY schema_contents&
schema_contents::operator=(const schema_contents& other) = default;
TESSERA_DETAIL_DEFAULT_BODY schema_contents&
schema_contents::operator=(schema_contents&& other) noexcept = default;
TESSERA_DETAIL_DEFAULT_BODY schema_contents::~schema_contents() = default;

TESSERA_DETAIL_BODY const saved_type*
schema_contents::find(const component_type& type) const noexcept {
    for (const saved_type& each : types) {
        if (is_counterpart(*each.type, type)) { return &each; }
    }
    return nullptr;
}

TESSERA_DETAIL_BODY const saved_type* schema_contents::find(std::string_view name) const noexcept {
    const std::size_t at = place_of(name);
    return at != types.size() && types[at].name == name ? &types[at] : nullptr;
}

TESSERA_DETAIL_BODY std::size_t schema_contents::place_of(std::string_view name) const noexcept {
    std::size_t first = 0;
    for (std::size_t last = types.size(); first < last;) {
        const std::size_t middle = (first + last) / 2;
        if (types[middle].name < name) {
            first = middle + 1;
        } else {
            last = middle;
        }
    }
    return first;
}

TESSERA_DETAIL_BODY void schema_contents::make_way_for(const component_type& type) {
    if (const saved_type* known = find(type); known && known->name == default_render_id_name) {
        types.erase(types.begin() + (known - types.data()));
    }
    if (find(type) != nullptr || left_out().find(type) != nullptr) {
        fail({"a schema was given ", type.name, " twice"},
             "Add or exclude each type once. Every schema has prefab, name and child_of "
             "already.");
    }
}

TESSERA_DETAIL_COLD_BODY void schema_contents::insert(const std::string& stable_name,
                                                      std::uint32_t version,
                                                      const plain_form& form) {
    insert({.name = stable_name,
            .type = &form.type,
            .version = version,
            .size = form.type.size,
            .value_bits = form.value_bits,
            .has_unused_bytes = form.has_unused_bytes});
}

TESSERA_DETAIL_COLD_BODY void schema_contents::insert(const std::string& stable_name,
                                                      std::uint32_t version,
                                                      const component_type& type, value_saver save,
                                                      value_loader load, std::uint32_t size) {
    insert({.name = stable_name,
            .type = &type,
            .version = version,
            .size = size,
            .save = std::move(save),
            .loaders = {{version, std::move(load)}}});
}

TESSERA_DETAIL_COLD_BODY void schema_contents::add_default(schema_default added) {
    const char* const call = added.beside != nullptr ? "default_component" : "default_resource";
    added.type = entry_for(*added.type, call).type;
    if (added.beside != nullptr) { added.beside = entry_for(*added.beside, call).type; }
    defaults.push_back(std::move(added));
}

TESSERA_DETAIL_COLD_BODY void schema_contents::add_kept(const component_type& type) {
    kept.push_back({entry_for(type, "keep").type, nullptr});
}

TESSERA_DETAIL_BODY void schema_contents::exclude(const component_type& type) {
    make_way_for(type);
    excluded.push_back({&type, nullptr});
}

TESSERA_DETAIL_BODY void schema_contents::insert(saved_type added) {
    make_way_for(*added.type);
    if (const saved_type* const other = find(added.name)) {
        fail({"a schema was given the name \"", std::string_view{added.name}, "\" for both ",
              other->type->name, " and ", added.type->name},
             "Give each type a name of its own.");
    }
    const auto position = types.begin() + static_cast<std::ptrdiff_t>(place_of(added.name));
    types.insert(position, std::move(added));
}

TESSERA_DETAIL_COLD_BODY void schema_contents::add_relation(const std::string& stable_name,
                                                            const relation_type& relation) {
    insert_as<link_form>(stable_name + ".link", *relation.link);
    insert_as<list_form>(stable_name + ".incoming", *relation.lists[side_target]);
    if (relation.has_link_entities()) {
        insert_as<list_form>(stable_name + ".outgoing", *relation.lists[side_source]);
    }
    relations.push_back({stable_name, &relation});
}

TESSERA_DETAIL_COLD_BODY saved_type& schema_contents::entry_for(const component_type& type,
                                                                const char* call) {
    const saved_type* const found = find(type);
    if (found == nullptr) {
        fail({call, " was given ", type.name, ", which the schema does not have"},
             "Add the type first.");
    }
    return types[static_cast<std::size_t>(found - types.data())];
}

TESSERA_DETAIL_COLD_BODY void schema_contents::add_migration(const component_type& type,
                                                             saved_type::versioned_loader loader) {
    saved_type* const found = &entry_for(type, "migrate");
    const bool takes_any = found->fields != nullptr && found->version == any_version;
    if ((takes_any ? loader.version == any_version : loader.version >= found->version) ||
        found->loader_for(loader.version) != nullptr) {
        fail({"migrate was given version ", loader.version, " of ", type.name,
              ", whose version is ", found->version},
             "Give each older version one migration.");
    }
    found->loaders.push_back(std::move(loader));
}

TESSERA_DETAIL_COLD_BODY const component_type&
schema_contents::keep(const component_definition& definition) {
    if (const std::string_view error = definition_error(world{}, definition); !error.empty()) {
        fail({"a schema cannot take the component \"", definition.name, "\": ", error},
             "Correct the definition.");
    }
    definitions.push_back({std::make_shared<owned_definition>(definition)});
    return definitions.back().owned->type;
}

TESSERA_DETAIL_COLD_BODY std::string checked_name(std::string_view stable_name) {
    if (stable_name.empty() || stable_name.starts_with("tessera.")) {
        fail({"a schema was given the name \"", stable_name, "\""},
             "Choose one that is not empty and does not begin with \"tessera.\".");
    }
    return std::string{stable_name};
}

} // namespace tessera::detail
