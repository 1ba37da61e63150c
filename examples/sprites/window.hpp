// An SDL2 window with an OpenGL 4.5 context. With no display it draws off screen.
#pragma once

#define GL_GLEXT_PROTOTYPES
#define SDL_MAIN_HANDLED
#include <GL/glcorearb.h>
#include <SDL.h>

#include <fmt/format.h>

#include <cstdlib>
#include <string>

namespace sprites {

[[noreturn]] inline void quit(std::string_view what, std::string_view why) {
    fmt::print(stderr, "sprites: {}: {}\n", what, why);
    std::exit(EXIT_FAILURE);
}

class window {
public:
    static constexpr int width = 1024;
    static constexpr int height = 576;

    explicit window(bool off_screen) {
        if (SDL_VideoInit(off_screen ? "offscreen" : nullptr) != 0) {
            quit("no video driver", SDL_GetError());
        }
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        window_ = SDL_CreateWindow("Tessera sprites", SDL_WINDOWPOS_CENTERED,
                                   SDL_WINDOWPOS_CENTERED, width, height, SDL_WINDOW_OPENGL);
        context_ = window_ != nullptr ? SDL_GL_CreateContext(window_) : nullptr;
        if (context_ == nullptr) { quit("no OpenGL 4.5 context", SDL_GetError()); }
        SDL_GL_SetSwapInterval(1);
    }
    window(const window&) = delete;
    window& operator=(const window&) = delete;
    ~window() {
        SDL_GL_DeleteContext(context_);
        SDL_DestroyWindow(window_);
        SDL_VideoQuit();
    }

    /// False if nobody can see the window, and so nobody can close it.
    [[nodiscard]] static bool is_on_screen() {
        return std::string_view{SDL_GetCurrentVideoDriver()} != "offscreen";
    }
    void present() const { SDL_GL_SwapWindow(window_); }

private:
    SDL_Window* window_ = nullptr;
    SDL_GLContext context_ = nullptr;
};

[[nodiscard]] inline GLuint link_program(const std::string& vertex, const std::string& fragment) {
    const GLuint program = glCreateProgram();
    char log[2048] = {};
    GLint worked = GL_FALSE;
    const auto attach = [&](GLenum stage, const std::string& source) {
        const GLuint shader = glCreateShader(stage);
        const char* const parts[] = {"#version 450\n", source.c_str()};
        glShaderSource(shader, 2, parts, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &worked);
        glGetShaderInfoLog(shader, sizeof log, nullptr, log);
        if (worked == GL_FALSE) { quit("a shader did not compile", log); }
        glAttachShader(program, shader);
        glDeleteShader(shader);
    };
    attach(GL_VERTEX_SHADER, vertex);
    attach(GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &worked);
    glGetProgramInfoLog(program, sizeof log, nullptr, log);
    if (worked == GL_FALSE) { quit("a program did not link", log); }
    return program;
}

} // namespace sprites
