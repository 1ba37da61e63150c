// Whether an aggregate can be initialised from a given list of placeholders.
//
// The list is in parentheses, `T(a, b, {}, c)`, which give each member one initialiser. In braces
// an array would take one for each element, and the time to count them would follow its size.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace tessera::detail {

/// A question about types is a class with `template <class T> static constexpr bool holds`. This
/// one holds for none.
struct no_type {
    template <class T>
    static constexpr bool holds = false;
};

/// Initialises any member of `Owner`, unless the question `Refused` holds for the member's type.
template <class Owner, class Refused = no_type>
class placeholder {
public:
    placeholder(const placeholder&) = delete; // or a std::any would store it

    /// It is const, so that a constructor that takes anything wins and nothing is ambiguous.
    template <class Member>
        requires(!std::is_same_v<Member, Owner>)
    operator Member() const&&;
    template <class Member>
        requires(!std::is_same_v<std::remove_cv_t<Member>, Owner>)
    operator Member&() const&;

private:
    /// If this were deleted, the compiler could go on to try the member's own members.
    template <class Member>
        requires(!std::is_same_v<Member, Owner> && !std::is_same_v<Member, placeholder> &&
                 requires { sizeof(Member); } && Refused::template holds<Member>)
    operator Member() &&;
};

/// A list of initialisers: runs of placeholders, with an array's braces between each two.
struct initialisers {
    static constexpr std::size_t most_arrays = 12;

    /// An even entry is the length of a run. An odd one counts the placeholders inside braces.
    std::size_t lengths[2 * most_arrays + 1] = {};
    std::size_t arrays = 0;
    std::size_t count = 0; ///< of initialisers, with an array's as one
    /// Whether the list is in braces, where a placeholder of a run may stand for a mere element.
#if defined(__cpp_aggregate_paren_init)
    bool is_braced = false;
#else
    bool is_braced = true;
#endif

    [[nodiscard]] constexpr initialisers with_members(std::size_t more) const {
        initialisers list = *this;
        list.lengths[2 * arrays] += more;
        list.count += more;
        return list;
    }
    [[nodiscard]] constexpr initialisers with_array(std::size_t elements = 0) const {
        initialisers list = *this;
        list.lengths[2 * list.arrays++ + 1] = elements;
        ++list.count;
        return list;
    }
    [[nodiscard]] constexpr initialisers with_an_element_in_each_array() const {
        initialisers list = *this;
        for (std::size_t i = 1; i < 2 * arrays; i += 2) {
            if (lengths[i] == 0) { list.lengths[i] = 1; }
        }
        return list;
    }
    [[nodiscard]] constexpr initialisers braced() const {
        initialisers list = *this;
        list.is_braced = true;
        return list;
    }
};

/// It is not constexpr, so g++ does not instantiate a constructor that is given its result.
template <class Placeholder, std::size_t>
Placeholder make_placeholder();

/// Has `takes<T, Placeholder, IsBraced>(lengths...)`. A pack cannot expand to empty braces, so each
/// number of arrays is spelled out.
template <std::size_t Arrays>
struct list_with_arrays;

#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

// clang-format off
#define TESSERA_DETAIL_PACKS(n) , std::size_t... Inside##n, std::size_t... After##n
#define TESSERA_DETAIL_LENGTHS(n) , std::index_sequence<Inside##n...>, std::index_sequence<After##n...>
#define TESSERA_DETAIL_VALUES(n) , {make_placeholder<P, Inside##n>()...}, make_placeholder<P, After##n>()...
#define TESSERA_DETAIL_LIST(arrays, each_array)                                                    \
    template <>                                                                                    \
    struct list_with_arrays<arrays> {                                                              \
        template <class T, class P, bool IsBraced, std::size_t... First each_array(TESSERA_DETAIL_PACKS)> \
        static constexpr bool takes(std::index_sequence<First...> each_array(TESSERA_DETAIL_LENGTHS)) { \
            if constexpr (IsBraced) {                                                              \
                return requires { T{make_placeholder<P, First>()... each_array(TESSERA_DETAIL_VALUES)}; }; \
            } else {                                                                               \
                return requires { T(make_placeholder<P, First>()... each_array(TESSERA_DETAIL_VALUES)); }; \
            }                                                                                      \
        }                                                                                          \
    };
#define TESSERA_DETAIL_0(each)
#define TESSERA_DETAIL_1(each) each(1)
#define TESSERA_DETAIL_2(each) each(1) each(2)
#define TESSERA_DETAIL_3(each) each(1) each(2) each(3)
#define TESSERA_DETAIL_4(each) each(1) each(2) each(3) each(4)
#define TESSERA_DETAIL_5(each) TESSERA_DETAIL_4(each) each(5)
#define TESSERA_DETAIL_6(each) TESSERA_DETAIL_5(each) each(6)
#define TESSERA_DETAIL_7(each) TESSERA_DETAIL_6(each) each(7)
#define TESSERA_DETAIL_8(each) TESSERA_DETAIL_7(each) each(8)
#define TESSERA_DETAIL_9(each) TESSERA_DETAIL_8(each) each(9)
#define TESSERA_DETAIL_10(each) TESSERA_DETAIL_9(each) each(10)
#define TESSERA_DETAIL_11(each) TESSERA_DETAIL_10(each) each(11)
#define TESSERA_DETAIL_12(each) TESSERA_DETAIL_11(each) each(12)
#define TESSERA_DETAIL_LIST_WITH(arrays) TESSERA_DETAIL_LIST(arrays, TESSERA_DETAIL_##arrays)
TESSERA_DETAIL_LIST_WITH(0) TESSERA_DETAIL_LIST_WITH(1) TESSERA_DETAIL_LIST_WITH(2)
TESSERA_DETAIL_LIST_WITH(3) TESSERA_DETAIL_LIST_WITH(4) TESSERA_DETAIL_LIST_WITH(5)
TESSERA_DETAIL_LIST_WITH(6) TESSERA_DETAIL_LIST_WITH(7) TESSERA_DETAIL_LIST_WITH(8)
TESSERA_DETAIL_LIST_WITH(9) TESSERA_DETAIL_LIST_WITH(10) TESSERA_DETAIL_LIST_WITH(11)
TESSERA_DETAIL_LIST_WITH(12)
// clang-format on

#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

                template <class T, initialisers List, class Refused = no_type,
                          class Entries = std::make_index_sequence<2 * List.arrays + 1>>
                inline constexpr bool takes = false;

/// Whether `T` can be initialised from a list whose placeholders refuse some types.
template <class T, initialisers List, class Refused, std::size_t... Entries>
inline constexpr bool takes<T, List, Refused, std::index_sequence<Entries...>> =
    list_with_arrays<List.arrays>::template takes<T, placeholder<T, Refused>, List.is_braced>(
        std::make_index_sequence<List.lengths[Entries]>{}...);

} // namespace tessera::detail
