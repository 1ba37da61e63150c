// Adds, finds and removes the systems and phases of a schedule.
#pragma once

#include <tessera/schedule/detail/system_table.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY system_record* system_table::find(std::string_view name) const {
    return by_name_.find(hash_text(name),
                         [&](const system_record& each) { return each.name == name; });
}

TESSERA_DETAIL_COLD_BODY system_record* system_table::find_set(std::string_view name) const {
    for (system_record* each : sets_) {
        if (each->name == name) { return each; }
    }
    return nullptr;
}

TESSERA_DETAIL_COLD_BODY system_record& system_table::open_set(world& source,
                                                               std::string_view name) {
    if (system_record* const found = find_set(name)) { return *found; }
    sets_.make_room(1);
    sets_.push_back(&set_objects_.keep<system_record>(source, name, systems_));
    return *sets_.back();
}

TESSERA_DETAIL_BODY const phase_record& system_table::leading_phase() const noexcept {
    const phase_record* leading = &phases.front();
    for (const phase_record& each : phases) {
        if (each.is_fixed() && (!leading->is_fixed() || each.interval < leading->interval)) {
            leading = &each;
        }
    }
    return *leading;
}

TESSERA_DETAIL_BODY system_record& system_table::named(std::string_view name,
                                                       std::string_view asker) const {
    system_record* const found = find(name);
    if (found == nullptr) { refuse_unknown(name, asker); }
    return *found;
}

TESSERA_DETAIL_COLD_BODY system_record&
system_table::add(world& source, std::string_view name, function_ref<void(system_record&)> build) {
    if (find(name) != nullptr) {
        fail({"the schedule already has a system \"", name, "\""},
             "Give each system a name of its own.");
    }
    systems_.make_room(1);
    by_name_.make_room();
    auto* added = make<system_record>(systems_.memory(), source, name, systems_);
    scope_guard undo{[&] { unmake(systems_.memory(), added); }};
    added->phase = default_phase;
    build(*added);
    added->complete(source);
    undo.dismiss();
    systems_.push_back(added);
    by_name_.insert(*added);
    return *added;
}

TESSERA_DETAIL_COLD_BODY void system_table::remove(system_record* doomed) {
    pointer_table<system_record> rest{systems_.memory()};
    for (system_record* each : systems_) {
        rest.make_room();
        if (each != doomed) { rest.insert(*each); }
    }
    by_name_ = std::move(rest);
    systems_.erase_if([&](const system_record* each) { return each == doomed; });
    unmake(systems_.memory(), doomed);
}

TESSERA_DETAIL_COLD_BODY phase_record& system_table::add_phase(std::string_view name) {
    const auto found = find_phase(name);
    if (found == phases.end()) {
        phases.push_back({.name = std::pmr::string{name, &systems_.memory()}});
    } else if (found->is_placed) {
        fail({"the schedule already has a phase \"", name, "\""}, "Add each phase once.");
    } else {
        phases.splice(phases.end(), phases, found);
    }
    phases.back().is_placed = true;
    return phases.back();
}

TESSERA_DETAIL_BODY std::pmr::list<phase_record>::iterator
system_table::require_phase(std::string_view name, std::string_view asker) {
    const auto found = find_phase(name);
    if (found != phases.end()) { return found; }
    std::string known;
    for (const phase_record& each : phases) { known.append(" ").append(in_quotes(each.name)); }
    fail({asker, " the unknown phase \"", name, "\"; the phases are", std::string_view{known}},
         "Correct the name, or call add_phase.");
}

TESSERA_DETAIL_BODY std::pmr::list<phase_record>::iterator
system_table::find_phase(std::string_view name) {
    auto each = phases.begin();
    while (each != phases.end() && each->name != name) { ++each; }
    return each;
}

TESSERA_DETAIL_COLD_BODY void system_table::refuse_unknown(std::string_view name,
                                                           std::string_view asker) const {
    std::string known = systems_.empty() ? " none" : "";
    for (const system_record* each : systems_) { known.append(" ").append(in_quotes(each->name)); }
    known.append(sets_.empty() ? "" : ", and the sets are");
    for (const system_record* each : sets_) { known.append(" ").append(in_quotes(each->name)); }
    fail({asker, " the unknown system \"", name, "\"; the systems are", std::string_view{known}},
         "Correct the name, or add that system.");
}

} // namespace tessera::detail
