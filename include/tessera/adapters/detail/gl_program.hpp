// Checks that a program reads a mirror's buffers as they are laid out.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/base/failure.hpp>
#include <tessera/mirror/property.hpp>
#endif
#include <tessera/adapters/detail/gl_api.hpp>

#include <span>
#include <string>

namespace tessera::detail {

inline void require_bindings(const gl_api& api, std::uint32_t first, std::size_t property_count) {
    if (!api.loaded) {
        fail({"a gl_device was used although it found no OpenGL 4.5, or its loader lacked a "
              "function"},
             "Make an OpenGL 4.5 context current first, and test the device as a bool.");
    }
    if (const std::uint64_t last = std::uint64_t{first} + property_count;
        last >= api.binding_count) {
        fail({"the mirror needs binding points ", first, " to ", last, ", and the driver has only ",
              api.binding_count},
             "Pass a lower first binding point, or join properties into a struct.");
    }
}

[[nodiscard]] inline std::uint32_t find_block(const gl_api& api, std::uint32_t program,
                                              std::string_view name) {
    return api.get_resource_index(program, gl_api::shader_storage_block, std::string{name}.c_str());
}

[[nodiscard]] inline std::uint32_t checked_block(const gl_api& api, std::uint32_t program,
                                                 std::string_view name, std::size_t stride) {
    const std::uint32_t block = find_block(api, program, name);
    if (block == gl_api::invalid_index) { return gl_api::invalid_index; }
    const gl_api::block_layout layout = api.layout_of(program, block);
    if (layout.stride != stride) {
        fail({"the shader reads \"", name, "\" with a stride of ", layout.stride,
              " bytes, and the mirror writes ", stride},
             "Declare the block std430, with one array. A vec3 element takes 16 bytes.");
    }
    if (layout.offset != 0) {
        fail({"the shader reads \"", name, "\" from offset ", layout.offset,
              ", and the mirror writes from the start of the block"},
             "Declare the block with one array, no offset and no other member.");
    }
    return block;
}

/// Checks a program against the properties, and gives its storage blocks their binding points.
inline void attach_program(const gl_api& api, std::uint32_t program,
                           std::span<const shader_property> properties,
                           std::uint32_t first_binding) {
    require_bindings(api, first_binding, properties.size());
    if (!api.is_linked(program)) {
        fail({"attach was given ", program, ", which is not a linked program"},
             "Check GL_LINK_STATUS first, and read the program's info log.");
    }
    bool reads_slots = false;
    bool has_pointers = false;
    for (const shader_property& each : properties) {
        const bool by_slot = each.mode != update_mode::each_update;
        reads_slots =
            (checked_block(api, program, each.name, each.stride) != gl_api::invalid_index &&
             by_slot) ||
            reads_slots;
        has_pointers = has_pointers || by_slot;
    }
    const std::uint32_t pointers =
        checked_block(api, program, pointer_buffer_name, sizeof(std::uint32_t));
    if (pointers == gl_api::invalid_index ? reads_slots : !has_pointers) {
        fail({reads_slots ? "the shader reads a reactive or static property without the pointers"
                          : "the shader reads the pointers, and this mirror has none"},
             "Start the shader with tessera::glsl_prelude, and use its index functions.");
    }
    if (pointers != gl_api::invalid_index) {
        api.storage_block_binding(program, pointers, first_binding);
    }
    for (const shader_property& each : properties) {
        const std::uint32_t block = find_block(api, program, each.name);
        ++first_binding;
        if (block != gl_api::invalid_index) {
            api.storage_block_binding(program, block, first_binding);
        }
    }
}

} // namespace tessera::detail
