// Learns the names of members and enumerators from how the compiler spells a template's arguments.
#pragma once

#include <tessera/fields/field_type.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/base/detail/members.hpp>
#endif

#include <vector>

namespace tessera::detail {

template <auto... Values>
constexpr auto spelling_of() noexcept {
    return TESSERA_DETAIL_SIGNATURE;
}

[[nodiscard]] constexpr std::string_view last_word(std::string_view text) noexcept {
    while (!text.empty() && !is_word_letter(text.back())) { text.remove_suffix(1); }
    std::size_t first = text.size();
    while (first != 0 && is_word_letter(text[first - 1])) { --first; }
    return text.substr(first);
}

/// Room for a `T` that is never built, so that its members have addresses at compile time.
template <class T>
union unbuilt {
    constexpr unbuilt() noexcept : nothing{} {}
    ~unbuilt() {}

    char nothing;
    T value;
};

template <class T>
TESSERA_DETAIL_PER_MODULE inline unbuilt<T> specimen;

template <std::size_t Index, class Member>
struct member_address {
    const Member* address;
};

template <class Indices, class... Members>
struct member_addresses;

template <std::size_t... Indices, class... Members>
struct member_addresses<std::index_sequence<Indices...>, Members...>
    : member_address<Indices, Members>... {};

struct take_addresses {
    template <class... Members>
    constexpr auto operator()(const Members&... members) const noexcept {
        return member_addresses<std::index_sequence_for<Members...>, Members...>{
            {__builtin_addressof(members)}...};
    }
};

template <class T>
constexpr auto addresses_in_specimen() noexcept {
    return with_members(specimen<T>.value, take_addresses{});
}

template <std::size_t Index, class Member>
constexpr member_address<Index, Member> nth_address(const member_address<Index, Member>& found) {
    return found;
}

template <auto Value>
struct template_argument {};

/// A bit-field has no address, so one among the members makes the addresses no constant.
template <class T>
concept has_named_members =
    has_writable_members<T> && requires { typename template_argument<addresses_in_specimen<T>()>; };

template <auto Address>
inline constexpr std::string_view member_name = last_word(spelling_of<Address>());

/// The numbers that are tried for names: from -128 to 255, and then the powers of two.
inline constexpr std::size_t small_enumerators = 384;
inline constexpr std::size_t probed_enumerators = small_enumerators + 56;

template <class Enum>
[[nodiscard]] constexpr auto probed_number(std::size_t index) noexcept {
    const std::uint64_t bits = index < small_enumerators
                                   ? std::uint64_t{index} - 128
                                   : std::uint64_t{256} << (index - small_enumerators);
    return static_cast<std::underlying_type_t<Enum>>(bits);
}

// Until version 20, clang takes a number outside an enum's range, and warns of it.
#if defined(__clang__) && __clang_major__ >= 16 && __clang_major__ < 20
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"
#endif

/// An enum with no fixed type has only the numbers that fit in its enumerators' bits. Zero stands
/// in for the others.
template <class Enum, std::size_t Index>
inline constexpr Enum probed_value{};
template <class Enum, std::size_t Index>
    requires requires { typename template_argument<static_cast<Enum>(probed_number<Enum>(Index))>; }
inline constexpr Enum probed_value<Enum, Index> = static_cast<Enum>(probed_number<Enum>(Index));

/// The last word of each argument in the spelling of a list: a name, or else a number. The commas
/// of a template or a function that encloses the enum lie inside brackets.
[[nodiscard]] inline std::vector<std::string_view> last_words(std::string_view spelling) {
    std::vector<std::string_view> words;
    std::size_t first = spelling.find("= ") + 3;
    int depth = 0;
    for (std::size_t at = first; at < spelling.size(); ++at) {
        const char letter = spelling[at];
        depth += letter == '(' || letter == '<' || letter == '{' ? 1 : 0;
        depth -= letter == ')' || letter == '>' || letter == '}' ? 1 : 0;
        if (depth < 0 || (depth == 0 && letter == ',')) {
            words.push_back(last_word(spelling.substr(first, at - first)));
            first = at + 1;
        }
        if (depth < 0) { break; }
    }
    return words;
}

/// Adds an enumerator, unless the word is a mere number or the list has it.
inline void add_enumerator(std::vector<enumerator>& all, std::string_view word,
                           std::uint64_t bits) {
    if (word.empty() || (word[0] >= '0' && word[0] <= '9')) { return; }
    for (const enumerator& each : all) {
        if (each.bits == bits) { return; }
    }
    all.push_back({{word}, bits});
}

/// Calls `visit` with each probed value and the compiler's word for it.
template <class Enum, std::size_t... Indices>
void probe_enum(std::index_sequence<Indices...> /*each*/,
                function_ref<void(std::underlying_type_t<Enum>, std::string_view)> visit) {
    constexpr std::string_view spelling = spelling_of<probed_value<Enum, Indices>...>();
    static constexpr std::underlying_type_t<Enum> values[] = {
        static_cast<std::underlying_type_t<Enum>>(probed_value<Enum, Indices>)...};
    const std::vector<std::string_view> words = last_words(spelling);
    for (std::size_t i = 0; words.size() == probed_enumerators && i < words.size(); ++i) {
        visit(values[i], words[i]);
    }
}

#if defined(__clang__) && __clang_major__ >= 16 && __clang_major__ < 20
#pragma clang diagnostic pop
#endif

} // namespace tessera::detail
