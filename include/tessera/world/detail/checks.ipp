// The bodies of checks.hpp.
#pragma once

#include <tessera/world/detail/checks.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void check_system_access(const world_state& state, const component_type& type,
                                             bool writes, route way) {
    const access_scope* const scope = access_to(state);
    if (scope == nullptr || scope->permits == nullptr ||
        scope->permits(*scope, state.components.find(type), writes, way)) {
        return;
    }
    fail({"system \"", scope->system, "\" ", writes ? "wrote " : "read ", type.name,
          " without declaring it"},
         "Reach it through a parameter of the system, and not through a capture.");
}

TESSERA_DETAIL_COLD_BODY void refuse_change(const world_state& state, const char* action,
                                            entity target) {
    const access_scope* const scope = access_to(state);
    const char* when = " while a query was iterating";
    const char* remedy =
        scope != nullptr ? "Take a tessera::commands& parameter and make the change on that."
                         : "Record the change in a tessera::commands, and apply that afterwards.";
    if (state.is(lock_closed)) {
        when = " while the world was being destroyed";
        remedy = "Do not change the world from the destructor of a component or resource.";
    } else if (state.is(lock_changing)) {
        when = " from the constructor or destructor of a component";
        remedy = "Use an observer, or record the change in a tessera::commands.";
    } else if (state.is(lock_frozen) && state.passes != 0) {
        when = " during a parallel loop";
        remedy =
            "Give par_each a tessera::commands, and make the change on the one that it hands out.";
    } else if (state.is(lock_frozen)) {
        when = " while a schedule was running";
        if (scope != nullptr) {
            remedy = "Take a tessera::commands& parameter and make the change on that, or take a "
                     "tessera::world&, with which the system runs alone.";
        }
    } else if (state.passes == 0) {
        when = " from an observer";
        remedy = "Do it after the call that led to the observer has returned.";
    }
    const bool named = scope != nullptr;
    fail({named ? "system \"" : "the program", named ? scope->system : "", named ? "\" " : " ",
          action, target ? " " : "", target ? message_part{target} : message_part{""}, when},
         remedy);
}

TESSERA_DETAIL_COLD_BODY void refuse_dead(const char* call, entity handle) {
    fail({call, " was given ", handle, ", which is not alive"},
         is_pending(handle)
             ? "Give it to the tessera::commands that made it, or resolve it after apply. In an "
               "event, a resource or a component, keep it in a field of a plain struct, or show it "
               "with the references trait."
             : "Check alive first, or use try_get or tessera::commands, which accept the dead.");
}

TESSERA_DETAIL_COLD_BODY void refuse_absent(const world_state& state, const char* call,
                                            entity handle, const component_type& type) {
    if (state.entities.find(handle) == nullptr) { refuse_dead(call, handle); }
    fail({call, " was given ", handle, ", which has no ", type.name},
         "Add the component first, or check with has or try_get.");
}

TESSERA_DETAIL_BODY component_id id_of(world_state& state, const component_type& type) {
    component_id id = state.components.find(type);
    if (id == no_component) {
        if (state.is(lock_frozen)) {
            fail({"the world first met ", type.name, " while a schedule was running"},
                 "Make the query a parameter of the system, or use a temp query.");
        }
        id = state.components.insert(type);
    }
    return id;
}

} // namespace tessera::detail
