// Binds a world and a schedule to Lua. Every component that a script sees is a row of named
// numbers.
#pragma once

#include <tessera/tessera.hpp>

#include <lua.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct script_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Gives scripts the table `ecs`, with `component`, `spawn`, `system` and `remove`.
class script {
public:
    script(tessera::world& world, tessera::schedule& frame);
    script(const script&) = delete;
    script& operator=(const script&) = delete;
    /// Closing runs the script's finalizers. They may call `ecs`, which then raises an error.
    ~script() {
        closing_ = true;
        lua_.reset();
    }

    /// Lets scripts use a C++ type that is made of `double`s.
    template <class T>
    void expose(std::vector<std::string> fields) {
        if (fields.size() * sizeof(double) != sizeof(T)) {
            throw std::invalid_argument{"name each double of the type"};
        }
        fields_[world_.id_of<T>()] = std::move(fields);
    }

    /// Throws `script_error`, as do the systems that the script adds.
    void run_file(const char* path);

private:
    /// A resource that each script system writes, so that no two use the interpreter at once.
    struct interpreter {
        lua_State* lua;
    };
    struct system_terms {
        std::vector<tessera::component_id> ids; ///< those written come first
        std::size_t written = 0;
        int function = LUA_NOREF;
    };

    // The functions of `ecs`, with their arguments on the stack.
    int define_component(lua_State* lua);
    int spawn(lua_State* lua);
    int add_system(lua_State* lua);
    int remove(lua_State* lua);

    template <int (script::*Function)(lua_State*)>
    void bind(const char* name);

    void run_system(lua_State* lua, const system_terms& terms, tessera::runtime_view view) const;
    [[nodiscard]] tessera::component_id component_named(const std::string& name) const;
    void push_value(lua_State* lua, tessera::component_id id, const std::byte* from) const;
    void read_value(lua_State* lua, int table, tessera::component_id id, std::byte* to) const;
    void require_loading(const char* call) const;

    std::unique_ptr<lua_State, decltype(&lua_close)> lua_{luaL_newstate(), lua_close};
    tessera::world& world_;
    tessera::schedule& frame_;
    tessera::commands* later_ = nullptr; ///< set while a script system runs
    bool closing_ = false;
    std::map<tessera::component_id, std::vector<std::string>> fields_;
    std::vector<std::string> systems_;
};
