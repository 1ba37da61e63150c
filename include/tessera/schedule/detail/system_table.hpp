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
    double speed = 1;
    double spare_nanoseconds = 0; ///< the part of one that was left when time was last scaled
    std::uint64_t clock = 0;      ///< the key of its clock in the world
    bool is_placed = false;       ///< by `add_phase`

    // These are set with the graph.
    std::size_t first_stage = 0;
    std::size_t last_stage = 0;
    bool has_clock_reader = false;

    [[nodiscard]] bool is_fixed() const noexcept { return interval.count() != 0; }
    [[nodiscard]] double fraction() const noexcept {
        return is_fixed() ? std::chrono::duration<double>{owed} / interval : 0;
    }
};

/// Records keep their addresses, and the order that they were added in.
class system_table : pinned {
public:
    explicit system_table(memory_resource& memory)
        : phases{&memory}, state_changes{.name = std::pmr::string{"state changes", &memory}},
          systems_{memory}, sets_{memory}, set_objects_{memory}, by_name_{memory} {
        phases.push_back({.name = std::pmr::string{default_phase, &memory}});
    }
    ~system_table() {
        for (; !systems_.empty(); systems_.pop_back()) {
            unmake(systems_.memory(), systems_.back());
        }
    }

    [[nodiscard]] slice<system_record* const> systems() const noexcept { return systems_.view(); }

    [[nodiscard]] slice<system_record* const> sets() const noexcept { return sets_.view(); }

    [[nodiscard]] system_record* find(std::string_view name) const;
    [[nodiscard]] system_record* find_set(std::string_view name) const;
    /// Makes the set if it is new.
    system_record& open_set(world& source, std::string_view name);
    /// `asker` begins the refusal, as in "enable was given".
    [[nodiscard]] system_record& named(std::string_view name, std::string_view asker) const;

    /// `build` gives the new system its parts. If it throws, nothing is added.
    system_record& add(world& source, std::string_view name,
                       function_ref<void(system_record&)> build);

    void remove(system_record* doomed);

    /// The default phase is first until it is placed.
    phase_record& add_phase(std::string_view name);

    [[nodiscard]] std::pmr::list<phase_record>::iterator require_phase(std::string_view name,
                                                                       std::string_view asker);

    /// The fixed phase with the shortest step or, if there is none, the first phase.
    [[nodiscard]] const phase_record& leading_phase() const noexcept;

    std::pmr::list<phase_record> phases;
    phase_record state_changes; ///< stands for a phase to the systems that have triggers

private:
    [[nodiscard]] std::pmr::list<phase_record>::iterator find_phase(std::string_view name);

    [[noreturn]] void refuse_unknown(std::string_view name, std::string_view asker) const;

    buffer<system_record*> systems_;
    buffer<system_record*> sets_;
    keeper set_objects_;
    pointer_table<system_record> by_name_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/system_table.ipp>
#endif
