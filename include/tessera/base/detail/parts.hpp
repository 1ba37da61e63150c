// Asks a question of the types that a value is made of: its elements, alternatives or members.
//
// Containers are known by what they offer, so that their headers need not be included.
#pragma once

#include <tessera/base/detail/aggregate.hpp>

namespace tessera::detail {

/// How far a search goes into parts of parts. It ends the search in a type that contains itself.
inline constexpr int part_search_depth = 16;

template <class T>
concept has_value_type = requires { sizeof(typename T::value_type); };

template <class T>
concept is_std_array = has_value_type<T> && requires(T& array) {
    std::tuple_size<T>::value;
    array.data();
};

template <class T>
concept is_like_optional = has_value_type<T> && requires(T& maybe) { maybe.has_value(); };

template <class T>
concept is_variant = requires(T& either) { either.valueless_by_exception(); };

/// A container or a container adaptor. A view has neither of these.
template <class T>
concept is_container =
    has_value_type<T> &&
    (requires { typename T::allocator_type; } || requires { typename T::container_type; });

/// Takes a class that derives from the template too.
template <class Question, template <class...> class Wrapper, class... Ts>
    requires(requires { sizeof(Ts); } && ...)
auto ask_arguments(const Wrapper<Ts...>*)
    -> std::bool_constant<(Question::template holds<std::remove_cv_t<Ts>> || ...)>;
template <class Question>
std::false_type ask_arguments(const void*);

/// Whether a question holds for what a container, an optional, a tuple or a variant holds.
template <class T, class Question>
constexpr bool any_element() {
    if constexpr (is_container<T> || is_like_optional<T> || is_std_array<T>) {
        return Question::template holds<std::remove_cv_t<typename T::value_type>>;
    } else if constexpr (is_variant<T> || requires { std::tuple_size<T>::value; }) {
        return decltype(ask_arguments<Question>(static_cast<T*>(nullptr)))::value;
    } else {
        return false;
    }
}

/// Whether a question holds for an element or, in an aggregate, for a member.
template <class T, class Question>
constexpr bool any_part() {
    if constexpr (std::is_array_v<T>) {
        return Question::template holds<std::remove_cv_t<std::remove_all_extents_t<T>>>;
    } else if constexpr (any_element<T, Question>()) {
        return true;
    } else if constexpr (std::is_aggregate_v<T> && !is_std_array<T>) {
        return any_member<T, Question>();
    } else {
        return false;
    }
}

} // namespace tessera::detail
