// Finds what is legal in a schedule, but almost surely a mistake.
#pragma once

#include <tessera/schedule/detail/state_table.hpp>
#include <tessera/schedule/detail/system_table.hpp>
#include <tessera/world/detail/columns.hpp>

namespace tessera::detail {

/// Whether a name is that of a built-in number or a `std::chrono::duration`.
[[nodiscard]] inline bool names_a_number(std::string_view name) noexcept {
    const std::string_view last_word = name.substr(name.rfind(' ') + 1);
    for (const std::string_view keyword :
         {"float", "double", "int", "long", "short", "char", "bool"}) {
        if (last_word == keyword) { return true; }
    }
    return name.starts_with("std::") &&
           name.substr(0, name.find('<')).ends_with("chrono::duration");
}

/// Null unless there is reason to think that a type was not meant as a component.
[[nodiscard]] inline const char* better_parameter(const world_state& state,
                                                  const component_type& type) noexcept {
    if (state.resources.reach(state.components.find(type), false) != nullptr) {
        return "It is a resource: take a tessera::resource<T> or a tessera::resource<const T>.";
    }
    if (find_entered_state(state, type.hash) != nullptr) {
        return "It is a state: take a tessera::current_state<T>.";
    }
    return names_a_number(type.name)
               ? "For the time step take a tessera::frame_clock. Put another value in a resource."
               : nullptr;
}

inline void warn_of_parameter(const world_state& state, const system_record& system,
                              const term_entry& term) {
    const bool is_value = term.kind == role::data || term.kind == role::optional;
    const char* const remedy = is_value ? better_parameter(state, *term.type) : nullptr;
    if (remedy == nullptr) { return; }
    bool is_held = false;
    for_each_chunk_having(state, state.components.find(*term.type),
                          [&](chunk_ref /*home*/, column_ref /*values*/) { is_held = true; });
    if (is_held) { return; }
    state.warnings.warn({"system \"", system.system, "\" takes ", term.type->name,
                         " as a component, and no entity has one"},
                        remedy);
}

/// The schedule's graph is up to date.
inline void warn_of_mistakes(const world_state& state, const system_table& members) {
    for (const system_record* system : members.systems()) {
        for (const job* each : system->jobs) {
            for (const term_entry& term : each->terms) { warn_of_parameter(state, *system, term); }
        }
    }
    for (const system_record* set : members.sets()) {
        if (set->members.empty()) {
            state.warnings.warn({"the set \"", set->system, "\" has no systems"},
                                "Put systems in it with in_set, or correct the name.");
        }
    }
}

} // namespace tessera::detail
