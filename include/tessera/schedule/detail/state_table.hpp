// The current and the requested value of each state, with the types erased.
#pragma once

#include <tessera/schedule/detail/schedule_board.hpp>

namespace tessera::detail {

/// One value of one enum.
struct state_value {
    std::uint64_t key = 0; ///< the hash of the enum's name
    std::uint64_t value = 0;

    friend bool operator==(state_value, state_value) = default;
};

template <class State>
[[nodiscard]] constexpr state_value erase_state(State value) noexcept {
    static_assert(std::is_enum_v<State>, "tessera: a state is a value of an enum");
    return {type_hash<State>, static_cast<std::uint64_t>(value)};
}

/// When a system runs that is tied to a change of state.
struct state_trigger {
    state_value state;
    bool is_exit = false;

    friend bool operator==(state_trigger, state_trigger) = default;
};

struct state_entry {
    static constexpr std::uint64_t has_current = 1;
    static constexpr std::uint64_t has_request = 2;
    static constexpr std::uint64_t restarts = 4; ///< the request counts even for the current value

    [[nodiscard]] bool is(std::uint64_t flag) const noexcept { return (flags & flag) != 0; }

    std::uint64_t key = 0;
    std::uint64_t current = 0;
    std::uint64_t requested = 0;
    std::uint64_t flags = 0;
};

/// In the order in which the states were first set.
struct state_table : keyed_table<state_entry> {};

/// Null unless the state has been entered.
[[nodiscard]] const state_entry* find_entered_state(const world_state& state,
                                                    std::uint64_t key) noexcept;

void request_state(world_state& state, const component_type& type, std::uint64_t value,
                   bool restarts);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/state_table.ipp>
#endif
