// The descriptions of C++ types.
#pragma once

#include <tessera/fields/detail/described.hpp>

namespace tessera {

/// The description of `T`, which lasts as long as the program. A plain aggregate needs nothing for
/// this, and any other struct a specialisation of `ts::reflect`.
template <class T>
[[nodiscard]] const field_type& field_type_of() noexcept {
    return detail::description_of<std::remove_cv_t<T>>();
}

/// A field of type `T` at an offset in a run-time component, for `component_definition::fields`.
template <class T>
[[nodiscard]] field_info field(std::string_view name, std::size_t offset) noexcept {
    return detail::describe_field<T>({name}, offset);
}

} // namespace tessera
