// Mirror buffers as OpenGL 4.5 storage buffers. It includes no OpenGL header and links to nothing:
// every function comes from the loader that it is given.
#pragma once

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/mirror/render_batch.hpp>
#endif

#include <string>
#include <vector>

#if defined(_WIN32) && !defined(_WIN64)
#define TESSERA_DETAIL_GL_CALL __stdcall
#else
#define TESSERA_DETAIL_GL_CALL
#endif

namespace tessera {

namespace detail {

struct gl_api {
    template <class Result, class... Args>
    using function = Result(TESSERA_DETAIL_GL_CALL*)(Args...);
    using uint = std::uint32_t;

    static constexpr uint invalid_index = 0xFFFFFFFFU;
    static constexpr uint buffer_size = 0x8764;
    static constexpr uint dynamic_draw = 0x88E8;
    static constexpr uint shader_storage_buffer = 0x90D2;
    static constexpr uint buffer_variable = 0x92E5;
    static constexpr uint shader_storage_block = 0x92E6;
    static constexpr uint array_stride = 0x92FE;
    static constexpr uint active_variable_count = 0x9304;
    static constexpr uint active_variables = 0x9305;
    static constexpr uint top_level_array_stride = 0x930D;

    function<void, int, uint*> create_buffers = nullptr;
    function<void, int, const uint*> delete_buffers = nullptr;
    function<unsigned char, uint> is_buffer = nullptr;
    function<void, uint, std::ptrdiff_t, const void*, uint> buffer_data = nullptr;
    function<void, uint, std::ptrdiff_t, std::ptrdiff_t, const void*> buffer_sub_data = nullptr;
    function<void, uint, uint, std::int64_t*> get_buffer_parameter = nullptr;
    function<void, uint, uint, uint> bind_buffer_base = nullptr;
    function<uint, uint, uint, const char*> get_resource_index = nullptr;
    function<void, uint, uint, uint, int, const uint*, int, int*, int*> get_resource = nullptr;
    function<void, uint, uint, uint> storage_block_binding = nullptr;

    bool loaded = false;
    std::uint64_t context = 0; ///< counts loads

    template <class Loader>
    void load(Loader& loader) {
        ++context;
        loaded = false;
        const auto find = [&]<class Function>(Function& target, const char* name) {
            target = reinterpret_cast<Function>(loader(name));
            return target != nullptr;
        };
        loaded = find(create_buffers, "glCreateBuffers") &&
                 find(delete_buffers, "glDeleteBuffers") && find(is_buffer, "glIsBuffer") &&
                 find(buffer_data, "glNamedBufferData") &&
                 find(buffer_sub_data, "glNamedBufferSubData") &&
                 find(get_buffer_parameter, "glGetNamedBufferParameteri64v") &&
                 find(bind_buffer_base, "glBindBufferBase") &&
                 find(get_resource_index, "glGetProgramResourceIndex") &&
                 find(get_resource, "glGetProgramResourceiv") &&
                 find(storage_block_binding, "glShaderStorageBlockBinding");
    }

    /// The stride of the array that a storage block holds; zero if it holds anything else.
    [[nodiscard]] std::size_t stride_of(uint program, uint block) const {
        const auto ask = [&](uint kind, uint index, uint what) {
            int answer = 0;
            get_resource(program, kind, index, 1, &what, 1, nullptr, &answer);
            return static_cast<uint>(answer);
        };
        // Mesa writes the whole list, however few are asked for.
        std::vector<int> variables(ask(shader_storage_block, block, active_variable_count));
        get_resource(program, shader_storage_block, block, 1, &active_variables,
                     static_cast<int>(variables.size()), nullptr, variables.data());
        uint stride = 0;
        for (const int each : variables) {
            const auto variable = static_cast<uint>(each);
            uint own = ask(buffer_variable, variable, top_level_array_stride);
            if (own == 0) { own = ask(buffer_variable, variable, array_stride); }
            if (own == 0 || (stride != 0 && own != stride)) { return 0; }
            stride = own;
        }
        return stride;
    }
};

} // namespace detail

/// A `mirror_buffer` that is an OpenGL buffer object. It must not outlive its device. It changes no
/// binding, and leaves `glGetError` to the application.
class gl_buffer : detail::pinned {
public:
    ~gl_buffer() {
        if (name_ != 0 && context_ == api_.context) { api_.delete_buffers(1, &name_); }
    }

    /// False if the driver has no memory for it, or the device lacks a function.
    [[nodiscard]] bool allocate(std::size_t size) {
        if (!api_.loaded) { return false; }
        if (lost()) {
            name_ = 0;
            context_ = api_.context;
            api_.create_buffers(1, &name_);
        }
        api_.buffer_data(name_, static_cast<std::ptrdiff_t>(size), nullptr,
                         detail::gl_api::dynamic_draw);
        std::int64_t granted = -1;
        api_.get_buffer_parameter(name_, detail::gl_api::buffer_size, &granted);
        return granted >= 0 && static_cast<std::uint64_t>(granted) == size;
    }

    /// False if the context has been replaced since `allocate`.
    [[nodiscard]] bool write(std::size_t offset, std::span<const std::byte> bytes) {
        if (context_ != api_.context) { return false; }
        api_.buffer_sub_data(name_, static_cast<std::ptrdiff_t>(offset),
                             static_cast<std::ptrdiff_t>(bytes.size()), bytes.data());
        return true;
    }

    /// Whether the object has been deleted, or its context reset or replaced.
    [[nodiscard]] bool lost() const {
        return context_ != api_.context || api_.is_buffer(name_) == 0;
    }

    /// The `GLuint` of the buffer object.
    [[nodiscard]] std::uint32_t name() const noexcept { return name_; }

private:
    friend class gl_device;

    explicit gl_buffer(const detail::gl_api& api) noexcept : api_{api} {}

    const detail::gl_api& api_;
    std::uint32_t name_ = 0;
    std::uint64_t context_ = 0;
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

    /// False if the loader lacked a function. Every batch then fails to sync.
    explicit operator bool() const noexcept { return api_.loaded; }

    /// An empty buffer.
    [[nodiscard]] gl_buffer make_buffer() const noexcept { return gl_buffer{api_}; }

    /// Gives a linked program's storage blocks the binding points that `bind` uses: the pointer
    /// buffer's is `first_binding`, and the properties' follow. A block has its property's name,
    /// and may be missing. Refuses a program that would misread a buffer.
    void attach(std::uint32_t program, std::span<const shader_property> properties,
                std::uint32_t first_binding = 0) const {
        require_loaded();
        bool reads_slots = false;
        bool has_pointers = false;
        for (const shader_property& each : properties) {
            const bool by_slot = each.mode != update_mode::each_update;
            reads_slots = (checked_block(program, each.name, each.stride) != absent && by_slot) ||
                          reads_slots;
            has_pointers = has_pointers || by_slot;
        }
        const std::uint32_t pointers =
            checked_block(program, pointer_buffer_name, sizeof(std::uint32_t));
        if (pointers == absent ? reads_slots : !has_pointers) {
            detail::fail(
                {reads_slots ? "the shader reads a reactive or static property without the pointers"
                             : "the shader reads the pointers, and this mirror has none"},
                "Start the shader with tessera::glsl_prelude, and use its index functions.");
        }
        if (pointers != absent) { api_.storage_block_binding(program, pointers, first_binding); }
        for (const shader_property& each : properties) {
            const std::uint32_t block = find_block(program, each.name);
            ++first_binding;
            if (block != absent) { api_.storage_block_binding(program, block, first_binding); }
        }
    }

    /// Binds a batch's buffers for its draw.
    void bind(const render_batch<gl_buffer>& batch, std::uint32_t first_binding = 0) const {
        require_loaded();
        constexpr std::uint32_t target = detail::gl_api::shader_storage_buffer;
        if (const gl_buffer* pointers = batch.pointers()) {
            api_.bind_buffer_base(target, first_binding, pointers->name());
        }
        for (const shader_property& each : batch.properties()) {
            api_.bind_buffer_base(target, ++first_binding, batch.buffer(each.name).name());
        }
    }

private:
    static constexpr std::uint32_t absent = detail::gl_api::invalid_index;

    void require_loaded() const {
        if (!api_.loaded) {
            detail::fail(
                {"a gl_device was used although its loader lacked a function"},
                "Make an OpenGL 4.5 context current first, and test the device as a bool.");
        }
    }

    [[nodiscard]] std::uint32_t find_block(std::uint32_t program, std::string_view name) const {
        return api_.get_resource_index(program, detail::gl_api::shader_storage_block,
                                       std::string{name}.c_str());
    }

    [[nodiscard]] std::uint32_t checked_block(std::uint32_t program, std::string_view name,
                                              std::size_t stride) const {
        const std::uint32_t block = find_block(program, name);
        if (block != absent && api_.stride_of(program, block) != stride) {
            detail::fail(
                {"the shader reads \"", name, "\" with a stride of ",
                 api_.stride_of(program, block), " bytes, and the mirror writes ", stride},
                "Declare the block std430, with one array. A vec3 element takes 16 bytes.");
        }
        return block;
    }

    detail::gl_api api_;
};

/// GLSL to put after the `#version` line. It defines `uint NAME_index(int instance)` for each
/// property, so that one shader is right whichever modes they got.
[[nodiscard]] inline std::string glsl_prelude(std::span<const shader_property> properties) {
    std::string pointers;
    std::string functions;
    for (const shader_property& each : properties) {
        functions.append("uint ").append(each.name).append("_index(int instance) { return ");
        if (each.mode == update_mode::each_update) {
            functions += "uint(instance); }\n";
        } else {
            functions += "tessera_slots[instance]; }\n";
            pointers = "layout(std430) readonly buffer pointers { uint tessera_slots[]; };\n";
        }
    }
    return pointers + functions;
}

} // namespace tessera

#undef TESSERA_DETAIL_GL_CALL
