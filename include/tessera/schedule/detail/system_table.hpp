// The systems and phases of a schedule, by name.
#pragma once

#include <tessera/schedule/detail/system.hpp>

#include <list>

namespace tessera::detail {

inline constexpr std::string_view default_phase = "main";

struct phase_record {
    std::pmr::string name;
    std::chrono::nanoseconds interval{0}; ///< zero unless it has a fixed step
    std::chrono::nanoseconds owed{0};
    std::size_t most_steps = 1;
    bool is_placed = false; ///< by `add_phase`
};

/// Records keep their addresses, and the order that they were added in.
class system_table : pinned {
public:
    explicit system_table(memory_resource& memory)
        : phases{&memory}, systems_{memory}, by_name_{memory} {
        phases.push_back({.name = std::pmr::string{default_phase, &memory}});
    }
    ~system_table() {
        for (; !systems_.empty(); systems_.pop_back()) {
            unmake(systems_.memory(), systems_.back());
        }
    }

    [[nodiscard]] std::span<system_record* const> systems() const noexcept {
        return systems_.view();
    }

    [[nodiscard]] system_record* find(std::string_view name) const {
        return by_name_.find(hash_text(name),
                             [&](const system_record& each) { return each.name == name; });
    }
    /// `asker` begins the refusal, as in "enable was given".
    [[nodiscard]] system_record& named(std::string_view name, std::string_view asker) const {
        system_record* const found = find(name);
        if (found == nullptr) { refuse_unknown(name, asker); }
        return *found;
    }

    /// `build` gives the new system its parts. If it throws, nothing is added.
    system_record& add(world& source, std::string_view name,
                       function_ref<void(system_parts&)> build) {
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

    void remove(system_record* doomed) {
        pointer_table<system_record> rest{systems_.memory()};
        for (system_record* each : systems_) {
            rest.make_room();
            if (each != doomed) { rest.insert(*each); }
        }
        by_name_ = std::move(rest);
        systems_.erase_if([&](const system_record* each) { return each == doomed; });
        unmake(systems_.memory(), doomed);
    }

    /// The default phase is first until it is placed.
    phase_record& add_phase(std::string_view name) {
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

    [[nodiscard]] std::pmr::list<phase_record>::iterator require_phase(std::string_view name,
                                                                       std::string_view asker) {
        const auto found = find_phase(name);
        if (found != phases.end()) { return found; }
        std::string known;
        for (const phase_record& each : phases) { known.append(" ").append(in_quotes(each.name)); }
        fail({asker, " the unknown phase \"", name, "\"; the phases are", std::string_view{known}},
             "Correct the name, or call add_phase.");
    }

    std::pmr::list<phase_record> phases;

private:
    [[nodiscard]] std::pmr::list<phase_record>::iterator find_phase(std::string_view name) {
        auto each = phases.begin();
        while (each != phases.end() && each->name != name) { ++each; }
        return each;
    }

    [[noreturn]] TESSERA_DETAIL_COLD void refuse_unknown(std::string_view name,
                                                         std::string_view asker) const {
        std::string known = systems_.empty() ? " none" : "";
        for (const system_record* each : systems_) {
            known.append(" ").append(in_quotes(each->name));
        }
        fail(
            {asker, " the unknown system \"", name, "\"; the systems are", std::string_view{known}},
            "Correct the name, or add that system.");
    }

    buffer<system_record*> systems_;
    pointer_table<system_record> by_name_;
};

} // namespace tessera::detail
