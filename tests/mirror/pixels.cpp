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

} // namespace
