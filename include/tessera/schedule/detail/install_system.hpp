// Turns what a user wrote into the parts of a system.
#pragma once

#include <tessera/schedule/detail/job.hpp>
#include <tessera/schedule/detail/system_parts.hpp>
#include <tessera/schedule/world_view.hpp>

namespace tessera::detail {

/// A callable, or a reference to one, with the arguments for its parameters.
template <class Stored, class... Arguments>
struct bound_callable {
    using stored = Stored;
    using callable = std::remove_cvref_t<Stored>;
    static constexpr std::size_t argument_count = sizeof...(Arguments);

    template <class Use>
    TESSERA_DETAIL_INLINE decltype(auto) with_arguments(Use use) {
        if constexpr (argument_count == 0) {
            return use(); // spares most systems the compiling of `std::apply`
        } else {
            return std::apply(use, arguments);
        }
    }

    Stored function;
    std::tuple<Arguments...> arguments;
};

/// Base of what is made of several callables. It has `install(world&, system_parts&)`, and the
/// lists `terms` and `items` that make up its access.
struct composite {};

/// The friend of the composites that users hold.
struct composite_access {
    template <class Composite>
    struct lists {
        using terms = typename Composite::terms;
        using items = typename Composite::items;
    };

    template <class Composite, class Parts>
    static Composite make(Parts parts) {
        return Composite{std::move(parts)};
    }
    static void install(auto& whole, world& source, system_parts& parts) {
        whole.install(source, parts);
    }
};

template <class Set>
struct view_of;
template <class... Items>
struct view_of<access_set<Items...>> {
    using type = world_view<Items...>;
};

/// The set that a callable is held to, or void.
template <class Callable, class Given>
struct limit_of {
    using type = Given;
};
template <class Callable>
    requires is_access_set<typename Callable::access>
struct limit_of<Callable, void> {
    using type = typename Callable::access;
};

template <class Callable, class Limit>
constexpr auto parameter_types() noexcept {
    if constexpr (has_signature<Callable>) {
        return typename signature<Callable>::parameters{};
    } else if constexpr (!std::is_void_v<Limit>) {
        return type_list<typename view_of<Limit>::type&>{};
    } else {
        static_assert(has_signature<Callable>,
                      "tessera: a system is a function or has one operator(), with no auto "
                      "parameters unless it declares an access_set");
        return type_list<>{};
    }
}

/// Empty unless `Callable` has the member that `Hook` finds.
template <class Hook, class Callable>
struct hook_parameters {
    using type = type_list<>;
};
template <class Hook, class Callable>
    requires has_signature<typename Hook::template member<Callable>>
struct hook_parameters<Hook, Callable> {
    using type = typename signature<typename Hook::template member<Callable>>::parameters;
    static constexpr bool exists = true;
};

#define TESSERA_DETAIL_HOOK(name)                                                                  \
    struct name##_hook {                                                                           \
        template <class Callable>                                                                  \
        using member = decltype(&Callable::name);                                                  \
        template <class Callable>                                                                  \
        static constexpr bool is_meant = requires(Callable& object) {                              \
            object.name();                                                                         \
        } || requires(Callable& object, world& whole) { object.name(whole); };                     \
        static void call(auto& object, auto&&... values) {                                         \
            static_cast<void>(object.name(static_cast<decltype(values)>(values)...));              \
        }                                                                                          \
    }
TESSERA_DETAIL_HOOK(start);
TESSERA_DETAIL_HOOK(stop);
TESSERA_DETAIL_HOOK(before);
TESSERA_DETAIL_HOOK(after);
#undef TESSERA_DETAIL_HOOK

/// What a callable matches for each entity, and all else that it reaches.
template <class Callable, class Given = void>
struct system_traits {
    using limit = typename limit_of<Callable, Given>::type;
    using parameters = decltype(parameter_types<Callable, limit>());
    using terms = typename job_signature<parameters>::terms;
    using used = unpacked<type_list, typename job_signature<parameters>::shared,
                          typename hook_parameters<before_hook, Callable>::type,
                          typename hook_parameters<after_hook, Callable>::type>;
    using items =
        unpacked<type_list, used,
                 std::conditional_t<std::is_void_v<limit>, type_list<>, type_list<limit>>>;
};
template <class Stored, class... Arguments, class Given>
struct system_traits<bound_callable<Stored, Arguments...>, Given>
    : system_traits<std::remove_cvref_t<Stored>, Given> {};
template <std::derived_from<composite> Callable, class Given>
struct system_traits<Callable, Given> {
    using terms = typename composite_access::lists<Callable>::terms;
    using used = typename composite_access::lists<Callable>::items;
    using items = used;
};

template <class Terms, class Items>
using access_from = unpacked<access_set, type_list<unpacked<matching, Terms>>, Items>;

template <class Limit, class Traits>
TESSERA_DETAIL_INLINE void hold_to([[maybe_unused]] system_parts& parts) {
    if constexpr (!std::is_void_v<Limit>) {
        using used = access_from<typename Traits::terms, typename Traits::used>;
        static_assert(covers(entries_of<Limit>(), entries_of<used>()),
                      "tessera: a parameter reaches more than the system's declared access_set");
        parts.declared.add(Limit{});
    }
}

template <class Parameters, std::size_t Given>
constexpr bool has_its_arguments() noexcept {
    static_assert(Parameters::argument_count == Given,
                  "tessera: pass one argument, after the system, for each parameter that is bound "
                  "to an object, such as a computed, and no others");
    return Parameters::argument_count == Given;
}

template <class List, class Call, class... Arguments>
routine& make_routine(world& source, system_parts& parts, Call call, Arguments&... arguments) {
    using parameters = unpacked<parameter_list, List>;
    static_assert(has_its_arguments<parameters, sizeof...(Arguments)>());
    return parts.objects.keep<routine_of<Call, parameters>>(source, call, arguments...);
}

template <class Hook, class Object>
TESSERA_DETAIL_INLINE void
install_hook([[maybe_unused]] world& source, [[maybe_unused]] system_parts& parts,
             [[maybe_unused]] Object& object, [[maybe_unused]] buffer<routine*>& hooks) {
    using found = hook_parameters<Hook, std::remove_const_t<Object>>;
    if constexpr (requires { found::exists; }) {
        hooks.push_back(
            &make_routine<typename found::type>(source, parts, [&object](auto&&... values) {
                Hook::call(object, static_cast<decltype(values)>(values)...);
                return true;
            }));
    } else {
        static_assert(!Hook::template is_meant<std::remove_const_t<Object>>,
                      "tessera: a start, stop, before or after hook is one member function, with "
                      "no auto parameters and no overloads");
    }
}

template <class Bound>
routine& make_condition(world& source, system_parts& parts, Bound given) {
    Bound& bound = parts.objects.keep<Bound>(std::move(given));
    return bound.with_arguments([&](auto&... arguments) -> routine& {
        using shape = signature<typename Bound::callable>;
        static_assert(std::is_constructible_v<bool, typename shape::result>,
                      "tessera: a run condition returns bool");
        const auto call = [&bound](auto&&... values) {
            return static_cast<bool>(bound.function(static_cast<decltype(values)>(values)...));
        };
        return make_routine<typename shape::parameters>(source, parts, call, arguments...);
    });
}

/// Where in a run a callable goes.
enum class placement : std::uint8_t { by_signature, job, opener, closer };

template <class Given = void, placement Place = placement::by_signature, class Bound>
void install_system(world& source, system_parts& parts, Bound given) {
    using callable = typename Bound::callable;
    if constexpr (requires { typename callable::stored; } ||
                  std::derived_from<callable, composite>) {
        static_assert(Bound::argument_count == 0,
                      "tessera: bind arguments to one job with tessera::with_arguments");
        if constexpr (std::derived_from<callable, composite>) {
            hold_to<Given, system_traits<callable>>(parts);
            composite_access::install(given.function, source, parts);
        } else {
            install_system<Given, Place>(source, parts, std::move(given.function));
        }
    } else {
        using shape = system_traits<callable, Given>;
        using parameters = typename shape::parameters;
        hold_to<typename shape::limit, shape>(parts);
        Bound& bound = parts.objects.keep<Bound>(std::move(given));
        declare_extra(bound.function, parts.declared);
        install_hook<start_hook>(source, parts, bound.function, parts.starters);
        install_hook<stop_hook>(source, parts, bound.function, parts.stoppers);
        install_hook<before_hook>(source, parts, bound.function, parts.openers);

        if constexpr (Place == placement::job || (Place == placement::by_signature &&
                                                  job_signature<parameters>::is_per_entity)) {
            using shared = unpacked<parameter_list, typename job_signature<parameters>::shared>;
            if constexpr (has_its_arguments<shared, Bound::argument_count>()) {
                parts.jobs.push_back(&parts.objects.keep<job_of<Bound, parameters>>(source, bound));
            }
        } else {
            const auto call = [&bound](auto&&... values) {
                static_cast<void>(bound.function(static_cast<decltype(values)>(values)...));
                return true;
            };
            (Place == placement::closer ? parts.closers : parts.openers)
                .push_back(bound.with_arguments([&](auto&... arguments) {
                    return &make_routine<parameters>(source, parts, call, arguments...);
                }));
        }
        install_hook<after_hook>(source, parts, bound.function, parts.closers);
    }
}

} // namespace tessera::detail
