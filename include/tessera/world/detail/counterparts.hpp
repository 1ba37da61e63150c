// Finds in one world a type that another world, or a schema, has described.
#pragma once

#include <tessera/storage/runtime_type.hpp>

namespace tessera::detail {

/// As `is_same_type`, except that a type defined at run time goes by its name.
[[nodiscard]] inline bool is_counterpart(const component_type& a,
                                         const component_type& b) noexcept {
    return a.module == nullptr && b.module == nullptr ? a.name == b.name && have_same_layout(a, b)
                                                      : is_same_type(a, b);
}

/// `no_component` if the store has not met the type.
[[nodiscard]] inline component_id counterpart_in(const store& data,
                                                 const component_type& type) noexcept {
    if (type.module != nullptr) { return data.components.find(type); }
    const component_id id = data.components.find(type.name);
    return id != no_component && is_counterpart(*data.components[id].type, type) ? id
                                                                                 : no_component;
}

/// The store's id for the type, which is given out now if need be.
inline component_id adopt_type(store& data, const component_type& type) {
    if (is_kept(type)) { return define_like(data, type); }
    const component_id known = data.components.find(type);
    return known != no_component ? known : data.components.insert(type);
}

} // namespace tessera::detail
