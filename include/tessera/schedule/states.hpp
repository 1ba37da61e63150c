// States: enums whose value decides which systems run, and which entities live.
#pragma once

#include <tessera/command/commands.hpp>
#include <tessera/schedule/detail/state_table.hpp>

#include <optional>

namespace tessera {

namespace detail {
struct during_access;
} // namespace detail

/// Asks for a state, which is a value of any enum. It holds from the next frame or fixed step. The
/// last request counts, and one for the value that the state has is no change.
template <class State>
void set_state(world& target, State value) {
    detail::request_state(detail::state_of(target), detail::type_of<State>,
                          detail::erase_state(value).value, false);
}
/// Asks for a state when the commands apply. It holds from the frame or fixed step after that.
template <class State>
void set_state(commands& later, State value) {
    later.call([value](world& target) { set_state(target, value); });
}

/// Asks for a state as `set_state` does, but leaves and enters it even if it has that value.
template <class State>
void restart_state(world& target, State value) {
    detail::request_state(detail::state_of(target), detail::type_of<State>,
                          detail::erase_state(value).value, true);
}
/// Asks, when the commands apply, for a state to be entered even if it has that value.
template <class State>
void restart_state(commands& later, State value) {
    later.call([value](world& target) { restart_state(target, value); });
}

/// The value that a state has, as a system parameter or read from a world. It is empty until the
/// state has first been entered.
template <class State>
class current_state : public std::optional<State> {
public:
    /// Reads the world's state of this type.
    explicit current_state(const world& source) {
        const std::uint64_t key = detail::erase_state(State{}).key;
        if (const auto* const entry = detail::find_entered_state(detail::state_of(source), key)) {
            this->emplace(static_cast<State>(entry->current));
        }
    }
};

template <class State>
struct system_parameter<current_state<State>> {
    static constexpr bool splittable = true;

    explicit system_parameter(world& source) : link_{detail::state_of(source)} {}

    static void declare(runtime_access& out) {
        out.add(detail::own_resource_reads<detail::state_table>{});
    }

    [[nodiscard]] current_state<State> get() {
        const detail::world_state& state = link_.state("a current_state");
        const current_state<State> found{*state.owner};
        if (!found && !std::exchange(has_warned_, true)) {
            state.warnings.warn({"the state ", detail::type_of<State>.name, " has no value"},
                                "Give it one with set_state before the first frame.");
        }
        return found;
    }

private:
    detail::world_link link_;
    bool has_warned_ = false;
};

/// A condition for `run_if` that holds while a state has this value.
template <class State>
[[nodiscard]] auto in_state(State value) {
    return [value](const current_state<State>& now) { return now.has_value() && *now == value; };
}

/// A component that has its entity destroyed when a state is next left, after the `on_exit`
/// systems. That reaches disabled entities, but not prefabs.
class during {
public:
    /// Ties an entity to this value of a state.
    template <class State>
        requires std::is_enum_v<State>
    explicit during(State value) noexcept : state_{detail::erase_state(value)} {}

    /// Whether two name the same value of the same state.
    friend bool operator==(const during&, const during&) = default;

private:
    friend struct detail::during_access;

    detail::state_value state_;
};

struct detail::during_access {
    [[nodiscard]] static state_value state_of(const during& tie) noexcept { return tie.state_; }
};

} // namespace tessera
