// Defining components at run time, and asking a world about any of its components.
#pragma once

#include <tessera/storage/runtime_type.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

/// The component or resource type of this name, or `no_component`. A C++ type goes by the
/// compiler's spelling, such as "game::position", once the world has met it.
[[nodiscard]] inline component_id find_component(const world& source, std::string_view name) {
    const component_id found = detail::state_of(source).components.find(name);
    return found == detail::entity_column_id ? no_component : found;
}

/// Why `define_component` would refuse a definition, for one that comes from a script or a file.
/// Empty if it would not.
[[nodiscard]] inline std::string_view definition_error(const world& target,
                                                       const component_definition& definition) {
    if (definition.name.empty()) { return "it has no name"; }
    if (detail::state_of(target).components.find(definition.name) != no_component) {
        return "the world has a component of that name already";
    }
    if (!std::has_single_bit(definition.alignment) ||
        definition.alignment > detail::most_runtime_alignment) {
        return "its alignment is not a power of two from 1 to 4096";
    }
    if (definition.size > detail::most_runtime_size) { return "its size is over 1 GiB"; }
    if (definition.size % definition.alignment != 0) {
        return "its size is not a multiple of its alignment";
    }
    if (definition.storage != storage::table && definition.storage != storage::sparse) {
        return "its storage is neither table nor sparse";
    }
    if (definition.destroy != nullptr && definition.move == nullptr) {
        return "it has a destroy function but no move function";
    }
    if (definition.size == 0 && (definition.move != nullptr || definition.copy != nullptr)) {
        return "it has lifetime functions but no size";
    }
    return {};
}

/// Gives a world a new component, for use with its `_by_id` calls.
TESSERA_DETAIL_PER_MODULE inline component_id
define_component(world& target, const component_definition& definition) {
    detail::world_state& state = detail::state_of(target);
    detail::require_unfrozen(state, "defined a component");
    if (const std::string_view error = definition_error(target, definition); !error.empty()) {
        detail::fail({"the component \"", definition.name, "\" of size ", definition.size,
                      " and alignment ", definition.alignment, " cannot be defined: ", error},
                     "Correct the definition. definition_error checks one without refusing.");
    }
    return detail::define_like(state, detail::runtime_type{definition});
}

/// What a world knows of a component, whether C++ or `define_component` described it.
struct component_info {
    std::string_view name;    ///< what `find_component` takes
    std::size_t size;         ///< zero for a tag
    std::size_t alignment;    ///< a power of two
    tessera::storage storage; ///< table or sparse
    bool is_link = false; ///< a `link` or a list of them, which only `relate` can give to an entity
};

/// Describes a component that the world knows.
[[nodiscard]] inline component_info info_of(const world& source, component_id id) {
    detail::require_known(detail::state_of(source), id);
    const detail::component_type& type = *detail::state_of(source).components[id].type;
    return {type.name, type.size, type.alignment, type.sparse ? storage::sparse : storage::table,
            type.annex != nullptr};
}

namespace detail {

/// The ids of one entity's components.
class component_list {
public:
    explicit component_list(location at) noexcept : at_{at} {}

    /// Stands on one column of the entity's chunk, guests counted after the table's.
    class iterator {
    public:
        using value_type = component_id;
        using difference_type = std::ptrdiff_t;

        iterator() = default;
        [[nodiscard]] component_id operator*() const noexcept { return current().id; }
        iterator& operator++() noexcept {
            ++column_;
            while (column_ < width_of(at_) && !current().is_present(at_.row)) { ++column_; }
            return *this;
        }
        iterator operator++(int) noexcept {
            const iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const iterator& other) const noexcept { return column_ == other.column_; }

    private:
        friend component_list;
        iterator(location at, std::size_t column) noexcept : at_{at}, column_{column} {}

        [[nodiscard]] const column& current() const noexcept {
            const chunk& home = *at_.home;
            return column_ < home.column_count ? home.columns()[column_]
                                               : home.guests[column_ - home.column_count];
        }

        location at_;
        std::size_t column_ = 0;
    };

    [[nodiscard]] iterator begin() const noexcept { return ++iterator{at_, 0}; }
    [[nodiscard]] iterator end() const noexcept { return {at_, width_of(at_)}; }

private:
    /// The entity column counts, so a dead entity's list ends where it begins.
    static std::size_t width_of(location at) noexcept {
        return at.home == nullptr ? 1 : at.home->column_count + at.home->guests.size();
    }

    location at_;
};

} // namespace detail

/// The ids of an entity's components, enabled or not: those in tables by id, then the sparse ones.
/// A dead entity has none. It is a forward range, and lasts until the next structural change.
[[nodiscard]] inline detail::component_list components_of(const world& source, entity handle) {
    return detail::component_list{detail::state_of(source).locate(handle)};
}

} // namespace tessera
