// Checks and keeps the properties that are bound to a mirror.
#pragma once

#include <tessera/mirror/detail/property_table.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY bool is_identifier(std::string_view name) noexcept {
    constexpr std::string_view allowed =
        "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return !name.empty() && name.front() > '9' &&
           name.find_first_not_of(allowed) == std::string_view::npos;
}

TESSERA_DETAIL_COLD_BODY property_table::~property_table() {
    for (const property_source& each : sources_) {
        each.dispose(sources_.memory(), each.projection);
    }
}

TESSERA_DETAIL_BODY std::size_t property_table::find(std::string_view name) const noexcept {
    std::size_t at = 0;
    while (at < properties_.size() && properties_[at].name != name) { ++at; }
    return at;
}

TESSERA_DETAIL_BODY std::size_t property_table::position_of(std::string_view name) const {
    const std::size_t at = find(name);
    if (at == properties_.size()) {
        fail({"the mirror has no property \"", name, "\""}, "Pass a name that bind was given.");
    }
    return at;
}

TESSERA_DETAIL_COLD_BODY void property_table::check_fits(const shader_property& wanted,
                                                         std::string_view type,
                                                         std::size_t size) const {
    if (!is_identifier(wanted.name) || wanted.name == pointer_buffer_name ||
        find(wanted.name) != properties_.size()) {
        fail({"a property cannot be named \"", wanted.name, "\""},
             "Use an identifier, other than \"pointers\", that this mirror does not have yet.");
    }
    if (size != wanted.stride || size % 4 != 0) {
        fail({"property \"", wanted.name, "\" has a stride of ", wanted.stride,
              " bytes, and its value, ", type, ", has ", size},
             "Both must be the shader's array stride, a multiple of 4 (16 for a vec3). Pad the "
             "type, or bind a projection.");
    }
}

TESSERA_DETAIL_COLD_BODY void property_table::add(const shader_property& added,
                                                  const property_source& source) {
    scope_guard undo{[&] { source.dispose(sources_.memory(), source.projection); }};
    properties_.make_room(1);
    sources_.make_room(1);
    char* const name = static_cast<char*>(names_.allocate(added.name.size() + 1, 1));
    name[added.name.copy(name, added.name.size())] = '\0';
    if (added.mode != update_mode::each_update) {
        // A static property looks at its writes only after a restore.
        for (const component_id id : source.ids) {
            watchers_.add({id, stamp_written});
            if (added.mode == update_mode::static_data) { watchers_.add({id, stamp_added}); }
        }
        need_slots_ = true;
    }
    undo.dismiss();
    sources_.push_back(source);
    properties_.push_back({{name, added.name.size()}, added.stride, added.mode});
}

} // namespace tessera::detail
