// A panel of text over the picture.
#pragma once

#include "window.hpp"

#include <stb_easy_font.h>

#include <vector>

namespace sprites {

class overlay {
public:
    overlay() { glCreateBuffers(1, &corners_); }

    void draw(std::string text) {
        const auto right = static_cast<float>(stb_easy_font_width(text.data()) + 2 * margin);
        const auto bottom = static_cast<float>(stb_easy_font_height(text.data()) + margin);
        quads_[0] = {{{0, 0, 0, panel},
                      {right, 0, 0, panel},
                      {right, bottom, 0, panel},
                      {0, bottom, 0, panel}}};
        const int count = stb_easy_font_print(margin, margin, text.data(), nullptr, &quads_[1],
                                              static_cast<int>((quads_.size() - 1) * sizeof(quad)));
        glNamedBufferData(corners_, (count + 1) * GLsizeiptr{sizeof(quad)}, quads_.data(),
                          GL_STREAM_DRAW);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, corners_);
        glUseProgram(program_);
        glUniform2f(0, window::width, window::height);
        glDrawArraysInstanced(GL_TRIANGLE_FAN, 0, 4, count + 1);
    }

private:
    /// As stb_easy_font writes them.
    struct corner {
        float x, y, z;
        std::uint32_t colour;
    };
    struct quad {
        corner corners[4];
    };
    static constexpr int margin = 5;
    static constexpr std::uint32_t panel = 0xF0180C08;

    std::vector<quad> quads_{4096};
    GLuint corners_ = 0;
    GLuint program_ = link_program(R"(
        struct corner { vec3 at; uint colour; };
        layout(std430, binding = 0) readonly buffer text { corner corners[]; };
        layout(location = 0) uniform vec2 screen;
        flat out vec4 colour;
        void main() {
            corner own = corners[gl_InstanceID * 4 + gl_VertexID];
            gl_Position = vec4(own.at.xy * vec2(4, -4) / screen + vec2(-1, 1), 0, 1);
            colour = unpackUnorm4x8(own.colour);
        })",
                                   R"(
        flat in vec4 colour;
        out vec4 pixel;
        void main() { pixel = colour; })");
};

} // namespace sprites
