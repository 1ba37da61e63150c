// The entity handles that a value shows.
#pragma once

#include <tessera/storage/references.hpp>

namespace tessera::detail {

template <class T>
concept shows_handles = std::is_same_v<T, entity> || holds_references<T>;

template <shows_handles T>
void visit_handles(T& value, reference_visitor visit) {
    if constexpr (std::is_same_v<T, entity>) {
        visit(value);
    } else {
        component_traits<T>::references(value, visit);
    }
}

template <shows_handles T>
[[nodiscard]] bool has_pending_handle(T& value) {
    bool found = false;
    visit_handles(value, [&](const entity& handle) { found = found || is_pending(handle); });
    return found;
}

} // namespace tessera::detail
