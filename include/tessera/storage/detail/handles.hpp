// Finds the entity handles in a value: in its fields and their elements, or where its trait says.
#pragma once

#include <tessera/base/detail/members.hpp>
#include <tessera/base/detail/parts.hpp>
#include <tessera/storage/component_traits.hpp>
#include <tessera/storage/reflect.hpp>

namespace tessera::detail {

using handle_visitor = function_ref<void(entity&)>;

template <class T>
concept has_references_trait =
    requires(T& value, handle_visitor visit) { component_traits<T>::references(value, visit); };

template <class T>
concept is_map = is_container<T> && requires(T& map, const typename T::key_type& key) {
    map.try_emplace(key);
    map.begin()->second;
};

/// An array or a container, whose elements can be written where they are.
template <class T>
concept is_sequence = (is_container<T> || is_std_array<T>) && requires(T& all) {
    { *all.begin() } -> std::same_as<typename T::value_type&>;
    all.end();
};

template <class T>
concept is_optional_value = is_like_optional<T> && requires(T& maybe) {
    { *maybe } -> std::same_as<typename T::value_type&>;
    maybe.reset();
};

template <class T>
concept is_keyed_by_handle = std::is_same_v<typename T::key_type, entity> && requires(T& map) {
    T(map.get_allocator()).insert(map.extract(map.begin()));
    map.merge(map);
};

template <class T, int Depth>
constexpr bool finds_handles() noexcept;

/// Whether a value of the type may hold a handle that can be reached and replaced.
template <class T, int Depth = part_search_depth>
inline constexpr bool has_handles = finds_handles<T, Depth>();

template <int Depth>
struct part_has_handles {
    template <class Part>
    static constexpr bool holds = has_handles<Part, Depth>;
};

template <class Member, class Owner>
Member* pointee_of(Member Owner::*);

/// The type of the member that a `listed_field` names.
template <class Listed>
using listed_type = std::remove_pointer_t<decltype(pointee_of(Listed{}.member))>;

/// An aggregate is searched whole, whatever its `reflect` omits.
template <class T, int Depth>
constexpr bool finds_handles_in_members() noexcept {
    if constexpr (std::is_aggregate_v<T>) {
        if constexpr (any_member<T, part_has_handles<Depth>>()) {
            if constexpr (has_writable_members<T>) { return true; }
        }
    }
    if constexpr (lists_fields<T>) {
        return reflect<T>::fields([]<class... Listed>(const Listed&...) {
            return (has_handles<listed_type<Listed>, Depth> || ...);
        });
    }
    return false;
}

template <class T, int Depth>
constexpr bool finds_handles() noexcept {
    if constexpr (std::is_array_v<T>) {
        return has_handles<std::remove_extent_t<T>, Depth>;
        // NOLINTNEXTLINE(bugprone-branch-clone): in this order
    } else if constexpr (std::is_const_v<T> || std::is_scalar_v<T> || Depth == 0) {
        return false;
    } else if constexpr (std::is_same_v<T, entity> || has_references_trait<T>) {
        return true;
    } else if constexpr (alignof(T) < smaller(alignof(entity), alignof(void*))) {
        return false; // which spares most components the search
    } else if constexpr (is_map<T>) {
        return is_keyed_by_handle<T> || has_handles<typename T::mapped_type, Depth - 1>;
    } else if constexpr (is_sequence<T> || is_optional_value<T>) {
        return has_handles<typename T::value_type, Depth - 1>;
    } else {
        return finds_handles_in_members<T, Depth - 1>();
    }
}

/// It writes to the map only if a key changes. Of two keys that become equal, one is dropped.
template <class Map>
void visit_keys(Map& map, handle_visitor visit) {
    Map changed(map.get_allocator());
    for (auto next = map.begin(); next != map.end();) {
        const auto entry = next++;
        entity key = entry->first;
        visit(key);
        if (key == entry->first) { continue; }
        auto node = map.extract(entry);
        node.key() = key;
        changed.insert(std::move(node));
    }
    if (!changed.empty()) { map.merge(changed); }
}

/// Calls `visit` once with each handle in a value of any type.
template <class T>
void for_each_handle([[maybe_unused]] T& value, [[maybe_unused]] handle_visitor visit) {
    if constexpr (!has_handles<T>) {
        return;
    } else if constexpr (std::is_same_v<T, entity>) {
        visit(value);
    } else if constexpr (has_references_trait<T>) {
        component_traits<T>::references(value, visit);
    } else if constexpr (is_map<T>) {
        for (auto& entry : value) { detail::for_each_handle(entry.second, visit); }
        if constexpr (is_keyed_by_handle<T>) { detail::visit_keys(value, visit); }
    } else if constexpr (std::is_array_v<T> || is_sequence<T>) {
        for (auto& element : value) { detail::for_each_handle(element, visit); }
    } else if constexpr (is_optional_value<T>) {
        if (value.has_value()) { detail::for_each_handle(*value, visit); }
    } else if constexpr (has_writable_members<T>) {
        detail::with_members(value, [visit]<class... Members>(const Members&... members) {
            (detail::for_each_handle(const_cast<Members&>(members), visit), ...);
        });
    } else {
        reflect<T>::fields([&](const auto&... listed) {
            (detail::for_each_handle(value.*listed.member, visit), ...);
        });
    }
}

template <class T>
[[nodiscard]] bool has_pending_handle(T& value) {
    bool found = false;
    detail::for_each_handle(value,
                            [&](const entity& handle) { found = found || is_pending(handle); });
    return found;
}

} // namespace tessera::detail
