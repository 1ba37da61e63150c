// Where a component holds handles of other entities.
#pragma once

#include <tessera/base/detail/utility.hpp>
#include <tessera/base/entity.hpp>
#include <tessera/storage/component_traits.hpp>
#include <tessera/storage/detail/handles.hpp>

namespace tessera {

/// Called with each handle that a component holds, which it may replace. Cloning, and moving
/// entities between worlds, remap only the handles that a type shows in this way:
///
///     template <> struct ts::component_traits<turret> {
///         static void references(turret& value, ts::reference_visitor visit) { visit(value.aim); }
///     };
using reference_visitor = detail::function_ref<void(entity&)>;

namespace detail {

struct component_type;

template <class T>
concept holds_references =
    requires(T& value, reference_visitor visit) { component_traits<T>::references(value, visit); };

using reference_walker = void (*)(const component_type&, void* value, reference_visitor);

/// Null for a type that shows no handles.
template <class T>
[[nodiscard]] constexpr reference_walker reference_walker_of() noexcept {
    if constexpr (holds_references<T>) {
        return [](const component_type& /*type*/, void* value, reference_visitor visit) {
            component_traits<T>::references(*static_cast<T*>(value), visit);
        };
    } else {
        static_assert(
            !requires { component_traits<T>::references; },
            "tessera: declare it as static void references(T&, ts::reference_visitor)");
        return nullptr;
    }
}

} // namespace detail
} // namespace tessera
