// The names by which the page and its requests know a world's types, relations and entities.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/scene/hierarchy.hpp>
#include <tessera/snapshot/detail/saved_form.hpp>
#include <tessera/world/detail/vacant_slots.hpp>
#endif

#include <nlohmann/json.hpp>

#include <charconv>
#include <map>

namespace tessera::detail::exploring {

using page_json = nlohmann::ordered_json;

[[nodiscard]] inline std::string text_of_json(const page_json& value) {
    return value.dump(-1, ' ', false, page_json::error_handler_t::replace);
}

/// As "12v3".
[[nodiscard]] inline std::string handle_text(entity handle) {
    return std::to_string(handle.index()) + 'v' + std::to_string(handle.generation());
}

/// The inverse of `handle_text`. Null for any other text.
[[nodiscard]] inline entity parse_handle(std::string_view text) noexcept {
    const auto read = [](std::string_view digits, std::uint32_t& number) {
        const char* const last = digits.data() + digits.size();
        const auto [end, error] = std::from_chars(&*digits.begin(), last, number);
        return error == std::errc{} && end == last;
    };
    const std::size_t middle = text.find('v');
    std::uint32_t index = 0;
    std::uint32_t generation = 0;
    const bool has_parts = middle != 0 && middle < text.size() && middle + 1 < text.size();
    return has_parts && read(text.substr(0, middle), index) &&
                   read(text.substr(middle + 1), generation)
               ? entity{index, generation}
               : entity{};
}

/// By its handle, alive or not, or else by its path. Null if it is neither.
[[nodiscard]] inline entity find_entity(const world& in, std::string_view text) {
    const entity handle = parse_handle(text);
    return handle ? handle : hierarchy{in}.find(text);
}

[[nodiscard]] inline std::string_view name_in(const world& in, entity named) {
    const name* const found = in.try_get<const name>(named);
    return found != nullptr ? found->text() : std::string_view{};
}

/// A component, a resource or a relation. A relation that has data is a component too.
struct named_type {
    std::string name;
    const component_type* type = nullptr; ///< for a relation, that of its links
    component_id id = no_component;       ///< if the world has not met it
    const saved_type* saved = nullptr;    ///< null if the schema does not have it
    const relation_type* relation = nullptr;

    /// As resources, these are clocks and the like, whose bytes mean nothing to a reader.
    [[nodiscard]] bool is_built_in() const noexcept {
        return saved != nullptr && saved->name.starts_with("tessera.");
    }
};

/// A world with the names of its types: the schema's where it has one, and else the compiler's. It
/// is made afresh for each request, and making it changes nothing.
class catalogue : pinned {
public:
    using by_name = std::map<std::string, named_type, std::less<>>;

    catalogue(world& shown, const schema& described)
        : source{shown}, state{state_of(shown)}, types{described},
          by_id_(state.components.all().size()) {
        for (const saved_type& saved : contents_of(types).types) {
            if (relation_behind(*saved.type) == nullptr) { add(saved.name, *saved.type, &saved); }
        }
        for (const saved_relation& saved : contents_of(types).relations) {
            add(saved.name, *saved.type->link, nullptr);
        }
        for (std::uint32_t id = 1; id < by_id_.size(); ++id) {
            const component_type& type = *state.components[component_id{id}].type;
            const relation_type* const relation = relation_behind(type);
            if (by_id_[id] == nullptr && (!relation || is_same_type(type, *relation->link))) {
                add(std::string{relation != nullptr ? relation->name : type.name}, type, nullptr);
            }
        }
    }

    world& source;
    world_state& state;
    const schema& types;
    by_name components;
    by_name relations;

    /// Null for the column of handles, and for the lists that a relation keeps.
    [[nodiscard]] const named_type* of(component_id id) const noexcept {
        return index_of(id) < by_id_.size() ? by_id_[index_of(id)] : nullptr;
    }
    /// As `of`, but null for links too.
    [[nodiscard]] const named_type* component(component_id id) const noexcept {
        return of(id) != nullptr && of(id)->relation == nullptr ? of(id) : nullptr;
    }
    [[nodiscard]] std::string label(component_id id) const {
        if (of(id) != nullptr) { return of(id)->name; }
        const relation_type* const relation = relation_behind(*state.components[id].type);
        const named_type* const link =
            relation ? of(state.components.find(*relation->link)) : nullptr;
        return link != nullptr ? link->name + " (lists)"
                               : std::string{state.components[id].type->name};
    }
    [[nodiscard]] static const named_type* find(const by_name& among, std::string_view wanted) {
        const auto found = among.find(wanted);
        return found != among.end() ? &found->second : nullptr;
    }

    /// An entity as a row or a link shows it.
    [[nodiscard]] page_json mention(entity handle) const {
        return {{"id", handle_text(handle)}, {"name", name_in(source, handle)}};
    }

private:
    void add(std::string wanted, const component_type& type, const saved_type* saved) {
        const relation_type* const relation = relation_behind(type);
        // The library's own types lose their prefix, unless the user has taken the short name.
        constexpr std::string_view prefix = "tessera.";
        if (wanted.starts_with(prefix) && !is_in_schema(wanted.substr(prefix.size()))) {
            wanted.erase(0, prefix.size());
        }
        by_name& among = relation != nullptr ? relations : components;
        std::string unique = wanted;
        for (int n = 2; among.contains(unique); ++n) { unique = wanted + '#' + std::to_string(n); }
        const named_type& added =
            among[unique] = {unique, &type, counterpart_in(state, type), saved, relation};
        if (added.id != no_component) { by_id_[index_of(added.id)] = &added; }
    }

    [[nodiscard]] bool is_in_schema(std::string_view wanted) const {
        for (const saved_relation& each : contents_of(types).relations) {
            if (each.name == wanted) { return true; }
        }
        return contents_of(types).find(wanted) != nullptr;
    }

    std::vector<const named_type*> by_id_;
};

/// Gives bytes that are equal for equal values: the saved form or, without one, the value's own.
class value_bytes {
public:
    /// They last until the next call.
    std::span<const std::byte> of(const saved_type* saved, const component_type& type,
                                  const void* value) {
        if (saved == nullptr || type.size == 0) {
            return {static_cast<const std::byte*>(value), type.size};
        }
        out_.clear();
        encoder_.write(*saved, value, out_);
        return out_.bytes();
    }

private:
    value_encoder encoder_{*std::pmr::new_delete_resource()};
    byte_writer out_{std::pmr::new_delete_resource()};
};

} // namespace tessera::detail::exploring
