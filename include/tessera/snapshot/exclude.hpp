// Names the types that a snapshot leaves out.
#pragma once

#include <tessera/world/detail/image/exclusions.hpp>

#include <span>

namespace tessera {
namespace detail {

template <class T>
constexpr void require_no_link() noexcept {
    static_assert(!link_part<T>,
                  "tessera: links cannot be excluded, and a schema takes them by add_relation<R>");
}

template <class T>
constexpr excluded_type exclusion_of() noexcept {
    require_no_link<T>();
    if constexpr (std::is_default_constructible_v<T>) {
        return {&type_of<T>,
                [](const component_type& /*type*/, void* place) { ::new (place) T(); }};
    } else {
        return {&type_of<T>, nullptr};
    }
}

template <class... Ts>
TESSERA_DETAIL_PER_MODULE inline constexpr excluded_type excluded_types[] = {exclusion_of<Ts>()...};

} // namespace detail

/// Components and resources whose values a restore leaves as they are, such as GPU handles:
/// `capture(world, exclude<texture, audio_device>{})`.
///
/// A table component decides where its entity's row is, so which entities have one is still
/// restored, and one that has lost its value gets a default-constructed one. A sparse component is
/// left alone altogether.
template <class... Ts>
struct exclude : detail::exclusions {
    /// It converts to the last parameter of `capture`, `copy_world` and `snapshot_ring`.
    constexpr exclude() noexcept {
        if constexpr (sizeof...(Ts) != 0) { types = detail::excluded_types<Ts...>; }
    }
    /// Also leaves out components that were defined at run time. The definitions are borrowed until
    /// the call that takes this has returned.
    constexpr explicit exclude(std::span<const component_definition> defined) noexcept : exclude() {
        definitions = defined;
    }
    /// The same for one.
    constexpr explicit exclude(const component_definition& defined) noexcept
        : exclude(std::span{&defined, 1}) {}
};

} // namespace tessera
