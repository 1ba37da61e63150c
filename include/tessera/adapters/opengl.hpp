// Mirror buffers as OpenGL 4.5 storage buffers. It includes no OpenGL header and links to nothing:
// every function comes from the loader that it is given.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/mirror/render_batch.hpp>
#endif
#include <tessera/adapters/detail/gl_program.hpp>
#include <tessera/adapters/detail/glsl_text.hpp>

#include <string>

namespace tessera {

/// A `mirror_buffer` that is an OpenGL buffer object. It must not outlive its device. It changes no
/// binding, and leaves `glGetError` to the application.
class gl_buffer : detail::pinned {
public:
    ~gl_buffer() {
        if (name_ != 0 && context_ == api_.context) { api_.delete_buffers(1, &name_); }
    }

    /// Gives the buffer a size, and discards what it held. False if the driver has no memory for
    /// it, if it is more than a storage block can show, or if the device is false.
    [[nodiscard]] bool allocate(std::size_t size) {
        if (!api_.loaded || size > api_.most_block_bytes) { return false; }
        if (lost()) {
            name_ = 0;
            context_ = api_.context;
            api_.create_buffers(1, &name_);
        }
        api_.buffer_data(name_, static_cast<std::ptrdiff_t>(size), nullptr,
                         detail::gl_api::dynamic_draw);
        std::int64_t granted = -1;
        api_.get_buffer_parameter(name_, detail::gl_api::buffer_size, &granted);
        const bool whole = granted >= 0 && static_cast<std::uint64_t>(granted) == size;
        size_ = whole ? size : 0;
        return whole;
    }

    /// Copies bytes in at an offset. False if they pass the end, or the context has been replaced
    /// since `allocate`.
    [[nodiscard]] bool write(std::size_t offset, std::span<const std::byte> bytes) {
        if (context_ != api_.context || offset > size_ || bytes.size() > size_ - offset) {
            return false;
        }
        api_.buffer_sub_data(name_, static_cast<std::ptrdiff_t>(offset),
                             static_cast<std::ptrdiff_t>(bytes.size()), bytes.data());
        return true;
    }

    /// Whether the object has been deleted, or its context reset or replaced.
    [[nodiscard]] bool lost() const {
        return !api_.loaded || context_ != api_.context || api_.is_buffer(name_) == 0;
    }

    /// The `GLuint` of the buffer object.
    [[nodiscard]] std::uint32_t name() const noexcept { return name_; }

private:
    friend class gl_device;
    friend struct detail::size_limit<gl_buffer>;

    explicit gl_buffer(const detail::gl_api& api) noexcept : api_{api} {}

    const detail::gl_api& api_;
    std::uint32_t name_ = 0;
    std::uint64_t context_ = 0;
    std::size_t size_ = 0;
};

template <>
struct detail::size_limit<gl_buffer> {
    [[nodiscard]] static std::size_t apply(const gl_buffer& target, std::size_t size) noexcept {
        return static_cast<std::size_t>(smaller<std::uint64_t>(size, target.api_.most_block_bytes));
    }
};

/// A `mirror_device` for OpenGL 4.5. Its context must be current wherever it is used, and wherever
/// a mirror that uses it syncs, shrinks or is destroyed.
class gl_device : detail::pinned {
public:
    /// `loader` gives a function's address from its name, as `SDL_GL_GetProcAddress`,
    /// `glfwGetProcAddress` and `eglGetProcAddress` do.
    template <std::invocable<const char*> Loader>
    explicit gl_device(Loader loader) {
        api_.load(loader);
    }

    /// Moves to a new context. The old one's buffers are abandoned, not deleted, and the next sync
    /// makes and fills new ones.
    template <std::invocable<const char*> Loader>
    void reload(Loader loader) {
        api_.load(loader);
    }

    /// False if no context of OpenGL 4.5 or later was current, or the loader lacked a function.
    /// Every batch then fails to sync.
    explicit operator bool() const noexcept { return api_.loaded; }

    /// Makes a buffer of no bytes, for `allocate` to size.
    [[nodiscard]] gl_buffer make_buffer() const noexcept { return gl_buffer{api_}; }

    /// Gives a linked program's storage blocks the binding points that `bind` uses: the pointer
    /// buffer's is `first_binding`, and the properties' follow. A block has its property's name,
    /// and may be missing. Refuses a program that would misread a buffer.
    void attach(std::uint32_t program, std::span<const shader_property> properties,
                std::uint32_t first_binding = 0) const {
        detail::attach_program(api_, program, properties, first_binding);
    }

    /// Binds a batch's buffers for its draw: the pointers at `first_binding`, then the properties.
    void bind(const render_batch<gl_buffer>& batch, std::uint32_t first_binding = 0) const {
        detail::require_bindings(api_, first_binding, batch.properties().size());
        constexpr std::uint32_t target = detail::gl_api::shader_storage_buffer;
        if (const gl_buffer* pointers = batch.pointers()) {
            api_.bind_buffer_base(target, first_binding, pointers->name());
        }
        for (std::size_t at = 0; at < batch.properties().size(); ++at) {
            api_.bind_buffer_base(target, ++first_binding, batch.buffer_at(at).name());
        }
    }

private:
    detail::gl_api api_;
};

/// GLSL to put after the `#version` and `#extension` lines. It defines
/// `uint NAME_index(int instance)` for each property, so that one shader is right whichever modes
/// they got. Refuses a name that would make it invalid.
[[nodiscard]] inline std::string glsl_prelude(std::span<const shader_property> properties) {
    std::string pointers;
    std::string functions;
    for (const shader_property& each : properties) {
        const std::string start = "uint " + std::string{each.name} + "_index(";
        if (!detail::is_identifier(each.name) || start.starts_with("uint gl_") ||
            functions.find(start) != std::string::npos) {
            detail::fail({"GLSL cannot have a function \"", each.name, "_index\""},
                         "Name each property with an identifier of its own, other than \"gl\" and "
                         "those that start with \"gl_\".");
        }
        functions.append(start).append("int instance) { return ");
        if (each.mode == update_mode::each_update) {
            functions += "uint(instance); }\n";
        } else {
            functions += "tessera_slots[instance]; }\n";
            pointers = "layout(std430) readonly buffer pointers { uint tessera_slots[]; };\n";
        }
    }
    return pointers + functions;
}

/// A whole shader with the prelude put in after its `#version` and `#extension` lines.
[[nodiscard]] inline std::string glsl_prelude(std::span<const shader_property> properties,
                                              std::string_view shader) {
    return detail::with_declarations(shader, glsl_prelude(properties));
}

} // namespace tessera
