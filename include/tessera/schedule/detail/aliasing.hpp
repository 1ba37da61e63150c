// Refusing, at compile time, a system that reaches the same data in two ways.
//
// A static_assert cannot build its text. So the data's name becomes a template argument, which the
// compiler prints with the message.
#pragma once

#include <tessera/query/access_set.hpp>

namespace tessera::detail {

template <std::size_t Length>
struct data_named {
    char name[Length + 1];
};

/// The name of what two sets conflict over.
template <class Left, class Right>
inline constexpr auto shared_by = [] {
    constexpr access_conflict conflict = find_conflict(entries_of<Left>(), entries_of<Right>());
    constexpr std::string_view name =
        conflict.left.kind == access_kind::world ? "the whole world" : conflict.left.type->name;
    data_named<name.size()> made{};
    for (std::size_t i = 0; i < name.size(); ++i) { made.name[i] = name[i]; }
    made.name[name.size()] = '\0'; // clang prints numbers unless the end has been assigned too
    return made;
}();

template <auto Data>
inline constexpr bool is_aliased = true;

template <auto Data>
void parameters_share() {
    static_assert(!is_aliased<Data>,
                  "tessera: two parameters of one system reach the same data, and one writes it; "
                  "use one for both, or keep them apart with tessera::with and tessera::without");
}

template <auto Data>
void rows_and_parameter_share() {
    static_assert(!is_aliased<Data>,
                  "tessera: a parameter reaches a component that this system also takes for each "
                  "entity, and one of them writes it; copy it to another component or a resource "
                  "first, or keep the two apart with tessera::with and tessera::without");
}

/// Takes the access of each parameter. A system that has the whole world runs alone, and may reach
/// it by any number of ways.
template <class First = access_set<>, class... Rest>
constexpr bool require_no_alias() noexcept {
    if constexpr (sizeof...(Rest) != 0) {
        if constexpr (!claims_world(entries_of<access_set<First, Rest...>>())) {
            if constexpr (conflicts(First{}, access_set<Rest...>{})) {
                static_cast<void>(&parameters_share<shared_by<First, access_set<Rest...>>>);
            }
            require_no_alias<Rest...>();
        }
    }
    return true;
}

/// Takes the access of a per-entity system's terms, and that of its other parameters.
template <class Rows, class Parameters>
constexpr bool require_no_alias_of_rows() noexcept {
    if constexpr (conflicts(Rows{}, Parameters{})) {
        static_cast<void>(&rows_and_parameter_share<shared_by<Rows, Parameters>>);
    }
    return true;
}

} // namespace tessera::detail
