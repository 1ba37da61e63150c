// Lua reports errors with longjmp, which skips destructors. So this code throws, uses only raw
// table access, and leaves it to `bind` to raise the Lua error once the C++ frames have gone.
#include "script.hpp"

#include <cstring>

namespace ts = tessera;

namespace {

void expect_type(lua_State* lua, int index, int type) {
    if (lua_type(lua, index) == type) { return; }
    throw script_error{std::string{"expected a "} + lua_typename(lua, type) + ", not " +
                       luaL_typename(lua, index)};
}

std::string string_at(lua_State* lua, int index) {
    expect_type(lua, index, LUA_TSTRING);
    return lua_tostring(lua, index);
}

/// A list of strings, or nil.
std::vector<std::string> strings_at(lua_State* lua, int index) {
    std::vector<std::string> found;
    if (lua_isnoneornil(lua, index)) { return found; }
    expect_type(lua, index, LUA_TTABLE);
    for (lua_Integer at = 1; lua_rawgeti(lua, index, at) != LUA_TNIL; ++at) {
        found.push_back(string_at(lua, -1));
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return found;
}

void push_field(lua_State* lua, int table, const char* name) {
    table = lua_absindex(lua, table);
    expect_type(lua, table, LUA_TTABLE);
    lua_pushstring(lua, name);
    lua_rawget(lua, table);
}

void throw_unless_ok(lua_State* lua, int status) {
    if (status == LUA_OK) { return; }
    const std::string message =
        lua_isstring(lua, -1) != 0 ? lua_tostring(lua, -1) : "a script failed";
    lua_settop(lua, 0);
    throw script_error{message};
}

} // namespace

script::script(ts::world& world, ts::schedule& frame) : world_{world}, frame_{frame} {
    if (!lua_) { throw std::bad_alloc{}; }
    world.set_resource(interpreter{lua_.get()});
    luaL_openlibs(lua_.get());
    lua_newtable(lua_.get());
    bind<&script::define_component>("component");
    bind<&script::spawn>("spawn");
    bind<&script::add_system>("system");
    bind<&script::remove>("remove");
    lua_setglobal(lua_.get(), "ecs");
}

template <int (script::*Function)(lua_State*)>
void script::bind(const char* name) {
    const lua_CFunction call = [](lua_State* lua) {
        try {
            script& self = *static_cast<script*>(lua_touserdata(lua, lua_upvalueindex(1)));
            if (self.closing_) { throw script_error{"the script is closing"}; }
            return (self.*Function)(lua);
        } catch (const std::exception& error) { lua_pushstring(lua, error.what()); }
        return lua_error(lua);
    };
    lua_pushlightuserdata(lua_.get(), this);
    lua_pushcclosure(lua_.get(), call, 1);
    lua_setfield(lua_.get(), -2, name);
}

void script::run_file(const char* path) {
    throw_unless_ok(lua_.get(), luaL_loadfile(lua_.get(), path));
    throw_unless_ok(lua_.get(), lua_pcall(lua_.get(), 0, 0, 0));
}

/// ecs.component(name, {field, ...})
int script::define_component(lua_State* lua) {
    require_loading("ecs.component");
    const std::string name = string_at(lua, 1);
    std::vector<std::string> fields = strings_at(lua, 2);
    const ts::component_definition definition{
        .name = name, .size = fields.size() * sizeof(double), .alignment = alignof(double)};
    if (const std::string_view error = ts::definition_error(world_, definition); !error.empty()) {
        throw script_error{"cannot define " + name + ": " + std::string{error}};
    }
    fields_[ts::define_component(world_, definition)] = std::move(fields);
    return 0;
}

/// ecs.spawn{component = {field = number, ...}, ...} returns the entity.
int script::spawn(lua_State* lua) {
    require_loading("ecs.spawn");
    expect_type(lua, 1, LUA_TTABLE);
    std::vector<std::vector<std::byte>> bytes;
    std::vector<ts::component_value> values;
    for (lua_pushnil(lua); lua_next(lua, 1) != 0; lua_pop(lua, 1)) {
        const ts::component_id id = component_named(string_at(lua, -2));
        std::byte* const value = bytes.emplace_back(ts::info_of(world_, id).size).data();
        read_value(lua, -1, id, value);
        values.push_back({id, value});
    }
    lua_pushinteger(lua, static_cast<lua_Integer>(world_.create_by_id(values).bits()));
    return 1;
}

/// ecs.system(name, {write = {...}, read = {...}}, function(entity, written..., read...))
int script::add_system(lua_State* lua) {
    require_loading("ecs.system");
    const std::string name = "lua " + string_at(lua, 1);
    if (std::ranges::count(systems_, name) != 0) { throw script_error{name + " exists already"}; }
    expect_type(lua, 3, LUA_TFUNCTION);

    system_terms terms;
    ts::runtime_access access{world_};
    push_field(lua, 2, "write");
    for (const std::string& each : strings_at(lua, -1)) {
        access.write(terms.ids.emplace_back(component_named(each)));
    }
    terms.written = terms.ids.size();
    push_field(lua, 2, "read");
    for (const std::string& each : strings_at(lua, -1)) {
        access.read(terms.ids.emplace_back(component_named(each)));
    }
    lua_pushvalue(lua, 3);
    terms.function = luaL_ref(lua, LUA_REGISTRYINDEX);

    const auto run = [this, terms](ts::runtime_view view, ts::resource<interpreter> shared,
                                   ts::commands& later) {
        later_ = &later;
        try {
            run_system(shared->lua, terms, view);
        } catch (...) {
            later_ = nullptr;
            throw;
        }
        later_ = nullptr;
    };
    frame_.add(name, run, access);
    systems_.push_back(name);
    return 0;
}

/// ecs.remove(entity, component), within a system. It takes effect when the frame ends.
int script::remove(lua_State* lua) {
    if (later_ == nullptr) { throw script_error{"ecs.remove is for systems"}; }
    expect_type(lua, 1, LUA_TNUMBER);
    const auto target = ts::entity::from_bits(static_cast<std::uint64_t>(lua_tointeger(lua, 1)));
    const ts::component_id id = component_named(string_at(lua, 2));
    if (world_.alive(target)) { later_->remove_by_id(target, {&id, 1}); }
    return 0;
}

void script::run_system(lua_State* lua, const system_terms& terms, ts::runtime_view view) const {
    const int count = static_cast<int>(terms.ids.size());
    if (lua_checkstack(lua, 2 * count + 4) == 0) { throw script_error{"too many components"}; }

    std::vector<ts::byte_column<const std::byte>> inputs;
    std::vector<ts::byte_column<std::byte>> outputs;
    for (const ts::masked_chunk& rows : view.query({.all = terms.ids}).masked_chunks()) {
        inputs.clear();
        outputs.clear();
        for (const ts::component_id id : terms.ids) {
            inputs.push_back(view.read(rows.chunk(), id));
            if (outputs.size() < terms.written) { outputs.push_back(view.write(rows, id)); }
        }
        for (std::size_t row = 0; row < rows.chunk().size(); ++row) {
            if (!rows.contains(row)) { continue; }
            // The tables stay at the bottom of the stack, to be read back after the call.
            lua_settop(lua, 0);
            for (std::size_t i = 0; i < inputs.size(); ++i) {
                push_value(lua, terms.ids[i], inputs[i][row]);
            }
            lua_rawgeti(lua, LUA_REGISTRYINDEX, terms.function);
            lua_pushinteger(lua, static_cast<lua_Integer>(rows.chunk().entities()[row].bits()));
            for (int table = 1; table <= count; ++table) { lua_pushvalue(lua, table); }
            throw_unless_ok(lua, lua_pcall(lua, count + 1, 0, 0));
            for (std::size_t i = 0; i < outputs.size(); ++i) {
                read_value(lua, static_cast<int>(i) + 1, terms.ids[i], outputs[i][row]);
            }
        }
    }
}

ts::component_id script::component_named(const std::string& name) const {
    const ts::component_id id = ts::find_component(world_, name);
    if (!fields_.contains(id)) { throw script_error{"there is no component " + name}; }
    return id;
}

void script::push_value(lua_State* lua, ts::component_id id, const std::byte* from) const {
    lua_newtable(lua);
    for (const std::string& field : fields_.at(id)) {
        double number = 0;
        std::memcpy(&number, from, sizeof number);
        from += sizeof number;
        lua_pushnumber(lua, number);
        lua_setfield(lua, -2, field.c_str());
    }
}

/// A missing field is zero.
void script::read_value(lua_State* lua, int table, ts::component_id id, std::byte* to) const {
    for (const std::string& field : fields_.at(id)) {
        push_field(lua, table, field.c_str());
        if (!lua_isnil(lua, -1)) { expect_type(lua, -1, LUA_TNUMBER); }
        const double number = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
        std::memcpy(to, &number, sizeof number);
        to += sizeof number;
    }
}

void script::require_loading(const char* call) const {
    if (later_ != nullptr) { throw script_error{std::string{call} + " is not for systems"}; }
}
