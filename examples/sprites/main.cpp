// 100,000 sprites in four instanced draws, with a property in each update mode.
//
// usage: sprites [--sprites N] [--frames N] [--png FILE] [--off-screen]
//
// Space pauses and Escape quits. With no display it draws 60 frames and saves sprites.png.
// needs: opengl sdl2 stb
#include "galaxy.hpp"
#include "overlay.hpp"

#include <tessera/adapters/opengl.hpp>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include <charconv>

namespace sprites {
namespace {

using sprite_mirror = ts::mirror<ts::gl_device, const position, const colour, const body>;

constexpr const char* vertex_shader = R"(
    layout(std430) readonly buffer positions { vec2 position[]; };
    layout(std430) readonly buffer colours { uint colour[]; };
    layout(std430) readonly buffer sizes { float size[]; };
    layout(location = 0) uniform float aspect;
    out vec2 corner;
    flat out vec4 tint;
    void main() {
        corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2 - 1;
        vec2 at = position[positions_index(gl_InstanceID)];
        at += corner * size[sizes_index(gl_InstanceID)];
        gl_Position = vec4(at.x / aspect, at.y, 0, 1);
        tint = unpackUnorm4x8(colour[colours_index(gl_InstanceID)]);
    })";

constexpr const char* fragment_shader = R"(
    layout(location = 1) uniform uint shape;
    in vec2 corner;
    flat in vec4 tint;
    out vec4 pixel;
    void main() {
        vec2 d = abs(corner);
        float cover[] = {1 - length(d), 2 - 1.6 * (sqrt(d.x) + sqrt(d.y)),
                         1 - 4 * abs(length(d) - 0.7), 2 * (1 - d.x - d.y)};
        pixel = vec4(tint.rgb, tint.a * clamp(cover[shape], 0, 1));
    })";

struct options {
    int sprites = 100'000;
    int frames = 0; ///< zero runs until the window is closed
    std::string png;
    bool off_screen = false;
};

options parse(std::span<char*> arguments) {
    options parsed;
    for (std::size_t i = 1; i < arguments.size(); ++i) {
        const std::string_view name = arguments[i];
        const std::string_view value = i + 1 < arguments.size() ? arguments[i + 1] : "";
        if (name == "--off-screen") {
            parsed.off_screen = true;
        } else if (name == "--png" && !value.empty()) {
            parsed.png = arguments[++i];
        } else if (name == "--sprites" || name == "--frames") {
            int& number = name == "--sprites" ? parsed.sprites : parsed.frames;
            const char* const first = value.data();
            const char* const end = first + value.size();
            const auto [stop, error] = std::from_chars(first, end, number);
            if (error != std::errc{} || stop != end || number < 1) {
                quit(name, "needs a positive number");
            }
            ++i;
        } else {
            quit("usage", "sprites [--sprites N] [--frames N] [--png FILE] [--off-screen]");
        }
    }
    return parsed;
}

std::string describe(const sprite_mirror& mirror) {
    std::size_t count = 0;
    for (const auto& batch : mirror.batches()) { count += batch.size(); }
    const ts::sync_report& sent = mirror.last_sync();
    return fmt::format("{} sprites in {} batches\n"
                       "uploaded {} bytes in {} calls\n"
                       "  each-update positions: {}\n"
                       "  reactive colours: {}\n"
                       "  static sizes: {}\n"
                       "  pointers: {}",
                       count, mirror.batches().size(), sent.bytes, sent.calls,
                       sent.each_update_bytes, sent.reactive_bytes, sent.static_bytes,
                       sent.pointer_bytes);
}

void draw(const ts::gl_device& gl, const sprite_mirror& mirror, GLuint program) {
    glClearColor(0.01F, 0.01F, 0.04F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE);
    glUseProgram(program);
    glUniform1f(0, float{window::width} / window::height);
    for (const auto& batch : mirror.batches()) {
        gl.bind(batch);
        glUniform1ui(1, batch.id().value);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(batch.size()));
    }
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

void save(const std::string& path) {
    std::vector<std::uint8_t> pixels(std::size_t{window::width} * window::height * 3);
    glReadPixels(0, 0, window::width, window::height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    stbi_flip_vertically_on_write(1);
    if (stbi_write_png(path.c_str(), window::width, window::height, 3, pixels.data(), 0) == 0) {
        quit(path, "could not be written");
    }
    fmt::print("saved {}\n", path);
}

/// Returns false when it is time to stop.
bool handle_events(ts::schedule& frame) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) { return false; }
        if (key == SDLK_SPACE) { frame.set_speed("main", 1 - frame.speed("main")); }
    }
    return true;
}

void run(options chosen) {
    const window screen{chosen.off_screen};
    if (!window::is_on_screen()) {
        if (chosen.frames == 0) { chosen.frames = 60; }
        if (chosen.png.empty()) { chosen.png = "sprites.png"; }
    }
    ts::gl_device gl{SDL_GL_GetProcAddress};
    if (!gl) { quit("OpenGL", "a function of version 4.5 is missing"); }

    ts::world world;
    sprite_mirror mirror{world, gl};
    mirror.bind<position>({.name = "positions", .stride = 8, .mode = ts::update_mode::each_update});
    mirror.bind<colour>({.name = "colours", .stride = 4, .mode = ts::update_mode::reactive});
    mirror.bind<body>({.name = "sizes", .stride = 4, .mode = ts::update_mode::static_data},
                      &body::size);

    const GLuint program =
        link_program(ts::glsl_prelude(mirror.properties()) + vertex_shader, fragment_shader);
    gl.attach(program, mirror.properties());
    GLuint no_vertices = 0;
    glCreateVertexArrays(1, &no_vertices);
    glBindVertexArray(no_vertices);
    glEnable(GL_BLEND);
    overlay text;

    ts::thread_pool pool{2};
    ts::schedule frame{world};
    galaxy simulation{world, frame, chosen.sprites};
    frame.add_phase("upload"); // it goes on while "main" is paused
    frame.add("sync", mirror.system()).in_phase("upload").pinned();

    for (bool last = false; !last;) {
        last = !handle_events(frame) || chosen.frames == 1;
        if (chosen.frames != 0) { --chosen.frames; }
        frame.run(pool, std::chrono::milliseconds{16});
        draw(gl, mirror, program);
        text.draw(describe(mirror));
        if (last && !chosen.png.empty()) { save(chosen.png); }
        screen.present();
    }
    if (glGetError() != GL_NO_ERROR) { quit("OpenGL", "a call failed"); }
    fmt::print("{}\n", describe(mirror));
}

} // namespace
} // namespace sprites

int main(int count, char** arguments) {
    sprites::run(sprites::parse({arguments, static_cast<std::size_t>(count)}));
}
