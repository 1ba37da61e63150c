// Lays a world out as a scene file. Nothing in the text depends on handles but the order of roots.
#pragma once

#include <tessera/text/detail/scene_values.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/world/detail/vacant_slots.hpp>
#endif

namespace tessera::detail {

class scene_writer : pinned {
public:
    /// What could not be written, and was left out.
    struct omission {
        std::string cause;
        const char* remedy;
    };

    /// Writes the whole world or, given a living `root`, that subtree and no resources.
    scene_writer(const world_state& state, const schema_contents& types, entity root = {})
        : state_{state}, types_{types}, tree_{state, relation_of<child_of>()}, items_{state.memory},
          places_{state.memory}, by_id_{state.memory}, relations_{state.memory},
          parts_{state.memory}, has_resources_{!root} {
        list_types();
        list_entities(root);
        write_file();
        // Which entities need an id shows only once all references have been met.
        std::uint32_t count = 0;
        for (item& each : items_) { each.id = each.needs_id ? ++count : 0; }
        if (count != 0) { write_file(); }
    }

    std::string text;
    std::vector<omission> omissions; ///< each once

private:
    /// Entities below this start again at the top of the file, and name their parents.
    static constexpr std::uint32_t most_levels = 64;

    struct item {
        entity handle;
        const name* named;
        std::size_t parent;
        std::uint32_t depth;
        index_range children{};
        std::uint32_t id = 0;
        bool has_path = false;
        bool needs_id = false;
    };
    struct part {
        const saved_type* saved;
        const void* value; ///< null for a need that the entity lacks
        bool enabled;
    };
    struct handle_writer {
        scene_writer& writer;
        void operator()(std::string& /*out*/, entity handle) const { writer.write_handle(handle); }
    };

    void list_types() {
        for (const saved_type& each : types_.types) {
            if (const component_id id = counterpart_in(state_, *each.type); id != no_component) {
                by_id_.pad_to(std::size_t{index_of(id)} + 1, nullptr);
                by_id_[index_of(id)] = &each;
            }
        }
        for (const saved_relation& each : types_.relations) {
            if (!each.name.starts_with("tessera.")) { relations_.push_back(&each); }
        }
        relations_.sort([](const auto* a, const auto* b) { return a->name < b->name; });
    }

    /// Level by level, so that siblings lie side by side.
    void list_entities(entity root) {
        buffer<entity> roots{state_.memory};
        for (std::uint32_t slot = 0; !root && slot < entity_index_limit(state_); ++slot) {
            const entity each = occupant_of(state_, slot);
            if (each && !tree_.first_target(each) && !is_link_entity(state_, each)) {
                roots.push_back(each);
            }
        }
        if (root) { roots.push_back(root); }
        const auto add = [&](entity each, std::size_t parent, std::uint32_t depth) {
            places_.insert(each);
            items_.push_back({each, state_.owner->try_get<const name>(each), parent, depth});
        };
        for (const entity each : roots) { add(each, 0, 0); }
        find_paths({0, items_.size()});
        for (std::size_t at = 0; at < items_.size(); ++at) {
            const std::size_t first = items_.size();
            tree_.for_each(items_[at].handle, side_target,
                           [&](entity child, const link_fields& /*link*/) {
                               add(child, at, items_[at].depth + 1);
                           });
            items_[at].children = {first, items_.size()};
            if (items_[at].has_path && items_[at].depth + 1 < most_levels) {
                find_paths(items_[at].children);
            }
        }
    }

    /// A name serves in paths if it is text, and no sibling has it.
    void find_paths(index_range siblings) {
        std::pmr::vector<item*> named{&state_.memory};
        for (item& each : siblings.of(items_)) {
            if (each.named != nullptr) { named.push_back(&each); }
        }
        std::sort(named.begin(), named.end(),
                  [](const item* a, const item* b) { return a->named->text() < b->named->text(); });
        for (std::size_t at = 0; at < named.size(); ++at) {
            const name& own = *named[at]->named;
            named[at]->has_path = !own.text().empty() && is_utf8(own.text()) &&
                                  (at == 0 || *named[at - 1]->named != own) &&
                                  (at + 1 == named.size() || *named[at + 1]->named != own);
        }
    }

    void omit(std::string_view type, const char* complaint, const char* remedy) {
        const std::string cause = "a scene file cannot hold " + std::string{type} + complaint;
        const auto is_repeat = [&](const omission& each) { return each.cause == cause; };
        if (std::none_of(omissions.begin(), omissions.end(), is_repeat)) {
            omissions.push_back({cause, remedy});
        }
    }

    /// Null if the type is not written as a value.
    const saved_type* written_as(component_id id) {
        const component_type& type = *state_.components[id].type;
        const saved_type* const saved =
            index_of(id) < by_id_.size() ? by_id_[index_of(id)] : nullptr;
        if (saved == nullptr) {
            if (const relation_type* const relation = relation_behind(type)) {
                omit(relation->name, ", a relation that is not in the schema",
                     "Give it a name with schema.add_relation<R>.");
            } else if (types_.left_out().find(type) == nullptr) {
                omit(type.name, ", which is not in the schema",
                     "Give it a name with schema.add_fields<T>, or leave it out with "
                     "schema.exclude<T>.");
            }
        } else if (is_users_type(*saved) || saved->name == "tessera.render_id") {
            if (saved->fields != nullptr || type.size == 0) { return saved; }
            omit(type.name, ", whose fields the schema does not know",
                 "Add it with schema.add_fields<T> in place of schema.add<T>.");
        }
        return nullptr;
    }

    // Layout: one key or one entity starts each line.

    void open(char bracket) {
        text += bracket;
        ++indent_;
        is_first_ = true;
    }
    void close(char bracket) {
        --indent_;
        if (!is_first_) { text.append("\n").append(2 * indent_, ' '); }
        text += bracket;
        is_first_ = false;
    }
    void start_line() {
        text.append(std::exchange(is_first_, false) ? "\n" : ",\n").append(2 * indent_, ' ');
    }
    std::string& key(std::string_view name) {
        start_line();
        write_json_text(text, name);
        return text += ": ";
    }

    void write_file() {
        text.clear();
        open('{');
        key("tessera") += spell_number(scene_format);
        parts_.clear();
        for (std::uint32_t id = 1; has_resources_ && id < state_.components.all().size(); ++id) {
            add_part(component_id{id}, state_.resources.reach(component_id{id}, false), true);
        }
        write_parts("resources");
        key("entities");
        open('[');
        for (item& each : items_) {
            if (each.depth % most_levels == 0) { write_entity(each); }
        }
        close(']');
        close('}');
        text += '\n';
    }

    void write_entity(item& each) {
        const row_ref at = row_of(state_, each.handle);
        start_line();
        open('{');
        if (each.named != nullptr) { write_json_text(key("name"), each.named->text()); }
        if (each.id != 0) { key("id") += spell_number(each.id); }
        if (each.depth != 0 && each.depth % most_levels == 0) {
            key("parent");
            write_handle(items_[each.parent].handle);
        }
        const bool is_under_prefab = each.depth != 0 && has_prefab_tag(items_[each.parent]);
        if (has_prefab_tag(each) != is_under_prefab) {
            key("prefab") += is_under_prefab ? "false" : "true";
        }
        if (at.home.handles().is_disabled(at.row)) { key("enabled") += "false"; }
        parts_.clear();
        at.for_each_component([&](column_ref values) {
            add_part(values.id(), values.type().size != 0 ? values.value(at.row) : this,
                     !values.is_disabled(at.row));
        });
        add_lacking_needs(each.handle);
        write_parts("components");
        write_disabled();
        write_relations(each.handle);
        if (each.children.first != each.children.last && (each.depth + 1) % most_levels != 0) {
            key("children");
            open('[');
            for (item& child : each.children.of(items_)) { write_entity(child); }
            close(']');
        }
        close('}');
    }

    [[nodiscard]] bool has_prefab_tag(const item& each) const {
        return state_.owner->has<prefab>(each.handle);
    }

    void add_part(component_id id, const void* value, bool enabled) {
        const saved_type* const saved = value != nullptr ? written_as(id) : nullptr;
        if (saved != nullptr) { parts_.push_back({saved, value, enabled}); }
    }

    /// Reading would add these, unless the file says that the entity does without them.
    void add_lacking_needs(entity owner) {
        const auto add_lacking = [&](slice<const typed_value> needed) {
            for (const typed_value& each : needed) {
                if (state_.has(owner, counterpart_in(state_, *each.type))) { continue; }
                const saved_type* const saved = types_.find(*each.type);
                const auto is_listed = [&](const part& other) { return other.saved == saved; };
                if (saved != nullptr && is_users_type(*saved) &&
                    std::none_of(parts_.begin(), parts_.end(), is_listed)) {
                    parts_.push_back({saved, nullptr, true});
                }
            }
        };
        for (std::size_t at = 0, held = parts_.size(); at < held; ++at) {
            if (const auto needs = parts_[at].saved->type->needs) { needs(add_lacking); }
        }
    }

    void write_parts(std::string_view heading) {
        if (parts_.empty()) { return; }
        parts_.sort([](const part& a, const part& b) { return a.saved->name < b.saved->name; });
        key(heading);
        open('{');
        for (const part& each : parts_) {
            key(each.saved->name);
            write_value(*each.saved, each.value);
        }
        close('}');
    }

    void write_value(const saved_type& saved, const void* value) {
        if (value == nullptr || saved.type->size == 0) {
            text += value != nullptr ? "{}" : "null";
        } else if (!values_.write(*saved.fields, value)) {
            omit(saved.type->name, " with parts that are nested more than 160 deep",
                 "Keep them in a flat vector, or in entities of their own.");
        }
    }

    void write_disabled() {
        bool any = false;
        for (const part& each : parts_) {
            if (each.enabled) { continue; }
            write_json_text(std::exchange(any, true) ? text += ", " : key("disabled") += '[',
                            each.saved->name);
        }
        if (any) { text += ']'; }
    }

    void write_relations(entity source) {
        bool any_relation = false;
        for (const saved_relation* relation : relations_) {
            bool any_link = false;
            const auto write_next = [&](entity holder, const link_fields& link) {
                if (!places_.contains(link.ends[side_target])) { return; }
                if (!std::exchange(any_relation, true)) {
                    key("relations");
                    open('{');
                }
                std::exchange(any_link, true) ? text += ", " : key(relation->name) += '[';
                write_link(*relation->type, holder, link.ends[side_target]);
            };
            link_lists{state_, *relation->type}.for_each(source, side_source, write_next);
            if (any_link) { text += ']'; }
        }
        if (any_relation) { close('}'); }
    }

    void write_link(const relation_type& type, entity holder, entity target) {
        const row_ref at = row_of(state_, holder);
        const column_ref data =
            type.data != nullptr ? at.find(counterpart_in(state_, *type.data)) : column_ref{};
        const saved_type* const saved = data ? written_as(data.id()) : nullptr;
        if (saved == nullptr) { return write_handle(target); }
        text += "{\"target\": ";
        write_handle(target);
        text += ", \"value\": ";
        write_value(*saved, data.value(at.row));
        text += '}';
    }

    void write_handle(entity handle) {
        const std::uint32_t place = places_.place_of(handle);
        if (place == entity_set::absent) {
            text += "null";
            return;
        }
        item* at = &items_[place];
        if (!at->has_path) {
            at->needs_id = true;
            // Until ids are given out, any number will do that tells the keys of a map apart.
            text += spell_number(at->id != 0 ? at->id : place);
            return;
        }
        std::string path{at->named->text()};
        while (at->depth != 0) {
            at = &items_[at->parent];
            path.insert(0, 1, '/').insert(0, at->named->text());
        }
        write_json_text(text, path);
    }

    const world_state& state_;
    const schema_contents& types_;
    link_lists tree_;
    buffer<item> items_;
    entity_set places_; ///< in step with `items_`
    buffer<const saved_type*> by_id_;
    buffer<const saved_relation*> relations_; ///< by name, without the hierarchy
    buffer<part> parts_;                      ///< of the entity in hand, or the resources
    handle_writer write_handle_{*this};
    value_writer values_{text, write_handle_};
    std::size_t indent_ = 0;
    bool is_first_ = true; ///< in the array or object that is open
    bool has_resources_;
};

} // namespace tessera::detail
