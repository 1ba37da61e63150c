// The second pass over a scene file: the components, links and resources of the draft.
#pragma once

#include <tessera/text/detail/scene_outline.hpp>

namespace tessera::detail {

/// False for the library's own types, which a scene file spells in other ways or, like clocks and
/// waiting events, does not hold.
[[nodiscard]] inline bool is_users_type(const saved_type& saved) noexcept {
    const bool is_event_log =
        saved.sent_to == recipients::nobody && saved.name.ends_with(".waiting");
    return saved.type->relation_info == nullptr && !saved.name.starts_with("tessera.") &&
           !is_event_log;
}

/// Every entity of the draft has its handle by now, so values are built with their final contents.
class scene_values : pinned {
public:
    scene_values(scene_draft& draft, scene_paths& paths)
        : draft_{draft}, paths_{paths}, reader_{draft.state.memory, read_handle_},
          given_{draft.state.memory} {}

    [[nodiscard]] bool read(const json_node& file) {
        const json_node* const resources = file.find("resources");
        if (resources != nullptr && !read_resources(*resources)) { return false; }
        for (draft_entity* each : draft_.opened) {
            owner_ = each;
            if (!copy_from_prefab() || !read_entity(*each->node)) { return false; }
        }
        for (const saved_relation& each : draft_.types.relations) {
            if (each.type->acyclic && !is_hierarchy(each) && !check_for_loops(each)) {
                return false;
            }
        }
        return true;
    }

private:
    struct handle_reader {
        scene_paths& paths;

        std::string operator()(const json_node& reference, entity& out) const {
            std::string cause;
            if (const draft_entity* const found = paths.find(reference, cause)) {
                out = found->handle;
            }
            return cause;
        }
    };

    static constexpr format_key link_keys[] = {{"target", json_kind::null, ""},
                                               {"value", json_kind::null, ""}};

    [[nodiscard]] static bool is_hierarchy(const saved_relation& each) noexcept {
        return each.name.starts_with("tessera.");
    }

    bool reject(const json_node& at, std::string_view part, const std::string& cause) {
        return draft_.reject(at, *owner_, part, cause);
    }

    /// Rejects the second mention of a type or a relation since `given_` was cleared.
    bool is_first_mention(const json_node& key, const void* meaning) {
        if (contains(given_, meaning)) {
            return reject(key, {}, quote_text(key.text()) + " is given twice");
        }
        given_.push_back(meaning);
        return true;
    }

    /// Null if it is rejected.
    const saved_type* type_named(const json_node& key) {
        const saved_type* const found = draft_.types.find(key.text());
        if (found != nullptr && is_users_type(*found)) {
            return is_first_mention(key, found) ? found : nullptr;
        }
        nearest_name nearest{key.text()};
        for (const saved_type& each : draft_.types.types) {
            if (is_users_type(each)) { nearest.offer(each.name); }
        }
        reject(key, {},
               key.is(json_kind::string)
                   ? "the schema has no type " + quote_text(key.text()) + nearest.hint()
                   : "expected the name of a component" + but_found(key));
        return nullptr;
    }

    /// Reads over `value` or, if that is null, over a new default. `node` may be null.
    bool read_value(const saved_type& saved, const json_node& at, const json_node* node,
                    void*& value) {
        if (saved.type->size == 0) {
            value = &draft_; // a tag is never read, but a null value means that there is none
            return node == nullptr || (node->is(json_kind::object) && node->size == 0) ||
                   reject(*node, saved.name, "expected {} for a tag" + but_found(*node));
        }
        if (saved.fields == nullptr) {
            return reject(at, saved.name,
                          "the schema does not know its fields; add it with add_fields");
        }
        if (value == nullptr) {
            value = draft_.make_value(*saved.type,
                                      [&](void* place) { saved.fields->construct(place); });
        }
        if (node == nullptr || reader_.read(*node, *saved.fields, value)) { return true; }
        const json_mistake& found = reader_.mistake();
        return reject(*found.node, saved.name + found.field, found.cause);
    }

    bool read_resources(const json_node& node) {
        return node.all_members([&](const json_node& key, const json_node& member) {
            const saved_type* const saved = type_named(key);
            void* value = nullptr;
            if (saved == nullptr || !read_value(*saved, key, &member, value)) { return false; }
            draft_.resources.push_back({saved->type, value});
            return true;
        });
    }

    // Instances

    bool copy_from_prefab() {
        const std::span<draft_entity*> copies = owner_->inherited.of(draft_.inherited);
        for (draft_entity* each : copies) { each->origin->copy = each; }
        for (draft_entity* each : copies) {
            each->enabled = each->origin->enabled;
            each->values = repeat(draft_.values, each->origin->values);
            for (draft_value& part : each->values.of(draft_.values)) {
                if (!copy_value_of(*part.type, part.value)) { return false; }
            }
            each->links = repeat(draft_.links, each->origin->links);
            for (draft_link& link : each->links.of(draft_.links)) {
                point_into_instance(link.target);
                if (link.data != nullptr && !copy_value_of(*link.type->data, link.data)) {
                    return false;
                }
            }
        }
        for (const draft_entity* each : copies) { each->origin->copy = nullptr; }
        return true;
    }

    /// Appends some elements to their own buffer, so that more can follow them.
    template <class T>
    static index_range repeat(buffer<T>& all, index_range range) {
        const std::size_t first = all.size();
        for (std::size_t at = range.first; at != range.last; ++at) { all.push_back(all[at]); }
        return {first, all.size()};
    }

    bool copy_value_of(const component_type& type, void*& value) {
        if (!type.copyable) {
            return reject(*owner_->node->find("instance_of"), "instance_of",
                          "the prefab's " + std::string{type.name} + " cannot be copied");
        }
        value = draft_.make_value(type, [&](void* place) { copy_value(type, place, value); });
        if (type.references != nullptr) {
            type.references(type, value, [this](entity& held) { point_into_instance(held); });
        }
        return true;
    }

    void point_into_instance(entity& held) const noexcept {
        const draft_entity* const found = draft_.find(held);
        if (found != nullptr && found->copy != nullptr) { held = found->copy->handle; }
    }

    // Components

    bool read_entity(const json_node& node) {
        if (const json_node* const flag = node.find("enabled")) {
            owner_->enabled = flag->whole != 0;
        }
        const json_node* const components = node.find("components");
        const json_node* const disabled = node.find("disabled");
        const json_node* const relations = node.find("relations");
        return (components == nullptr || read_components(*components)) &&
               (disabled == nullptr || read_disabled(*disabled)) &&
               (relations == nullptr || read_relations(*relations));
    }

    template <class T>
    [[nodiscard]] static T* find_part(std::span<T> parts, const component_type& type) noexcept {
        for (T& each : parts) {
            if (is_counterpart(*each.type, type)) { return &each; }
        }
        return nullptr;
    }

    bool read_components(const json_node& node) {
        // It is gathered apart, since a path in a value may bring the world's prefabs into the
        // draft.
        parts_.clear();
        for (const draft_value& each : owner_->values.of(draft_.values)) { parts_.push_back(each); }
        const std::size_t inherited = parts_.size();
        given_.clear();
        bool has_new_null = false;
        bool is_right = node.all_members([&](const json_node& key, const json_node& member) {
            const saved_type* const saved = type_named(key);
            if (saved == nullptr) { return false; }
            draft_value* part = find_part(std::span{parts_.data(), inherited}, *saved->type);
            if (part != nullptr && member.is(json_kind::null)) {
                part->value = nullptr;
                return true;
            }
            if (part == nullptr) {
                parts_.push_back({saved->type, nullptr});
                part = &parts_.back();
            }
            has_new_null = has_new_null || member.is(json_kind::null);
            return member.is(json_kind::null) || read_value(*saved, key, &member, part->value);
        });
        add_needs(inherited);
        is_right = is_right && (!has_new_null || check_nulls(node, inherited));
        parts_.erase_if([](const draft_value& each) { return each.value == nullptr; });
        owner_->values = {draft_.values.size(), draft_.values.size() + parts_.size()};
        draft_.values.append(parts_.view());
        return is_right;
    }

    /// The parts from `first` on bring their needs, except those that the file gives as null.
    void add_needs(std::size_t first) {
        const auto add_missing = [&](slice<const typed_value> needed) {
            for (const typed_value& each : needed) {
                const component_type& type = *each.type;
                if (auto* const given = find_part(std::span{parts_.data(), parts_.size()}, type)) {
                    given->is_needed = true;
                    continue;
                }
                const auto move = [&](void* place) { move_value(type, place, each.value); };
                parts_.push_back({&type, draft_.make_value(type, move), true, true});
            }
        };
        for (std::size_t at = first; at < parts_.size(); ++at) {
            if (parts_[at].value != nullptr && parts_[at].type->needs != nullptr) {
                parts_[at].type->needs(add_missing);
            }
        }
    }

    /// Rejects a null that takes nothing away: the part is neither inherited nor needed.
    bool check_nulls(const json_node& node, std::size_t inherited) {
        const std::span<draft_value> own{parts_.data() + inherited, parts_.size() - inherited};
        return node.all_members([&](const json_node& key, const json_node& member) {
            const draft_value* const part = find_part(own, *draft_.types.find(key.text())->type);
            return part == nullptr || part->value != nullptr || part->is_needed ||
                   reject(member, key.text(), "expected an object" + but_found(member));
        });
    }

    bool read_disabled(const json_node& node) {
        for (draft_value& each : owner_->values.of(draft_.values)) { each.enabled = true; }
        given_.clear();
        return node.all_elements([&](const json_node& key) {
            const saved_type* const saved = type_named(key);
            if (saved == nullptr) { return false; }
            draft_value* const part = find_part(owner_->values.of(draft_.values), *saved->type);
            if (part == nullptr) {
                return reject(key, "disabled", "the entity has no " + quote_text(key.text()));
            }
            part->enabled = false;
            return true;
        });
    }

    // Relations

    bool read_relations(const json_node& node) {
        links_.clear();
        for (const draft_link& each : owner_->links.of(draft_.links)) { links_.push_back(each); }
        given_.clear();
        const bool is_right = node.all_members([&](const json_node& key, const json_node& targets) {
            const saved_relation* const relation = relation_named(key);
            if (relation == nullptr) { return false; }
            links_.erase_if([&](const draft_link& each) {
                return is_same_type(*each.type->link, *relation->type->link);
            });
            if (!targets.is(json_kind::array)) { return read_link(*relation, targets); }
            if (relation->type->exclusive && targets.size > 1) {
                return reject(targets, relation->name,
                              "the relation is exclusive, so give it one target");
            }
            return targets.all_elements(
                [&](const json_node& each) { return read_link(*relation, each); });
        });
        owner_->links = {draft_.links.size(), draft_.links.size() + links_.size()};
        draft_.links.append(links_.view());
        return is_right;
    }

    /// Null if it is rejected.
    const saved_relation* relation_named(const json_node& key) {
        for (const saved_relation& each : draft_.types.relations) {
            if (each.name == key.text() && !is_hierarchy(each)) {
                return is_first_mention(key, &each) ? &each : nullptr;
            }
        }
        nearest_name nearest{key.text()};
        for (const saved_relation& each : draft_.types.relations) {
            if (!is_hierarchy(each)) { nearest.offer(each.name); }
        }
        reject(key, {}, "the schema has no relation " + quote_text(key.text()) + nearest.hint());
        return nullptr;
    }

    /// `node` is a target, or an object that has one and the link's data.
    bool read_link(const saved_relation& relation, const json_node& node) {
        const bool is_object = node.is(json_kind::object);
        if (is_object && !check_keys(draft_, *owner_, node, link_keys)) { return false; }
        const json_node* const target = is_object ? node.find("target") : &node;
        const json_node* const value = is_object ? node.find("value") : nullptr;
        if (target == nullptr) { return reject(node, relation.name, "the link has no \"target\""); }
        draft_link link{relation.type, {}, nullptr};
        if (const std::string cause = read_handle_(*target, link.target); !cause.empty()) {
            return reject(*target, relation.name, cause);
        }
        if (const component_type* const data = relation.type->data) {
            const saved_type* const saved = draft_.types.find(*data);
            if (saved == nullptr) {
                return reject(node, relation.name,
                              "the schema lacks the link's data; add it with add_fields");
            }
            if (!read_value(*saved, node, value, link.data)) { return false; }
        } else if (value != nullptr && !(value->is(json_kind::object) && value->size == 0)) {
            return reject(*value, relation.name, "the relation has no data");
        }
        links_.push_back(link);
        return true;
    }

    /// Each walk marks its way, and ends where it meets a mark. The marks go in `copy`.
    bool check_for_loops(const saved_relation& relation) {
        const auto next_after = [&](const draft_entity& each) -> draft_entity* {
            for (const draft_link& link : each.links.of(draft_.links)) {
                if (is_same_type(*link.type->link, *relation.type->link)) {
                    return draft_.find(link.target);
                }
            }
            return nullptr;
        };
        for (draft_entity* each : draft_.by_handle) { each->copy = nullptr; }
        for (draft_entity* walk : draft_.by_handle) {
            draft_entity* at = walk;
            if (walk->copy != nullptr) { continue; }
            for (; at != nullptr && at->copy == nullptr; at = next_after(*at)) { at->copy = walk; }
            if (at == nullptr || at->copy != walk) { continue; }
            const draft_entity* written = at;
            while (written->node == nullptr && written->parent != nullptr) {
                written = written->parent;
            }
            return draft_.reject(written->node != nullptr ? *written->node : draft_.document.root(),
                                 *at, relation.name,
                                 "the links make a cycle, which the relation forbids");
        }
        return true;
    }

    scene_draft& draft_;
    scene_paths& paths_;
    handle_reader read_handle_{paths_};
    value_reader reader_;
    draft_entity* owner_ = &draft_.top;
    buffer<const void*> given_;
    buffer<draft_value> parts_{draft_.state.memory};
    buffer<draft_link> links_{draft_.state.memory};
};

} // namespace tessera::detail
