// Lists, reads and writes the fields of components through ids, for editors, consoles and scripts.
#pragma once

#include <tessera/fields/detail/paths.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/snapshot/schema.hpp>
#include <tessera/world/detail/counterparts.hpp>
#endif

namespace tessera {

/// The description of a component or a resource that the schema was given with `add_fields`, which
/// lasts as long as the schema. Null for any other id.
[[nodiscard]] inline const field_type* fields_of(const world& source, const schema& types,
                                                 component_id id) {
    const detail::world_state& state = detail::state_of(source);
    if (detail::index_of(id) >= state.components.all().size()) { return nullptr; }
    const detail::saved_type* const saved =
        detail::contents_of(types).find(*state.components[id].type);
    return saved != nullptr ? saved->fields : nullptr;
}

/// Reads a field of an entity's component by a path such as "path.stops[2].x" or "stock[iron]", and
/// leaves no stamp. It gives `std::monostate` unless the path leads to a number, a bool, an enum,
/// an entity or a string. Text points into the component.
[[nodiscard]] inline field_value read_field(const world& source, const schema& types, entity handle,
                                            component_id id, std::string_view path) {
    const field_type* const type = fields_of(source, types, id);
    field_value found;
    if (type != nullptr && source.has_by_id(handle, id)) {
        detail::follow_path(*type, source.read_by_id(handle, id), path,
                            [&](const field_type& leaf, const void* at) { found = leaf.get(at); });
    }
    return found;
}

/// Writes a field of an entity's component by a path, as `read_field` takes it, and leaves a stamp.
/// Returns false, with no change and no stamp, if there is no such field or the value does not fit.
inline bool write_field(world& target, const schema& types, entity handle, component_id id,
                        std::string_view path, const field_value& value) {
    const field_type* const type = fields_of(target, types, id);
    if (type == nullptr || !target.has_by_id(handle, id)) { return false; }
    bool fits = false;
    detail::follow_path(*type, target.read_by_id(handle, id), path,
                        [&](const field_type& leaf, const void* /*at*/) {
                            const detail::default_value trial{leaf,
                                                              detail::state_of(target).memory};
                            fits = leaf.set(trial.get(), value);
                        });
    if (fits) {
        detail::follow_path(*type, target.write_by_id(handle, id), path,
                            [&](const field_type& leaf, void* at) { leaf.set(at, value); });
    }
    return fits;
}

} // namespace tessera
