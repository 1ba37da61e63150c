// Reaches the members of an aggregate, through a structured binding.
//
// A binding that does not suit its type is an error that no trait can see coming, so
// `has_reachable_members` rules out every cause first.
#pragma once

#include <tessera/base/detail/aggregate.hpp>
#include <tessera/base/detail/type_name.hpp>

namespace tessera::detail {

inline constexpr std::size_t most_reached_members = 128;

/// Whether a class or a union has no name, as g++ or clang spells that.
template <class T>
constexpr bool is_nameless() noexcept {
    if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
        constexpr std::string_view name = type_name<T>();
        return name.ends_with(')') || name.ends_with("<unnamed struct>") ||
               name.ends_with("<unnamed union>") || name.ends_with("<unnamed class>");
    } else {
        return false;
    }
}

template <class Owner>
struct prevents_binding {
    template <class Member>
    static constexpr bool holds = std::is_base_of_v<Member, Owner> || is_nameless<Member>();
};

/// Whether `with_members` takes the type.
template <class T>
constexpr bool has_reachable_members() noexcept {
    if constexpr (!std::is_class_v<T> || !std::is_aggregate_v<T> ||
                  requires { std::tuple_size<T>::value; }) { // NOLINT(bugprone-branch-clone)
        return false;
    } else if constexpr (std::is_empty_v<T>) {
        return true;
    } else if constexpr (constexpr initialisers list = member_list_of<T>;
                         list.is_braced || list.count == 0 || list.count > most_reached_members) {
        return false;
    } else {
        const bool has_uncounted_member = takes<T, list.with_members(1).braced()>;
        return !has_uncounted_member && !any_member<T, prevents_binding<T>>();
    }
}

/// A type with a constant or a reference among its members cannot be assigned.
template <class T>
concept has_writable_members = std::is_move_assignable_v<T> && has_reachable_members<T>();

/// Has `apply(value, visit)`, which calls `visit` with all `Count` members of the value.
template <std::size_t Count>
struct binding_of {
    static constexpr auto apply(const auto& /*empty*/, auto visit) { return visit(); }
};

// A binding takes no pack, so each count is spelled out, as some rows of eight names and a part of
// one more row.
// clang-format off
#define TESSERA_DETAIL_PART_1(row) a##row
#define TESSERA_DETAIL_PART_2(row) a##row, b##row
#define TESSERA_DETAIL_PART_3(row) a##row, b##row, c##row
#define TESSERA_DETAIL_PART_4(row) a##row, b##row, c##row, d##row
#define TESSERA_DETAIL_PART_5(row) TESSERA_DETAIL_PART_4(row), e##row
#define TESSERA_DETAIL_PART_6(row) TESSERA_DETAIL_PART_4(row), e##row, f##row
#define TESSERA_DETAIL_PART_7(row) TESSERA_DETAIL_PART_4(row), e##row, f##row, g##row
#define TESSERA_DETAIL_PART_8(row) TESSERA_DETAIL_PART_4(row), e##row, f##row, g##row, h##row
#define TESSERA_DETAIL_BINDING(count, ...)                                                         \
    template <>                                                                                    \
    struct binding_of<count> {                                                                     \
        static constexpr auto apply(const auto& value, auto visit) {                               \
            const auto& [__VA_ARGS__] = value;                                                     \
            return visit(__VA_ARGS__);                                                             \
        }                                                                                          \
    };
#define TESSERA_DETAIL_ROW(row, ...)                                                               \
    TESSERA_DETAIL_BINDING(8 * (row) + 1, __VA_ARGS__ TESSERA_DETAIL_PART_1(row))                  \
    TESSERA_DETAIL_BINDING(8 * (row) + 2, __VA_ARGS__ TESSERA_DETAIL_PART_2(row))                  \
    TESSERA_DETAIL_BINDING(8 * (row) + 3, __VA_ARGS__ TESSERA_DETAIL_PART_3(row))                  \
    TESSERA_DETAIL_BINDING(8 * (row) + 4, __VA_ARGS__ TESSERA_DETAIL_PART_4(row))                  \
    TESSERA_DETAIL_BINDING(8 * (row) + 5, __VA_ARGS__ TESSERA_DETAIL_PART_5(row))                  \
    TESSERA_DETAIL_BINDING(8 * (row) + 6, __VA_ARGS__ TESSERA_DETAIL_PART_6(row))                  \
    TESSERA_DETAIL_BINDING(8 * (row) + 7, __VA_ARGS__ TESSERA_DETAIL_PART_7(row))                  \
    TESSERA_DETAIL_BINDING(8 * (row) + 8, __VA_ARGS__ TESSERA_DETAIL_PART_8(row))
#define TESSERA_DETAIL_TWO_ROWS(a, b, ...)                                                         \
    TESSERA_DETAIL_ROW(a, __VA_ARGS__)                                                             \
    TESSERA_DETAIL_ROW(b, __VA_ARGS__ TESSERA_DETAIL_PART_8(a),)
#define TESSERA_DETAIL_PAIR(a, b) TESSERA_DETAIL_PART_8(a), TESSERA_DETAIL_PART_8(b),
#define TESSERA_DETAIL_FOUR_ROWS(a, b, c, d, ...)                                                  \
    TESSERA_DETAIL_TWO_ROWS(a, b, __VA_ARGS__)                                                     \
    TESSERA_DETAIL_TWO_ROWS(c, d, __VA_ARGS__ TESSERA_DETAIL_PAIR(a, b))
#define TESSERA_DETAIL_FIRST_32 TESSERA_DETAIL_PAIR(0, 1) TESSERA_DETAIL_PAIR(2, 3)
#define TESSERA_DETAIL_FIRST_64 TESSERA_DETAIL_FIRST_32 TESSERA_DETAIL_PAIR(4, 5) TESSERA_DETAIL_PAIR(6, 7)
#define TESSERA_DETAIL_FIRST_96 TESSERA_DETAIL_FIRST_64 TESSERA_DETAIL_PAIR(8, 9) TESSERA_DETAIL_PAIR(10, 11)
TESSERA_DETAIL_FOUR_ROWS(0, 1, 2, 3,)
TESSERA_DETAIL_FOUR_ROWS(4, 5, 6, 7, TESSERA_DETAIL_FIRST_32)
TESSERA_DETAIL_FOUR_ROWS(8, 9, 10, 11, TESSERA_DETAIL_FIRST_64)
TESSERA_DETAIL_FOUR_ROWS(12, 13, 14, 15, TESSERA_DETAIL_FIRST_96)
// clang-format on

/// Calls `visit` with every member at once. They are constant, so that a bit-field can be passed,
/// which arrives as a copy.
template <class T, class Visit>
constexpr auto with_members(const T& value, Visit visit) {
    return binding_of<member_list_of<T>.count>::apply(value, visit);
}

} // namespace tessera::detail
