// The parameters and the result of a function, a lambda or a class with one `operator()`.
#pragma once

#include <tessera/query/detail/term_table.hpp>

namespace tessera::detail {

template <template <class...> class Target, class List>
struct unpacking;
template <template <class...> class Target, class... Ts>
struct unpacking<Target, type_list<Ts...>> {
    using type = Target<Ts...>;
};

/// `Target` of all the types in the lists.
template <template <class...> class Target, class... Lists>
using unpacked = typename unpacking<Target, decltype((type_list<>{} + ... + Lists{}))>::type;

/// Empty for a generic or overloaded callable.
template <class Function>
struct signature {};

template <class Result, class... Parameters, bool Nothrow>
struct signature<Result(Parameters...) noexcept(Nothrow)> {
    using result = Result;
    using parameters = type_list<Parameters...>;
    static constexpr bool is_const = true; ///< a call cannot change the callable
};
template <class Function>
    requires std::is_function_v<Function>
struct signature<Function*> : signature<Function> {};

template <class Result, class Class, class... Parameters, bool Nothrow>
struct signature<Result (Class::*)(Parameters...) const noexcept(Nothrow)>
    : signature<Result(Parameters...)> {};
template <class Result, class Class, class... Parameters, bool Nothrow>
struct signature<Result (Class::*)(Parameters...) noexcept(Nothrow)>
    : signature<Result(Parameters...)> {
    static constexpr bool is_const = false;
};

template <class Class>
    requires requires { &Class::operator(); }
struct signature<Class> : signature<decltype(&Class::operator())> {};

template <class Function>
concept has_signature = requires { typename signature<Function>::parameters; };

} // namespace tessera::detail
