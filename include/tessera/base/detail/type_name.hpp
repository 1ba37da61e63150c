// A type's name at compile time, without RTTI.
#pragma once

#include <tessera/base/detail/config.hpp>

#include <string_view>

namespace tessera::detail {

template <class T>
constexpr auto signature_of() noexcept {
    return TESSERA_DETAIL_SIGNATURE;
}

inline constexpr std::size_t signature_prefix = signature_of<double>().rfind("double");
inline constexpr std::size_t signature_padding =
    signature_of<double>().size() - std::string_view{"double"}.size();

/// MSVC writes the keyword that a type was declared with.
[[nodiscard]] constexpr std::string_view without_keyword(std::string_view name) noexcept {
    for (const std::string_view keyword : {"struct ", "class ", "union ", "enum "}) {
        if (name.starts_with(keyword)) { return name.substr(keyword.size()); }
    }
    return name;
}

/// The compiler's spelling of `T`. It is for people: two files of one program may differ in whether
/// they write a template's default arguments.
template <class T>
[[nodiscard]] constexpr std::string_view type_name() noexcept {
    constexpr std::string_view signature = signature_of<T>();
    constexpr std::string_view name{signature.data() + signature_prefix,
                                    signature.size() - signature_padding};
#if defined(__GNUC__) || defined(__clang__)
    return name;
#else
    return without_keyword(name);
#endif
}

[[nodiscard]] constexpr bool is_word_letter(char letter) noexcept {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || letter == '$' ||
           static_cast<unsigned char>(letter) >= 0x80;
}

/// Whether `text` ends with a function or an unnamed namespace, as any compiler writes those.
[[nodiscard]] constexpr bool ends_with_private_scope(std::string_view text) noexcept {
    const char last = text.empty() ? ' ' : text.back();
    return last == ')' || last == '}' || last == '\'' || last == '&' ||
           (last == 't' && text.ends_with(" const")) ||
           (last == 'e' && text.ends_with(" volatile"));
}

/// Whether a name shows that its type is private to one translation unit or function.
[[nodiscard]] constexpr bool is_private_name(std::string_view name) noexcept {
    const char* const text = name.data();
    const std::size_t size = name.size();
    for (std::size_t at = 0; at + 1 < size; ++at) {
        if (text[at] == ':' && text[at + 1] == ':') {
            if (ends_with_private_scope({text, at})) { return true; }
        } else if (text[at] == '<') { // one that follows no template opens a lambda's name
            if (at == 0 || (!is_word_letter(text[at - 1]) && text[at - 1] != '\'')) { return true; }
        } else if (text[at] == '(') {
            const std::string_view rest = name.substr(at);
            if (rest.starts_with("(lambda at ") || rest.starts_with("(unnamed ") ||
                rest.starts_with("(anonymous ")) {
                return true;
            }
        }
    }
    return false;
}

/// Its address tells one executable or shared library from another.
TESSERA_DETAIL_PER_MODULE inline char module_anchor = 0;

} // namespace tessera::detail
