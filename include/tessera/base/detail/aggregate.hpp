// Counts the members of an aggregate, and asks questions about their types.
//
// It looks for the longest list of initialisers that the type takes. A base class counts as a
// member. Nothing here fails to compile, whatever the type: at worst some members go unseen.
#pragma once

#include <tessera/base/detail/initialisers.hpp>

namespace tessera::detail {

inline constexpr std::size_t most_probed_members = 256;

/// An array whose elements have no default constructor is counted if it has at most this many.
inline constexpr std::size_t most_probed_elements = 8;

/// Stands for "none was found".
inline constexpr initialisers no_list{.count = most_probed_members + 1};

[[nodiscard]] constexpr bool is_found(const initialisers& list) {
    return list.count != no_list.count;
}

/// Adds `Members` initialisers, of which up to `Arrays` are for arrays, so that `T` takes the list.
template <class T, initialisers List, std::size_t Members, std::size_t Arrays>
constexpr initialisers complete_list() {
    if constexpr (Members == 0 || Arrays == 0) {
        return takes<T, List.with_members(Members)> ? List.with_members(Members) : no_list;
    } else if constexpr (constexpr initialisers found =
                             complete_list<T, List.with_members(1), Members - 1, Arrays>();
                         is_found(found)) {
        return found;
    } else {
        return complete_list<T, List.with_array(), Members - 1, Arrays - 1>();
    }
}

/// A list has to reach the last member that has no default. One that is too short fails just as a
/// wrong one does, so this is a search, which tries fewer arrays as the lists get longer.
template <class T, bool IsBraced, std::size_t Members = 1>
constexpr initialisers shortest_list() {
    constexpr std::size_t arrays = IsBraced || Members > 24 ? 0
                                   : Members > 12           ? 1
                                   : Members > 8            ? 2
                                                            : 3;
    constexpr initialisers found =
        complete_list<T, initialisers{.is_braced = IsBraced}, Members, arrays>();
    if constexpr (is_found(found) || (IsBraced && Members == most_probed_members / 2)) {
        return found;
    } else if constexpr (!IsBraced && Members == most_probed_members / 4) {
        return shortest_list<T, true>();
    } else {
        return shortest_list<T, IsBraced, Members + 1>();
    }
}

/// The list with one more array, if `T` takes that.
template <class T, initialisers List, std::size_t Elements = 0>
constexpr initialisers list_with_array() {
    constexpr initialisers longer = List.with_array(Elements);
    // A lone `T({})` would be a call of the move constructor.
    if constexpr (takes < T, List.count == 0 ? longer.braced() : longer >) {
        return longer;
    } else if constexpr (Elements == most_probed_elements) {
        return no_list;
    } else {
        return list_with_array<T, List, Elements + 1>();
    }
}

/// Lengthens a list that `T` takes until it has every member.
template <class T, initialisers List>
constexpr initialisers longest_list() {
    if constexpr (List.count >=
                  most_probed_members) { // NOLINT(bugprone-branch-clone): in this order
        return List;
    } else if constexpr (takes<T, List.with_members(1)>) {
        return longest_list<T, List.with_members(1)>();
    } else if constexpr (List.is_braced) {
        return List;
    } else if constexpr (List.arrays == initialisers::most_arrays) {
        return takes<T, List.with_members(1).braced()> ? longest_list<T, List.braced()>() : List;
    } else if constexpr (constexpr initialisers longer = list_with_array<T, List>();
                         is_found(longer)) {
        return longest_list<T, longer>();
    } else {
        return List;
    }
}

template <class T>
constexpr initialisers find_members() {
    if constexpr (std::is_empty_v<T>) {
        return {};
    } else if constexpr (takes<T, initialisers{}.braced()>) {
        return longest_list<T, initialisers{}>();
    } else {
        return longest_list<T, shortest_list<T, initialisers{}.is_braced>()>();
    }
}

/// An initialiser for each member of an aggregate. A union has one, for its first member.
template <class T>
inline constexpr initialisers member_list_of = find_members<T>();

/// The same with a placeholder for an element of each array. Inside parentheses, g++ does not let
/// it through to an array of arrays.
template <class T>
constexpr initialisers members_and_elements_of() {
    constexpr initialisers list = member_list_of<T>.with_an_element_in_each_array();
    if constexpr (takes<T, list>) {
        return list;
    } else {
        return takes<T, list.braced()> ? list.braced() : member_list_of<T>;
    }
}

/// Whether a question holds for some member of an aggregate. It is asked without `const`, of an
/// array's elements and not of the array, and never of a reference.
template <class T, class Question>
constexpr bool any_member() {
    if constexpr (member_list_of<T>.count == 0 || !is_found(member_list_of<T>)) {
        return false;
    } else {
        // After an element of an array of arrays, g++ overlooks a refusal.
        return !takes<T, member_list_of<T>, Question> ||
               !takes<T, members_and_elements_of<T>(), Question>;
    }
}

} // namespace tessera::detail
