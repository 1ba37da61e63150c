// What a world refuses, and how it says so.
#pragma once

#include <tessera/base/detail/thread_context.hpp>
#include <tessera/world/detail/world_state.hpp>

namespace tessera::detail {

/// How code reached a component or resource.
enum class route : std::uint8_t { world, query, resource };

/// What the system that this thread is running may touch.
struct access_scope : named_system {
    const world_state* state = nullptr;
    /// Null permits everything.
    bool (*permits)(const access_scope&, component_id, bool writes, route) = nullptr;
};

/// Null outside the systems of this world.
[[nodiscard]] inline const access_scope* access_to(const world_state& state) noexcept {
    const auto* const scope = static_cast<const access_scope*>(current_system);
    return scope != nullptr && scope->state == &state ? scope : nullptr;
}

TESSERA_DETAIL_NOINLINE void
check_system_access(const world_state& state, const component_type& type, bool writes, route way) {
    const access_scope* const scope = access_to(state);
    if (scope == nullptr || scope->permits == nullptr ||
        scope->permits(*scope, state.components.find(type), writes, way)) {
        return;
    }
    fail({"system \"", scope->system, "\" ", writes ? "wrote " : "read ", type.name,
          " without declaring it"},
         "Reach it through a parameter of the system, and not through a capture.");
}

/// For debug builds.
TESSERA_DETAIL_INLINE void check_access(const world_state& state, const component_type& type,
                                        bool writes, route way) {
    if (current_system != nullptr) { check_system_access(state, type, writes, way); }
}

/// `action` is in the past tense, as "destroyed". `target` may be null.
[[noreturn]] TESSERA_DETAIL_COLD void refuse_change(const world_state& state, const char* action,
                                                    entity target = {}) {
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
    } else if (state.is(lock_frozen)) {
        when = " while a schedule was running";
    } else if (state.passes == 0) {
        when = " from an observer";
        remedy = "Do it after the call that led to the observer has returned.";
    }
    const bool named = scope != nullptr;
    fail({named ? "system \"" : "the program", named ? scope->system : "", named ? "\" " : " ",
          action, target ? " " : "", target ? message_part{target} : message_part{""}, when},
         remedy);
}

/// For the changes that an observer may make too.
inline void require_unlocked(const world_state& state, const char* action, entity target = {}) {
    if (((state.locks & ~lock_observing) | state.passes.load()) != 0) [[unlikely]] {
        refuse_change(state, action, target);
    }
}

inline void require_free(const world_state& state, const char* action) {
    if (!state.is_free()) { refuse_change(state, action); }
}

/// For the changes that move no row, and so may be made while iterating.
TESSERA_DETAIL_INLINE void require_unfrozen(const world_state& state, const char* action,
                                            entity target = {}) {
    if ((state.locks & ~lock_observing) != 0) [[unlikely]] { refuse_change(state, action, target); }
}

[[noreturn]] TESSERA_DETAIL_COLD void refuse_dead(const char* call, entity handle) {
    fail({call, " was given ", handle, ", which is not alive"},
         is_pending(handle)
             ? "Give it to the tessera::commands that made it, or resolve it after apply. In an "
               "event, a resource or a component, show it with the references trait."
             : "Check alive first, or use try_get or tessera::commands, which accept the dead.");
}

[[noreturn]] TESSERA_DETAIL_COLD void refuse_absent(const world_state& state, const char* call,
                                                    entity handle, const component_type& type) {
    if (state.entities.find(handle) == nullptr) { refuse_dead(call, handle); }
    fail({call, " was given ", handle, ", which has no ", type.name},
         "Add the component first, or check with has or try_get.");
}

inline void require_known(const world_state& state, component_id id) {
    if (!state.components.knows(id) || id == entity_column_id) [[unlikely]] {
        fail({"this world has no component with the id ", index_of(id)},
             "Ids differ between worlds: ask this world for the id of the component.");
    }
}

/// The type's id, which is given out now if the world has not met it.
TESSERA_DETAIL_NOINLINE component_id id_of(world_state& state, const component_type& type) {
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
