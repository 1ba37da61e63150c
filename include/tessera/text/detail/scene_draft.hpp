// What a scene file asks for, held apart from the world until all of it is known to be right.
#pragma once

#include <tessera/text/detail/value_reader.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/scene/detail/linking.hpp>
#include <tessera/snapshot/schema.hpp>
#endif

#include <deque>
#include <unordered_map>

namespace tessera::detail {

inline constexpr std::uint64_t scene_format = 1;

/// Some neighbouring elements of a buffer.
struct index_range {
    std::size_t first = 0;
    std::size_t last = 0;

    template <class T>
    [[nodiscard]] std::span<T> of(const buffer<T>& all) const noexcept {
        return {all.data() + first, last - first};
    }
};

struct draft_value {
    const component_type* type;
    void* value;
    bool enabled = true;
    bool is_needed = false; ///< by another component of its entity
};

struct draft_link {
    const relation_type* type;
    entity target;
    void* data; ///< null for a tag
};

struct draft_entity {
    draft_entity* parent = nullptr;
    draft_entity* first_child = nullptr;
    draft_entity* last_child = nullptr;
    draft_entity* next_sibling = nullptr;
    draft_entity* next_namesake = nullptr;

    const json_node* node = nullptr; ///< null if the file has no object for it
    draft_entity* origin = nullptr;  ///< the entity of a prefab that it starts as a copy of
    draft_entity* copy = nullptr;    ///< its own copy in the instance that is being made

    std::string_view name{};
    std::uint64_t key = 0; ///< finds it again in a changed file
    entity handle{};
    index_range inherited{}; ///< of an instance's root: itself and the copies below it
    index_range values{};
    index_range links{};
    std::uint32_t unnamed_children = 0;

    bool has_name = false;
    bool is_in_paths = false; ///< false if it has no name, or only its prefab's
    bool is_prefab = false;
    bool enabled = true;
    bool is_opening = false;
    bool is_open = false; ///< it has its children
    bool was_copied = false;

    /// The next in a depth-first walk of `top` and all below it, or null.
    [[nodiscard]] draft_entity* next_within(const draft_entity& top) const noexcept {
        if (first_child != nullptr) { return first_child; }
        for (const draft_entity* at = this; at != &top; at = at->parent) {
            if (at->next_sibling != nullptr) { return at->next_sibling; }
        }
        return nullptr;
    }
};

/// The children of one parent that have one name.
struct namesakes {
    draft_entity* first = nullptr;
    draft_entity* last = nullptr;
    draft_entity* prefab = nullptr; ///< one of those that are prefabs
    draft_entity* next_to_override =
        nullptr;                  ///< the first that came from a prefab and has no object
    std::uint32_t counts[2] = {}; ///< of the others, and of the prefabs
};

class scene_draft : pinned {
public:
    scene_draft(world_state& target, const schema_contents& known)
        : state{target}, types{known}, memory{&target.memory}, document{target.memory},
          inherited{target.memory}, opened{target.memory}, values{target.memory},
          links{target.memory}, resources{target.memory}, handles{target.memory},
          by_handle{target.memory}, owned_{target.memory} {}
    ~scene_draft() {
        for (const draft_value& each : owned_) { destroy_values(*each.type, each.value); }
    }

    world_state& state;
    const schema_contents& types;
    std::pmr::monotonic_buffer_resource memory;
    json_document document;
    std::string error;

    draft_entity top;           ///< stands above the file's roots
    draft_entity world_prefabs; ///< and above the prefabs that the world has already
    buffer<draft_entity*> inherited;
    buffer<draft_entity*> opened; ///< each after its parent, and after the whole of its prefab
    buffer<draft_value> values;
    buffer<draft_link> links;
    buffer<draft_value> resources;
    entity_set handles;
    buffer<draft_entity*> by_handle; ///< in step with `handles`

    [[nodiscard]] std::size_t size() const noexcept { return entities_.size(); }

    /// Makes `child` the last child of `parent`. The numeric `id` is null if it has none.
    draft_entity& add(draft_entity& parent, const draft_entity& child,
                      const json_node* id = nullptr) {
        draft_entity& added = entities_.emplace_back(child);
        added.parent = &parent;
        (parent.last_child != nullptr ? parent.last_child->next_sibling : parent.first_child) =
            &added;
        parent.last_child = &added;
        const std::uint64_t siblings = hash_mix(parent.key + 1, added.is_prefab ? 2 : 4);
        if (added.is_in_paths) {
            added.key = hash_mix(hash_mix(siblings, hash_text(added.name)), join_namesakes(added));
        } else {
            added.key = id != nullptr ? hash_mix(~siblings, id_in(*id))
                                      : hash_mix(siblings, parent.unnamed_children++);
        }
        return added;
    }

    /// Null if no child has the name.
    [[nodiscard]] namesakes* children_named(const draft_entity& parent, std::string_view name) {
        const auto found = by_name_.find({&parent, name});
        return found != by_name_.end() ? &found->second : nullptr;
    }

    void give_handle(draft_entity& owner, entity handle) {
        owner.handle = handle;
        handles.insert(handle);
        by_handle.push_back(&owner);
    }
    /// Null if the handle is of no entity of the draft.
    [[nodiscard]] draft_entity* find(entity handle) const noexcept {
        const std::uint32_t place = handles.place_of(handle);
        return place != entity_set::absent ? by_handle[place] : nullptr;
    }

    /// A value that `construct(place)` builds, and that lasts as long as the draft.
    template <class Construct>
    [[nodiscard]] void* make_value(const component_type& type, Construct construct) {
        owned_.make_room(1);
        void* const place = memory.allocate(larger(type.size, 1U), type.alignment);
        construct(place);
        if (type.destroy != nullptr) { owned_.push_back({&type, place}); }
        return place;
    }

    static constexpr std::uint64_t no_id = ~std::uint64_t{0};
    [[nodiscard]] static std::uint64_t id_in(const json_node& node) noexcept {
        const field_value whole = as_whole(leaf_of(node));
        const auto* const id = std::get_if<std::uint64_t>(&whole);
        return id != nullptr ? *id : no_id;
    }

    /// Sets `error`, and returns false. `part` is a component or a field, or empty.
    bool reject(const json_node& at, const draft_entity& owner, std::string_view part,
                const std::string& cause) {
        error = document.place_of(at);
        if (&owner != &top) { error += ", entity " + quote_text(path_of(owner)); }
        if (!part.empty()) { error.append(", ").append(part); }
        error += ": " + cause;
        return false;
    }

private:
    using child_name = std::pair<const draft_entity*, std::string_view>;
    struct hash_child_name {
        std::size_t operator()(const child_name& each) const noexcept {
            return std::hash<std::string_view>{}(each.second) +
                   static_cast<std::size_t>(each.first->key);
        }
    };

    /// Returns how many of its kind came before it.
    std::uint32_t join_namesakes(draft_entity& added) {
        namesakes& group = by_name_[{added.parent, added.name}];
        (group.last != nullptr ? group.last->next_namesake : group.first) = &added;
        group.last = &added;
        if (added.is_prefab) { group.prefab = &added; }
        if (added.node == nullptr && group.next_to_override == nullptr) {
            group.next_to_override = &added;
        }
        return group.counts[added.is_prefab ? 1 : 0]++;
    }

    /// An entity with no name goes by its position among its siblings, as "[2]".
    [[nodiscard]] static std::string path_of(const draft_entity& owner) {
        std::string path;
        for (const draft_entity* at = &owner; at->parent != nullptr; at = at->parent) {
            if (path.size() > 120) { return "..." + path; }
            std::size_t position = 0;
            for (const draft_entity* each = at->parent->first_child; each != at;
                 each = each->next_sibling) {
                ++position;
            }
            path.insert(0, at->is_in_paths ? std::string{at->name}
                                           : '[' + spell_number(position) + ']');
            path.insert(0, 1, '/');
        }
        return path.erase(0, 1);
    }

    std::pmr::deque<draft_entity> entities_{&memory};
    std::pmr::unordered_map<child_name, namesakes, hash_child_name> by_name_{&memory};
    buffer<draft_value> owned_;
};

} // namespace tessera::detail
