// Where a component holds handles of other entities.
#pragma once

#include <tessera/base/detail/utility.hpp>
#include <tessera/base/entity.hpp>
#include <tessera/storage/component_traits.hpp>
#include <tessera/storage/detail/handles.hpp>

namespace tessera {

/// Called with each handle that a component holds, which it may replace. Commands, cloning and
/// transfers find those in the fields of an aggregate, or of a type that has `ts::reflect`, by
/// themselves. A type can show them in this way instead:
///
///     template <> struct ts::component_traits<turret> {
///         static void references(turret& value, ts::reference_visitor visit) { visit(value.aim); }
///     };
using reference_visitor = detail::function_ref<void(entity&)>;

namespace detail {

struct component_type;

using reference_walker = void (*)(const component_type&, void* value, reference_visitor);

/// Null for a type that shows no handles.
template <class T>
[[nodiscard]] constexpr reference_walker reference_walker_of() noexcept {
    static_assert(
        has_references_trait<T> || !requires { component_traits<T>::references; },
        "tessera: declare it as static void references(T&, ts::reference_visitor)");
    if constexpr (has_handles<T>) {
        return [](const component_type& /*type*/, void* value, reference_visitor visit) {
            detail::for_each_handle(*static_cast<T*>(value), visit);
        };
    } else {
        return nullptr;
    }
}

} // namespace detail
} // namespace tessera
