// An OpenGL 4.5 context with no display, and a small image to draw into.
#pragma once

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <catch2/catch_test_macros.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace test {

class gl_context {
public:
    static constexpr int side = 128;

    gl_context() {
        REQUIRE(eglInitialize(display_, nullptr, nullptr) == EGL_TRUE);
        eglBindAPI(EGL_OPENGL_API);
        const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                  EGL_NONE};
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
        REQUIRE(context_ != EGL_NO_CONTEXT);
        REQUIRE(eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE);

        GLuint image = 0;
        GLuint framebuffer = 0;
        GLuint no_vertices = 0;
        glCreateRenderbuffers(1, &image);
        glNamedRenderbufferStorage(image, GL_RGBA8, side, side);
        glCreateFramebuffers(1, &framebuffer);
        glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glCreateVertexArrays(1, &no_vertices);
        glBindVertexArray(no_vertices);
        glViewport(0, 0, side, side);
    }
    gl_context(const gl_context&) = delete;
    gl_context& operator=(const gl_context&) = delete;
    ~gl_context() {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display_, context_);
    }

    [[nodiscard]] static GLuint link(const std::string& vertex, const std::string& fragment) {
        const GLuint program = glCreateProgram();
        attach(program, GL_VERTEX_SHADER, vertex);
        attach(program, GL_FRAGMENT_SHADER, fragment);
        glLinkProgram(program);
        GLint linked = GL_FALSE;
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        REQUIRE(linked == GL_TRUE);
        return program;
    }

    /// Row by row from the bottom, with red in the low byte.
    [[nodiscard]] static std::vector<std::uint32_t> pixels() {
        std::vector<std::uint32_t> read(std::size_t{side} * side);
        glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, read.data());
        return read;
    }

private:
    static void attach(GLuint program, GLenum stage, const std::string& source) {
        const GLuint shader = glCreateShader(stage);
        const char* const text = source.c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        GLint compiled = GL_FALSE;
        glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        char log[1024] = {};
        glGetShaderInfoLog(shader, sizeof log, nullptr, log);
        INFO(log);
        REQUIRE(compiled == GL_TRUE);
        glAttachShader(program, shader);
    }

    EGLDisplay display_ =
        eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    EGLContext context_ = EGL_NO_CONTEXT;
};

} // namespace test
