// What a mirror is told about an array that a shader reads.
#pragma once

#include <tessera/mirror/update_mode.hpp>

#include <cstddef>
#include <string_view>

namespace tessera {

/// An array that a shader reads, with one element for each entity.
struct shader_property {
    /// An identifier, and the name of the buffer in the shader.
    std::string_view name{};
    /// The bytes from one element to the next in the shader. The value must have that size.
    std::size_t stride = 0;
    /// When it is uploaded, and so how the shader indexes it.
    update_mode mode = update_mode::reactive;
};

/// What a shader calls the pointer buffer, an array of 32-bit unsigned numbers.
inline constexpr std::string_view pointer_buffer_name = "pointers";

} // namespace tessera
