// The OpenGL functions that the adapter calls, and the questions that it asks a driver.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#if defined(_WIN32) && !defined(_WIN64)
#define TESSERA_DETAIL_GL_CALL __stdcall
#else
#define TESSERA_DETAIL_GL_CALL
#endif

namespace tessera::detail {

struct gl_api {
    template <class Result, class... Args>
    using function = Result(TESSERA_DETAIL_GL_CALL*)(Args...);
    using uint = std::uint32_t;

    static constexpr uint invalid_index = 0xFFFFFFFFU;
    static constexpr uint version = 0x1F02;
    static constexpr uint buffer_size = 0x8764;
    static constexpr uint dynamic_draw = 0x88E8;
    static constexpr uint link_status = 0x8B82;
    static constexpr uint shader_storage_buffer = 0x90D2;
    static constexpr uint max_storage_bindings = 0x90DD;
    static constexpr uint max_storage_block_size = 0x90DE;
    static constexpr uint buffer_variable = 0x92E5;
    static constexpr uint shader_storage_block = 0x92E6;
    static constexpr uint variable_offset = 0x92FC;
    static constexpr uint array_stride = 0x92FE;
    static constexpr uint block_data_size = 0x9303;
    static constexpr uint active_variable_count = 0x9304;
    static constexpr uint active_variables = 0x9305;
    static constexpr uint top_level_array_stride = 0x930D;

    function<const unsigned char*, uint> get_string = nullptr;
    function<void, uint, std::int64_t*> get_integer = nullptr;
    function<unsigned char, uint> is_program = nullptr;
    function<void, uint, uint, int*> get_program = nullptr;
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
    std::uint64_t binding_count = 0;
    std::uint64_t most_block_bytes = 0;

    template <class Loader>
    void load(Loader& loader) {
        ++context;
        loaded = false;
        const auto find = [&]<class Function>(Function& target, const char* name) {
            target = reinterpret_cast<Function>(loader(name));
            return target != nullptr;
        };
        // A loader may give an address for any name, even with no context, so ask the version.
        loaded = find(get_string, "glGetString") && is_recent_enough(get_string(version)) &&
                 find(get_integer, "glGetInteger64v") && find(is_program, "glIsProgram") &&
                 find(get_program, "glGetProgramiv") && find(create_buffers, "glCreateBuffers") &&
                 find(delete_buffers, "glDeleteBuffers") && find(is_buffer, "glIsBuffer") &&
                 find(buffer_data, "glNamedBufferData") &&
                 find(buffer_sub_data, "glNamedBufferSubData") &&
                 find(get_buffer_parameter, "glGetNamedBufferParameteri64v") &&
                 find(bind_buffer_base, "glBindBufferBase") &&
                 find(get_resource_index, "glGetProgramResourceIndex") &&
                 find(get_resource, "glGetProgramResourceiv") &&
                 find(storage_block_binding, "glShaderStorageBlockBinding");
        binding_count = loaded ? limit(max_storage_bindings) : 0;
        most_block_bytes = loaded ? limit(max_storage_block_size) : 0;
    }

    /// Desktop OpenGL's version starts with "major.minor", and that of OpenGL ES with its name.
    [[nodiscard]] static bool is_recent_enough(const unsigned char* version_text) noexcept {
        if (version_text == nullptr) { return false; }
        const char* const text = reinterpret_cast<const char*>(version_text);
        const char* const end = text + std::strlen(text);
        int first = 0;
        int second = 0;
        const char* const dot = std::from_chars(text, end, first).ptr;
        if (dot != end) { std::from_chars(dot + 1, end, second); }
        return first > 4 || (first == 4 && second >= 5);
    }

    [[nodiscard]] std::uint64_t limit(uint which) const {
        std::int64_t answer = 0;
        get_integer(which, &answer);
        // Some drivers widen a limit of 2 GiB or more as if it were signed.
        return answer < 0 ? static_cast<uint>(answer) : static_cast<std::uint64_t>(answer);
    }

    [[nodiscard]] bool is_linked(uint program) const {
        int linked = 0;
        if (is_program(program) != 0) { get_program(program, link_status, &linked); }
        return linked != 0;
    }

    struct block_layout {
        uint stride = 0; ///< zero unless the block holds only arrays, all of one stride
        uint offset = 0; ///< not zero if something comes before an array
    };

    [[nodiscard]] block_layout layout_of(uint program, uint block) const {
        const auto ask = [&](uint kind, uint index, uint what) {
            int answer = 0;
            get_resource(program, kind, index, 1, &what, 1, nullptr, &answer);
            return static_cast<uint>(answer);
        };
        // Mesa writes the whole list, however few are asked for.
        std::vector<int> variables(ask(shader_storage_block, block, active_variable_count));
        get_resource(program, shader_storage_block, block, 1, &active_variables,
                     static_cast<int>(variables.size()), nullptr, variables.data());
        block_layout found;
        uint lowest = invalid_index;
        for (const int each : variables) {
            const auto variable = static_cast<uint>(each);
            uint own = ask(buffer_variable, variable, top_level_array_stride);
            if (own == 0) { own = ask(buffer_variable, variable, array_stride); }
            if (own == 0 || (found.stride != 0 && own != found.stride)) { return {}; }
            found.stride = own;
            const uint offset = ask(buffer_variable, variable, variable_offset);
            if (offset >= own) { found.offset = offset; }
            if (offset < lowest) { lowest = offset; }
        }
        // A driver may leave out a struct's unused first members. The block's size, which counts
        // one element and may be rounded up to 16, then shows that nothing else comes first.
        if (found.offset == 0 &&
            ask(shader_storage_block, block, block_data_size) > (found.stride + 15) / 16 * 16) {
            found.offset = lowest;
        }
        return found;
    }
};

} // namespace tessera::detail

#undef TESSERA_DETAIL_GL_CALL
