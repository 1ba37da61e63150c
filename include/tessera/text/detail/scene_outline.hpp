// The first pass over a scene file: which entities there are, with those that prefabs bring.
#pragma once

#include <tessera/text/detail/scene_paths.hpp>

namespace tessera::detail {

inline constexpr std::size_t most_scene_entities = std::size_t{1} << 22U;
inline constexpr std::uint32_t most_waiting_prefabs = 256;

/// A key that an object of the format may have, and the kind of its value.
struct format_key {
    std::string_view name;
    json_kind kind;        ///< `null` if it is checked where it is used
    const char* described; ///< what a wrong value should have been
};

/// Rejects a key that is unknown or repeated, or whose value is of the wrong kind.
[[nodiscard]] inline bool check_keys(scene_draft& draft, const draft_entity& owner,
                                     const json_node& node, std::span<const format_key> known) {
    unsigned seen = 0;
    return node.all_members([&](const json_node& key, const json_node& value) {
        std::size_t at = 0;
        while (at != known.size() && known[at].name != key.text()) { ++at; }
        if (at == known.size()) {
            nearest_name nearest{key.text()};
            for (const format_key& each : known) { nearest.offer(each.name); }
            return draft.reject(key, owner, {},
                                "there is no key " + quote_text(key.text()) + nearest.hint());
        }
        if ((std::exchange(seen, seen | 1U << at) >> at & 1U) != 0) {
            return draft.reject(key, owner, {}, quote_text(key.text()) + " is given twice");
        }
        return known[at].kind == json_kind::null || value.is(known[at].kind) ||
               draft.reject(value, owner, key.text(), known[at].described + but_found(value));
    });
}

/// An entity is *opened* when it gets its children: first its prefab's, and then its own. That
/// happens on demand, so a prefab may come later in the file than its instances.
class scene_outline : pinned {
public:
    scene_outline(scene_draft& draft, scene_paths& paths)
        : draft_{draft}, paths_{paths}, uses_{&draft.memory} {}

    [[nodiscard]] bool read(const json_node& file) {
        if (!check_header(file)) { return false; }
        const json_node* const list = file.find("entities");
        if (list == nullptr) { return true; }
        count_instances(*list);
        const auto has_parent = [](const json_node& each) {
            return each.is(json_kind::object) && each.find("parent") != nullptr;
        };
        draft_.top.is_open = true;
        return list->all_elements([&](const json_node& each) {
            return has_parent(each) || declare(draft_.top, each) != nullptr;
        }) && open_all(draft_.top) &&
               list->all_elements(
                   [&](const json_node& each) { return !has_parent(each) || attach(each); });
    }

private:
    static constexpr format_key file_keys[] = {
        {"tessera", json_kind::null, ""},
        {"resources", json_kind::object, "expected an object"},
        {"entities", json_kind::array, "expected an array"},
        {"$schema", json_kind::string, "expected a string"}};
    static constexpr format_key entity_keys[] = {
        {"name", json_kind::null, ""},
        {"components", json_kind::object, "expected an object"},
        {"children", json_kind::array, "expected an array"},
        {"relations", json_kind::object, "expected an object"},
        {"instance_of", json_kind::string, "expected a prefab's path"},
        {"prefab", json_kind::boolean, "expected true or false"},
        {"enabled", json_kind::boolean, "expected true or false"},
        {"disabled", json_kind::array, "expected an array of the names of components"},
        {"id", json_kind::null, ""},
        {"parent", json_kind::null, ""}};

    bool check_header(const json_node& file) {
        const json_node* const format = file.is(json_kind::object) ? file.find("tessera") : nullptr;
        if (format == nullptr) {
            return draft_.reject(file, draft_.top, {},
                                 R"(a scene file is an object that has "tessera": 1)");
        }
        if (scene_draft::id_in(*format) != scene_format) {
            return draft_.reject(*format, draft_.top, {},
                                 "expected the number 1, the format that this release reads" +
                                     but_found(*format));
        }
        return check_keys(draft_, draft_.top, file, file_keys);
    }

    /// So that a small file whose instances would multiply past the limit is stopped early.
    void count_instances(const json_node& list) {
        for (const json_node* at = &list; at + 1 != &list + list.nodes; ++at) {
            if (at->text() == "instance_of") { ++uses_[at[1].text()]; }
        }
    }

    bool count_entities(std::size_t more, const json_node& at, const draft_entity& owner) {
        expected_ += more;
        return expected_ <= most_scene_entities ||
               draft_.reject(at, owner, {},
                             "the file makes more than 4,194,304 entities; split it");
    }

    bool read_name(const json_node& node, const draft_entity& parent, draft_entity& out) {
        std::string bytes;
        const bool is_text = node.is(json_kind::string) || read_json_bytes(node, bytes);
        out.name = node.text();
        if (!bytes.empty()) {
            auto* const kept = static_cast<char*>(draft_.memory.allocate(bytes.size(), 1));
            out.name = {kept, bytes.copy(kept, bytes.size())};
        }
        out.has_name = true;
        out.is_in_paths = !out.name.empty();
        return (is_text && name::valid(out.name)) ||
               draft_.reject(node, parent, {},
                             "expected a name of at most 64 bytes, with no '/'" + but_found(node));
    }

    /// Gives an object of the file its entity: a new one, or one of the prefab's that it overrides.
    draft_entity* declare(draft_entity& parent, const json_node& node, bool is_nested = false) {
        if (!node.is(json_kind::object)) {
            draft_.reject(node, parent, {}, "expected an object for an entity" + but_found(node));
            return nullptr;
        }
        draft_entity made{.node = &node, .is_prefab = parent.is_prefab};
        const json_node* const named = node.find("name");
        if (named != nullptr && !read_name(*named, parent, made)) { return nullptr; }
        if (const json_node* const flag = node.find("prefab");
            flag != nullptr && flag->is(json_kind::boolean)) {
            made.is_prefab = flag->whole != 0;
        }
        const json_node* const id = node.find("id");
        draft_entity* owner =
            parent.origin != nullptr && is_nested ? take_override(parent, made) : nullptr;
        const bool overrides = owner != nullptr;
        if (!overrides) { owner = &draft_.add(parent, made, id); }

        const auto lacks = [&](std::string_view key, const char* cause) {
            const json_node* const found = node.find(key);
            return found == nullptr || draft_.reject(*found, *owner, key, cause);
        };
        const char* const inherits = "a child that overrides its prefab's cannot have this key";
        const bool is_right =
            check_keys(draft_, *owner, node, entity_keys) &&
            (id == nullptr || add_id(*id, *owner)) &&
            (!is_nested ||
             lacks("parent", "only an entity at the top of the file can have this key")) &&
            (overrides ? lacks("instance_of", inherits) && lacks("prefab", inherits)
                       : count_entities(1, node, *owner) && check_not_an_override(*owner));
        return is_right ? owner : nullptr;
    }

    draft_entity* take_override(const draft_entity& parent, const draft_entity& child) {
        namesakes* const group = draft_.children_named(parent, child.name);
        draft_entity* const found = group != nullptr ? group->next_to_override : nullptr;
        if (found == nullptr || found->node != nullptr) { return nullptr; }
        group->next_to_override = found->next_namesake;
        found->node = child.node;
        return found;
    }

    /// A new child whose name is nearly that of one of the prefab's was meant to override it.
    bool check_not_an_override(const draft_entity& child) {
        if (child.parent->origin == nullptr || !child.is_in_paths) { return true; }
        const auto simplified = [](std::string_view text) {
            std::string kept;
            for (const char letter : text) {
                if (letter != ' ' && letter != '.') { kept += lower_case(letter); }
            }
            return kept;
        };
        const std::string typed = simplified(child.name);
        const draft_entity* each = child.parent->first_child;
        // Only a typed file has this mistake, so a huge one need not be searched to its end.
        for (int left = 256; left != 0 && each != &child; --left, each = each->next_sibling) {
            if (each->node == nullptr && simplified(each->name) == typed) {
                return draft_.reject(*child.node->find("name"), child, {},
                                     "the prefab's child is " + quote_text(each->name) +
                                         "; spell it so to override it, or choose another name");
            }
        }
        return true;
    }

    bool add_id(const json_node& node, draft_entity& owner) {
        const std::uint64_t id = scene_draft::id_in(node);
        if (id == scene_draft::no_id) {
            return draft_.reject(node, owner, "id", "expected a whole number" + but_found(node));
        }
        return paths_.add_id(id, owner) ||
               draft_.reject(node, owner, "id", "another entity has the id " + spell_number(id));
    }

    /// Adds an entity that names its parent. They come last, so that can be no descendant of it.
    bool attach(const json_node& node) {
        const json_node& reference = *node.find("parent");
        std::string cause;
        draft_entity* const parent = paths_.find(reference, cause);
        if (parent != nullptr && (parent->was_copied || parent->handle)) {
            cause = "a prefab that is in use takes children only in its own \"children\"";
        }
        if (!cause.empty()) { return draft_.reject(reference, draft_.top, "parent", cause); }
        draft_entity* const child = declare(*parent, node);
        return child != nullptr && open_all(*child);
    }

    bool open_all(draft_entity& top) {
        for (draft_entity* at = &top; at != nullptr; at = at->next_within(top)) {
            if (!open(*at)) { return false; }
        }
        return true;
    }

    bool open(draft_entity& each) {
        if (each.is_open) { return true; }
        if (each.node != nullptr) {
            const json_node* const path = each.node->find("instance_of");
            if (path != nullptr && !inherit(each, *path)) { return false; }
            const json_node* const children = each.node->find("children");
            if (children != nullptr && !children->all_elements([&](const json_node& child) {
                    return declare(each, child, true) != nullptr;
                })) {
                return false;
            }
            draft_.opened.push_back(&each);
        }
        each.is_open = true;
        return true;
    }

    bool inherit(draft_entity& instance, const json_node& path) {
        const auto reject = [&](const std::string& cause) {
            return draft_.reject(path, instance, "instance_of", cause);
        };
        if (std::exchange(instance.is_opening, true)) {
            return reject("the prefab " + quote_text(path.text()) +
                          " derives from this entity or contains it, which makes a cycle");
        }
        const scoped_count waiting{waiting_};
        if (waiting_ > most_waiting_prefabs) {
            return reject("more than 256 prefabs in a row each derive from a later one; put the "
                          "bases first");
        }
        std::string cause;
        draft_entity* const pattern =
            paths_.find(path, cause, true, [this](draft_entity& step) { return open(step); });
        if (pattern == nullptr) { return cause.empty() ? false : reject(cause); }
        if (!pattern->is_prefab) {
            return reject(quote_text(path.text()) + R"( is no prefab; give it "prefab": true)");
        }
        if (!open_all(*pattern)) { return false; }
        if (const std::size_t uses = std::exchange(uses_[path.text()], 0); uses != 0) {
            std::size_t below = 0;
            for (const draft_entity* at = pattern; (at = at->next_within(*pattern)) != nullptr;) {
                ++below;
            }
            if (!count_entities(uses * below, path, instance)) { return false; }
        }
        copy_outline(*pattern, instance);
        return true;
    }

    void copy_outline(draft_entity& pattern, draft_entity& instance) {
        if (!instance.has_name) {
            instance.has_name = pattern.has_name;
            instance.name = pattern.name;
        }
        instance.inherited.first = draft_.inherited.size();
        for (draft_entity* at = &pattern; at != nullptr; at = at->next_within(pattern)) {
            at->copy = at == &pattern
                           ? &instance
                           : &draft_.add(*at->parent->copy, {.name = at->name,
                                                             .has_name = at->has_name,
                                                             .is_in_paths = at->is_in_paths,
                                                             .is_prefab = instance.is_prefab});
            at->copy->origin = at;
            at->was_copied = true;
            draft_.inherited.push_back(at->copy);
        }
        instance.inherited.last = draft_.inherited.size();
        for (const draft_entity* each : instance.inherited.of(draft_.inherited)) {
            each->origin->copy = nullptr;
        }
    }

    scene_draft& draft_;
    scene_paths& paths_;
    std::pmr::unordered_map<std::string_view, std::size_t> uses_; ///< of prefabs yet to be counted
    std::size_t expected_ = 0;  ///< entities that are declared, or that instances will bring
    std::uint32_t waiting_ = 0; ///< instances whose prefabs are being opened
};

} // namespace tessera::detail
