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

    [[nodiscard]] slice<system_record* const> systems() const noexcept { return systems_.view(); }

    [[nodiscard]] system_record* find(std::string_view name) const;
    /// `asker` begins the refusal, as in "enable was given".
    [[nodiscard]] system_record& named(std::string_view name, std::string_view asker) const;

    /// `build` gives the new system its parts. If it throws, nothing is added.
    system_record& add(world& source, std::string_view name,
                       function_ref<void(system_parts&)> build);

    void remove(system_record* doomed);

    /// The default phase is first until it is placed.
    phase_record& add_phase(std::string_view name);

    [[nodiscard]] std::pmr::list<phase_record>::iterator require_phase(std::string_view name,
                                                                       std::string_view asker);

    std::pmr::list<phase_record> phases;

private:
    [[nodiscard]] std::pmr::list<phase_record>::iterator find_phase(std::string_view name);

    [[noreturn]] void refuse_unknown(std::string_view name, std::string_view asker) const;

    buffer<system_record*> systems_;
    pointer_table<system_record> by_name_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/system_table.ipp>
#endif
