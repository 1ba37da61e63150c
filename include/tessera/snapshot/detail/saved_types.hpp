// What a schema knows, with the types erased.
#pragma once

#include <tessera/snapshot/bytes.hpp>
#include <tessera/snapshot/exclude.hpp>
#include <tessera/snapshot/file_format.hpp>
#include <tessera/storage/runtime_type.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace tessera::detail {

/// Builds a value at `place`.
using value_loader = std::function<void(byte_reader&, void* place)>;

struct saved_type {
    struct versioned_loader {
        std::uint32_t version;
        value_loader load;
    };

    std::string name{};
    const component_type* type = nullptr;
    std::uint32_t version = 1;
    std::uint32_t size = save_format::counted_size; ///< of a value in a file
    std::span<const std::byte> value_bits{};        ///< empty if there is no padding
    bool has_unused_bytes = false; ///< equal values may differ in bytes that are saved
    std::function<void(const void*, byte_writer&)> save{}; ///< empty if the bytes will do
    std::vector<versioned_loader> loaders{};

    /// Null if there is none.
    [[nodiscard]] const value_loader* loader_for(std::uint32_t wanted) const noexcept {
        for (const versioned_loader& each : loaders) {
            if (each.version == wanted) { return &each.load; }
        }
        return nullptr;
    }
};

/// A run-time description with its own copy of the name.
struct owned_definition : pinned {
    explicit owned_definition(component_definition given)
        : name{given.name}, type{(given.name = name, given)} {}

    std::string name;
    runtime_type type;
};

struct relation_type;

struct saved_relation {
    std::string name;
    const relation_type* type;
};

struct schema_contents {
    std::vector<saved_type> types;         ///< in ascending order of name
    std::vector<saved_relation> relations; ///< whose parts are among `types`
    std::vector<excluded_type> excluded;
    std::vector<std::shared_ptr<const owned_definition>> definitions;

    [[nodiscard]] exclusions left_out() const noexcept { return {excluded}; }

    [[nodiscard]] const saved_type* find(const component_type& type) const noexcept {
        for (const saved_type& each : types) {
            if (is_counterpart(*each.type, type)) { return &each; }
        }
        return nullptr;
    }
    [[nodiscard]] const saved_type* find(std::string_view name) const noexcept {
        const std::size_t at = place_of(name);
        return at != types.size() && types[at].name == name ? &types[at] : nullptr;
    }
    /// Where a type of this name is, or would go.
    [[nodiscard]] std::size_t place_of(std::string_view name) const noexcept {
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

    void require_new(const component_type& type) const {
        if (find(type) != nullptr || left_out().find(type) != nullptr) {
            fail({"a schema was given ", type.name, " twice"},
                 "Add or exclude each type once. Every schema has prefab, name and child_of "
                 "already.");
        }
    }

    void exclude(const component_type& type) {
        require_new(type);
        excluded.push_back({&type, nullptr});
    }

    void insert(saved_type added) {
        require_new(*added.type);
        if (const saved_type* const other = find(added.name)) {
            fail({"a schema was given the name \"", std::string_view{added.name}, "\" for both ",
                  other->type->name, " and ", added.type->name},
                 "Give each type a name of its own.");
        }
        const auto position = types.begin() + static_cast<std::ptrdiff_t>(place_of(added.name));
        types.insert(position, std::move(added));
    }
};

} // namespace tessera::detail
