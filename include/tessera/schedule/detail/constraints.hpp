// What `before` and `after` ask of systems, whether they were said of a system or of a set.
#pragma once

#include <tessera/schedule/detail/ordering.hpp>
#include <tessera/schedule/detail/system_table.hpp>

namespace tessera::detail {

/// Visits the records whose names and orders count for a system: its own, and its sets'.
template <class Visitor>
void for_each_label(const system_record& system, Visitor visit) {
    visit(system);
    for (const system_record* each : system.all_sets) { visit(*each); }
}

[[nodiscard]] inline bool is_told_to_follow(const system_record& second,
                                            const system_record& first) noexcept {
    bool is_told = false;
    for_each_label(second, [&](const system_record& later) {
        for_each_label(first, [&](const system_record& earlier) {
            is_told = is_told || contains(later.runs_after, earlier.name) ||
                      contains(earlier.runs_before, later.name);
        });
    });
    return is_told;
}

/// `label` is the system itself, or one of its sets.
[[nodiscard]] inline std::string subject(const system_record& system, const system_record& label) {
    return std::string{&label == &system ? "system " : "the set "}.append(in_quotes(label.name));
}

/// Visits the system of a name and the members of the set of that name. One of the two must exist.
inline void for_each_named(const system_table& members, std::string_view name,
                           std::string_view asker, function_ref<void(const system_record&)> visit) {
    const system_record* const set = members.find_set(name);
    if (set == nullptr || members.find(name) != nullptr) { visit(members.named(name, asker)); }
    if (set == nullptr) { return; }
    for (const system_record* each : set->members) { visit(*each); }
}

inline void require_phase_order(const system_table& members, const system_record& first,
                                const system_record& second) {
    for (const phase_record& each : members.phases) {
        if (each.name == first.phase) { return; }
        if (each.name != second.phase) { continue; }
        fail({"system \"", first.system, "\" is to run before \"", second.system,
              "\", but its phase \"", std::string_view{first.phase}, "\" comes after \"",
              std::string_view{second.phase}, "\""},
             "Move one of them to another phase, or take the before or after call away.");
    }
}

/// `systems` are those of one phase, and know their positions.
[[nodiscard]] inline buffer<constraint> constraints_among(const world_state& state,
                                                          const system_table& members,
                                                          slice<system_record* const> systems) {
    buffer<constraint> constraints{state.memory};
    const auto put_before = [&](const system_record& first, const system_record& second) {
        const bool in_frame = first.triggers.empty();
        if (in_frame != second.triggers.empty()) {
            if (!in_frame || !(contains(second.runs_after, first.name) ||
                               contains(first.runs_before, second.name))) {
                return;
            }
            state.warnings.warn({"system \"", second.system,
                                 "\" runs on a state change, and cannot wait for \"", first.system,
                                 "\""},
                                "Take the before or after call away.");
        } else if (!in_frame || first.phase == second.phase) {
            constraints.push_back({first.position, second.position});
        } else {
            require_phase_order(members, first, second);
        }
    };
    for (const system_record* each : systems) {
        for_each_label(*each, [&](const system_record& label) {
            for (const std::pmr::string& name : label.runs_after) {
                for_each_named(members, name, subject(*each, label) + " is to run after",
                               [&](const system_record& other) { put_before(other, *each); });
            }
            for (const std::pmr::string& name : label.runs_before) {
                for_each_named(members, name, subject(*each, label) + " is to run before",
                               [&](const system_record& other) { put_before(*each, other); });
            }
        });
    }
    return constraints;
}

} // namespace tessera::detail
