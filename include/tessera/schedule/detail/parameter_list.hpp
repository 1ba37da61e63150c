// The state behind a function's parameters, built through `system_parameter`.
#pragma once

#include <tessera/query/access_query.hpp>
#include <tessera/schedule/detail/aliasing.hpp>
#include <tessera/schedule/detail/signature.hpp>

namespace tessera::detail {

template <class State>
concept takes_argument = State::takes_argument;
template <class State>
concept splittable = State::splittable;
template <class State>
concept deferring = requires(State& state) { state.apply(); };
template <class State>
concept merging = requires(State& state) { state.merge(state); };

/// Whether copies of an argument share one value. A system keeps a copy of its own.
template <class Argument>
inline constexpr bool is_shared_handle = false;
template <class Argument>
using kept_argument = std::conditional_t<is_shared_handle<std::remove_cvref_t<Argument>>,
                                         std::remove_cvref_t<Argument>, Argument>;

/// What can happen to a parameter besides being fetched.
enum class parameter_event : std::uint8_t { finish, skip, apply, discard };

template <class State>
TESSERA_DETAIL_INLINE void notify_state(State& state, [[maybe_unused]] parameter_event event) {
    if constexpr (requires { state.finish(); }) {
        if (event == parameter_event::finish) { state.finish(); }
    }
    if constexpr (requires { state.skip(); }) {
        if (event == parameter_event::skip) { state.skip(); }
    }
    if constexpr (deferring<State>) {
        if (event == parameter_event::apply) { state.apply(); }
    }
    if constexpr (requires { state.discard(); }) {
        if (event == parameter_event::discard) { state.discard(); }
    }
}

template <class Owner>
TESSERA_DETAIL_INLINE void declare_extra(const Owner& owner, runtime_access& out) {
    if constexpr (requires { owner.declare(out); }) { owner.declare(out); }
}

template <std::size_t Index, class First, class... Rest>
TESSERA_DETAIL_INLINE constexpr auto& nth(First& first, Rest&... rest) noexcept {
    if constexpr (Index == 0) {
        return first;
    } else {
        return nth<Index - 1>(rest...);
    }
}

/// Stands for a type that is no parameter, so that one message is all the compiler prints.
struct missing_state {
    explicit missing_state(world& /*source*/) noexcept {}
};

template <std::size_t Index, class Declared, std::size_t Argument>
struct parameter_slot {
    using plain = std::remove_cvref_t<Declared>;
    using state_type = std::conditional_t<parameter<plain>, system_parameter<plain>, missing_state>;
    using access = typename declared_access<state_type>::type;

    static_assert(parameter<plain>,
                  "tessera: this type is not a system parameter; take a query, a resource<T>, "
                  "commands or a local<T>, or specialise tessera::system_parameter for it");

    template <class... Arguments>
        requires takes_argument<state_type>
    explicit parameter_slot(world& source, Arguments&... arguments)
        : state(source, nth<Argument>(arguments...)) {}
    template <class... Arguments>
    explicit parameter_slot(world& source, Arguments&... /*arguments*/) : state(source) {}

    TESSERA_DETAIL_INLINE decltype(auto) get() {
        static_assert(std::is_reference_v<Declared> ||
                          !std::is_reference_v<decltype(state.get())> ||
                          std::is_trivially_copyable_v<plain>,
                      "tessera: take this parameter by reference; it lives with the system");
        return state.get();
    }

    state_type state;
};

/// Lets `T&` bind to a fetched value, and `T` move from one.
template <class Declared, class Fetched>
using passed_as = std::conditional_t<std::is_lvalue_reference_v<Declared>, Fetched&, Fetched&&>;

template <class... Parameters>
constexpr std::size_t arguments_before(std::size_t index) noexcept {
    constexpr bool takes[] = {takes_argument<state_of_parameter<Parameters>>..., false};
    std::size_t count = 0;
    for (std::size_t at = 0; at < index; ++at) { count += takes[at] ? 1 : 0; }
    return count;
}

template <class Indexes, class... Parameters>
class indexed_parameters;

template <std::size_t... Is, class... Parameters>
class indexed_parameters<std::index_sequence<Is...>, Parameters...>
    : parameter_slot<Is, Parameters, arguments_before<Parameters...>(Is)>... {
    template <std::size_t Index, class Parameter>
    using slot = parameter_slot<Index, Parameter, arguments_before<Parameters...>(Index)>;

public:
    using access = access_set<typename slot<Is, Parameters>::access...>;
    static constexpr std::size_t argument_count = arguments_before<Parameters...>(sizeof...(Is));
    static constexpr bool defers = (deferring<state_of_parameter<Parameters>> || ...);
    static constexpr bool merges = (merging<state_of_parameter<Parameters>> || ...);
    static constexpr bool splits = (splittable<state_of_parameter<Parameters>> && ...);

    static_assert(require_no_alias<typename slot<Is, Parameters>::access...>());

    /// `arguments` go, in order, to the parameters that take one.
    template <class... Arguments>
        requires(sizeof...(Arguments) == argument_count)
    explicit indexed_parameters([[maybe_unused]] world& source,
                                [[maybe_unused]] Arguments&&... arguments)
        : slot<Is, Parameters>(source, arguments...)... {}

    /// `function(leading..., parameters...)`.
    template <class Function, class... Leading>
    TESSERA_DETAIL_INLINE decltype(auto) call(Function&& function, Leading&&... leading) {
        return [&](auto&&... fetched) -> decltype(auto) {
            return function(std::forward<Leading>(leading)...,
                            static_cast<passed_as<Parameters, decltype(fetched)>>(fetched)...);
        }(slot<Is, Parameters>::get()...);
    }

    /// Visits each parameter's `system_parameter` object.
    template <class Visitor>
    TESSERA_DETAIL_INLINE void for_each([[maybe_unused]] Visitor visit) {
        (visit(slot<Is, Parameters>::state), ...);
    }

    template <std::size_t Index, class Parameter>
    [[nodiscard]] TESSERA_DETAIL_INLINE slot<Index, Parameter>& at() noexcept {
        return *this;
    }

    /// Adds both the compile-time and the run-time access.
    void declare(runtime_access& out) const {
        out.add(access{});
        (declare_extra(slot<Is, Parameters>::state, out), ...);
    }

    TESSERA_DETAIL_INLINE void notify([[maybe_unused]] parameter_event event) {
        (notify_state(slot<Is, Parameters>::state, event), ...);
    }

    /// Ends the run of a later piece.
    void merge([[maybe_unused]] indexed_parameters& later) {
        [[maybe_unused]] const auto merge_one = [](auto& into, auto& from) {
            if constexpr (requires { into.merge(from); }) {
                into.merge(from);
            } else {
                notify_state(from, parameter_event::finish);
            }
        };
        (merge_one(slot<Is, Parameters>::state, static_cast<slot<Is, Parameters>&>(later).state),
         ...);
    }
};

template <class... Parameters>
using parameter_list = indexed_parameters<std::index_sequence_for<Parameters...>, Parameters...>;

} // namespace tessera::detail
