// Loads the plug-in, and proves that unloading it has happened.
#pragma once

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "interface.hpp"

#include <catch2/catch_test_macros.hpp>

namespace game {

class plugin {
public:
    plugin() {
        REQUIRE(handle_ != nullptr);
        calls_ = reinterpret_cast<const plugin_calls* (*)()>(entry(handle_))();
    }
    plugin(const plugin&) = delete;
    plugin& operator=(const plugin&) = delete;
    ~plugin() {
        close(handle_);
        CHECK_FALSE(is_loaded());
    }

    const plugin_calls* operator->() const { return calls_; }

private:
#if defined(_WIN32)
    static void* open() { return LoadLibraryA(LIBRARY_PATH); }
    static void* entry(void* from) {
        return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(from), "open_plugin"));
    }
    static void close(void* handle) { FreeLibrary(static_cast<HMODULE>(handle)); }
    static bool is_loaded() { return GetModuleHandleA(LIBRARY_PATH) != nullptr; }
#else
    static void* open() { return dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_LOCAL); }
    static void* entry(void* from) { return dlsym(from, "open_plugin"); }
    static void close(void* handle) { dlclose(handle); }
    static bool is_loaded() { return dlopen(LIBRARY_PATH, RTLD_NOW | RTLD_NOLOAD) != nullptr; }
#endif

    void* handle_ = open();
    const plugin_calls* calls_ = nullptr;
};

} // namespace game
