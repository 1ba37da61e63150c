// Draws through a real OpenGL context and reads the pixels back.
// needs: opengl
#include "gl_context.hpp"
#include "support/refusal.hpp"

#include <tessera/adapters/opengl.hpp>
#include <tessera/mirror.hpp>

#include <catch2/generators/catch_generators.hpp>

#include <optional>

namespace {

namespace ts = tessera;
using test::gl_context;
using ts::update_mode;

/// A sprite is one pixel.
struct cell {
    int x;
    int y;
};
struct paint {
    std::uint32_t red_green;
};
struct marked {};

using gl_mirror = ts::mirror<ts::gl_device, const cell, const paint>;

constexpr const char* vertex_shader = R"(
    layout(std430) readonly buffer cells { ivec2 cell[]; };
    layout(std430) readonly buffer paints { uint paint[]; };
    layout(location = 0) uniform uint batch;
    flat out vec4 colour;
    void main() {
        vec2 corner = cell[cells_index(gl_InstanceID)] + ivec2(gl_VertexID & 1, gl_VertexID >> 1);
        gl_Position = vec4(corner / 64 - 1, 0, 1);
        colour = unpackUnorm4x8(paint[paints_index(gl_InstanceID)] | batch << 16 | 0xFF000000u);
    })";

GLuint link(const std::string& vertex) {
    return gl_context::link("#version 450\n" + vertex, R"(#version 450
        flat in vec4 colour;
        out vec4 pixel;
        void main() { pixel = colour; })");
}

struct picture {
    picture(update_mode cells, update_mode paints) {
        REQUIRE(gl);
        mirror.bind<cell>({"cells", 8, cells});
        mirror.bind<paint>({"paints", 4, paints}, &paint::red_green);
        build_program();
    }

    void build_program() {
        program = link(ts::glsl_prelude(mirror.properties()) + vertex_shader);
        gl.attach(program, mirror.properties(), 2);
    }

    void spawn(int count) {
        for (int i = 0; i < count; ++i) {
            const auto n = static_cast<std::uint32_t>(all.size());
            all.push_back(world.create(ts::render_id{n % 3}, free_cell(), paint{n + 1}));
        }
    }
    cell free_cell() {
        const int n = used_cells++;
        return {n % gl_context::side, n / gl_context::side};
    }

    std::vector<std::uint32_t> draw() {
        CHECK(mirror.sync().failed_batches == 0);
        glClear(GL_COLOR_BUFFER_BIT);
        glUseProgram(program);
        for (const auto& batch : mirror.batches()) {
            gl.bind(batch, 2);
            glUniform1ui(0, batch.id().value);
            glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(batch.size()));
        }
        CHECK(glGetError() == GL_NO_ERROR);
        return gl_context::pixels();
    }

    /// How many pixels differ from what the world says.
    int wrong_pixels() {
        const std::vector<std::uint32_t> drawn = draw();
        std::vector<std::uint32_t> expected(drawn.size());
        for (const ts::entity e : all) {
            if (!world.enabled(e)) { continue; }
            const auto [x, y] = world.get<const cell>(e);
            expected.at(static_cast<std::size_t>(y) * gl_context::side +
                        static_cast<std::size_t>(x)) =
                world.get<const paint>(e).red_green |
                world.get<const ts::render_id>(e).value << 16U | 0xFF000000U;
        }
        int wrong = 0;
        for (std::size_t i = 0; i < drawn.size(); ++i) { wrong += drawn[i] != expected[i] ? 1 : 0; }
        return wrong;
    }

    std::optional<gl_context> context{std::in_place};
    ts::gl_device gl{eglGetProcAddress};
    ts::world world;
    gl_mirror mirror{world, gl};
    GLuint program = 0;
    std::vector<ts::entity> all;
    int used_cells = 0;
};

TEST_CASE("the pixels follow spawns, moves and deaths in each mode") {
    const update_mode mode =
        GENERATE(update_mode::reactive, update_mode::static_data, update_mode::each_update);
    picture p{mode, GENERATE(update_mode::static_data, update_mode::each_update)};
    p.spawn(100);
    CHECK(p.wrong_pixels() == 0);
    p.spawn(5000);
    CHECK(p.wrong_pixels() == 0);

    for (std::size_t i = 0; i < 5000; i += 500) { p.world.get<cell>(p.all[i]) = p.free_cell(); }
    // A static sprite is still where it was, and not yet where it is, until its row moves.
    CHECK(p.wrong_pixels() == (mode == update_mode::static_data ? 20 : 0));
    for (std::size_t i = 0; i < 5000; i += 500) { p.world.add(p.all[i], marked{}); }
    CHECK(p.wrong_pixels() == 0);

    for (std::size_t i = 1; i < 5000; i += 7) { p.world.destroy(p.all[i]); }
    CHECK(p.wrong_pixels() == 0);
    p.world.enable(p.all[2], false);
    p.world.add(p.all[3], ts::render_id{200});
    p.spawn(50);
    CHECK(p.wrong_pixels() == 0);
    p.world.clear();
    CHECK(p.wrong_pixels() == 0);
}

TEST_CASE("the picture comes back after a buffer or the whole context is lost") {
    picture p{update_mode::reactive, update_mode::static_data};
    p.spawn(100);
    CHECK(p.wrong_pixels() == 0);

    const GLuint doomed = p.mirror.batches()[1].buffer("paints").name();
    glDeleteBuffers(1, &doomed);
    CHECK(p.wrong_pixels() == 0);

    p.context.emplace();
    GLuint bystanders[16] = {}; // they get the names that the mirror's buffers had
    glCreateBuffers(16, bystanders);
    p.gl.reload(eglGetProcAddress);
    p.build_program();
    CHECK(p.wrong_pixels() == 0);

    const GLuint own = p.mirror.batches()[0].pointers()->name();
    p.mirror.shrink_to_fit();
    CHECK(glIsBuffer(own) == GL_FALSE);
    for (const GLuint each : bystanders) { CHECK(glIsBuffer(each) == GL_TRUE); }
}

TEST_CASE("a shader that would misread the buffers is refused") {
    const gl_context context;
    const ts::gl_device gl{eglGetProcAddress};
    const auto reading = [](const std::string& element, const std::string& index) {
        return "struct pair { vec4 a; vec2 b; };\nlayout(std430) readonly buffer values { " +
               element +
               " value[]; };\nflat out vec4 colour;\nvoid main() { gl_Position = colour = "
               "vec4(value[" +
               index + "]" + (element == "pair" ? ".b" : "") + ".x); }";
    };
    const ts::shader_property dense[] = {{"values", 12, update_mode::each_update}};
    const ts::shader_property by_slot[] = {{"values", 32, update_mode::reactive}, {"unused", 4}};
    const ts::shader_property dense_pairs[] = {{"values", 32, update_mode::each_update}};
    const GLuint through_pointers =
        link(ts::glsl_prelude(by_slot) + reading("pair", "values_index(gl_InstanceID)"));

    gl.attach(through_pointers, by_slot);
    CHECK_REFUSED(gl.attach(link(reading("vec3", "gl_InstanceID")), dense), "\"values\"",
                  "stride of 16", "writes 12");
    CHECK_REFUSED(gl.attach(link(reading("pair", "gl_InstanceID")), by_slot),
                  "without the pointers");
    const std::string with_header =
        "layout(std430) readonly buffer values { vec4 first; mat2x4 value[]; };"
        "flat out vec4 colour; void main() { gl_Position = colour = first + "
        "value[gl_InstanceID][0]; }";
    CHECK_REFUSED(gl.attach(link(with_header), dense_pairs), "with one array");
    CHECK_REFUSED(gl.attach(through_pointers, dense_pairs), "has none");
}

TEST_CASE("a device whose loader lacks a function says so, and its syncs fail") {
    ts::gl_device gl{[](const char* /*name*/) -> void* { return nullptr; }};
    CHECK_FALSE(gl);
    ts::world world;
    gl_mirror mirror{world, gl};
    mirror.bind<cell>({"cells", 8});
    world.create(ts::render_id{}, cell{}, paint{});
    CHECK(mirror.sync().failed_batches == 1);
    CHECK_REFUSED(gl.attach(1, mirror.properties()), "lacked a function");
}

/// The driver's functions, but with the version and the largest block that a test gives it.
struct altered_driver {
    static inline const char* version = nullptr;
    static constexpr GLint64 most_block_bytes = 8000;

    static const GLubyte* get_string(GLenum /*name*/) {
        return reinterpret_cast<const GLubyte*>(version);
    }
    static void get_integer(GLenum name, GLint64* answer) {
        glGetInteger64v(name, answer);
        if (name == GL_MAX_SHADER_STORAGE_BLOCK_SIZE) { *answer = most_block_bytes; }
    }
    auto operator()(const char* name) const {
        using address = decltype(eglGetProcAddress(name));
        if (name == std::string{"glGetString"}) { return reinterpret_cast<address>(get_string); }
        if (name == std::string{"glGetInteger64v"}) {
            return reinterpret_cast<address>(get_integer);
        }
        return eglGetProcAddress(name);
    }
};

TEST_CASE("a device is true only on desktop OpenGL 4.5 or later") {
    CHECK_FALSE(ts::gl_device{eglGetProcAddress}); // no context
    const gl_context context;
    for (const char* old : {"4.4.0 Vendor 512.15", "3.9", "OpenGL ES 4.5", "4", ""}) {
        altered_driver::version = old;
        CHECK_FALSE(ts::gl_device{altered_driver{}});
    }
    for (const char* recent : {"4.5", "4.6.0 Vendor", "4.10", "5.0"}) {
        altered_driver::version = recent;
        CHECK(ts::gl_device{altered_driver{}});
    }
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("a batch syncs while its values fit a storage block") {
    const gl_context context;
    altered_driver::version = "4.5";
    ts::gl_device gl{altered_driver{}};
    CHECK_FALSE(gl.make_buffer().allocate(8001));

    ts::world world;
    gl_mirror mirror{world, gl};
    mirror.bind<cell>({"cells", 8, GENERATE(update_mode::reactive, update_mode::each_update)});
    world.create_many(1000, ts::render_id{}, cell{}, paint{});
    CHECK(mirror.sync().failed_batches == 0);
    const ts::entity extra = world.create(ts::render_id{}, cell{}, paint{});
    CHECK(mirror.sync().failed_batches == 1);
    CHECK(mirror.sync().failed_batches == 1);
    world.destroy(extra);
    mirror.shrink_to_fit();
    CHECK(mirror.sync().failed_batches == 0);
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("an array that does not start its block is refused") {
    const gl_context context;
    const ts::gl_device gl{eglGetProcAddress};
    const auto attach = [&](const std::string& members, const std::string& read,
                            std::size_t stride) {
        const ts::shader_property values[] = {{"values", stride, update_mode::each_update}};
        gl.attach(link("struct pair { vec4 a; vec4 b; }; layout(std430) buffer values { " +
                       members + " }; flat out vec4 colour; void main() { colour = vec4(" + read +
                       "); }"),
                  values);
    };
    attach("float v[];", "v[gl_InstanceID]", 4);
    attach("pair v[];", "v[gl_InstanceID].b", 32);
    CHECK_REFUSED(attach("float head[1]; float v[];", "v[gl_InstanceID]", 4), "offset 4");
    CHECK_REFUSED(attach("pair head[1]; pair v[];", "v[gl_InstanceID].a", 32), "offset");
    CHECK_REFUSED(attach("layout(offset = 16) vec4 v[9];", "v[gl_InstanceID]", 16), "offset 16");
    CHECK_REFUSED(attach("layout(offset = 16) mat4 v[9];", "v[gl_InstanceID][0]", 64), "offset 16");
}

TEST_CASE("binding points past the limit, and a program that is not linked, are refused") {
    picture p{update_mode::reactive, update_mode::reactive};
    p.spawn(1);
    REQUIRE(p.mirror.sync().failed_batches == 0);
    GLint limit = 0;
    glGetIntegerv(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, &limit);
    const GLuint highest = static_cast<GLuint>(limit) - 3;

    p.gl.attach(p.program, p.mirror.properties(), highest);
    p.gl.bind(p.mirror.batches()[0], highest);
    for (const GLuint first : {highest + 1, 0xFFFFFFFFU}) {
        CHECK_REFUSED(p.gl.attach(p.program, p.mirror.properties(), first), "binding points");
        CHECK_REFUSED(p.gl.bind(p.mirror.batches()[0], first), "binding points");
    }
    CHECK_REFUSED(p.gl.attach(glCreateProgram(), p.mirror.properties()), "not a linked program");
    CHECK_REFUSED(p.gl.attach(0, p.mirror.properties()), "not a linked program");
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("the prelude goes after a shader's #extension lines") {
    const std::string extension = "#extension GL_ARB_shader_draw_parameters : enable\n";
    const std::string start = GENERATE_COPY(
        extension, "/* int a;\n */ // int b; \\\n int c;\n" + extension + "/*\n*/ int d;",
        "#define TWO \\\r\n 2 /* \n */\n # ifdef TWO\n" + extension + "#endif\n",
        "#if 0\nint a;\n#else\n" + extension + "int b;\n#endif\n",
        "#if 0\nint a;\n#endif\n" + extension);
    picture p{update_mode::reactive, update_mode::each_update};
    const std::string shader = "#version 450\n" + start + vertex_shader;
    // The array's size is negative unless the shader's lines keep their numbers.
    const std::string last_line = std::to_string(std::ranges::count(shader, '\n') + 1);
    p.program = gl_context::link(
        ts::glsl_prelude(p.mirror.properties(),
                         shader + "int numbered[__LINE__ == " + last_line + " ? 1 : -1];"),
        "#version 450\nflat in vec4 colour; out vec4 pixel; void main() { pixel = colour; }");
    p.gl.attach(p.program, p.mirror.properties(), 2);
    p.spawn(10);
    CHECK(p.wrong_pixels() == 0);
}

TEST_CASE("a name that would make the prelude invalid is refused") {
    for (const char* name : {"gl", "gl_tint", "2d", "a b", "", "taken"}) {
        const ts::shader_property properties[] = {{"taken", 4}, {name, 4}};
        CHECK_REFUSED(ts::glsl_prelude(properties), std::string{name} + "_index");
    }
    const ts::shader_property allowed[] = {{"glow", 4}, {"low", 4}, {"filter", 4}};
    const gl_context context;
    CHECK(link(ts::glsl_prelude(allowed) + "flat out vec4 colour; void main() {}") != 0);
}

} // namespace
