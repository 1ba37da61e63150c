// A type's name at compile time, without RTTI.
#pragma once

#include <tessera/base/detail/config.hpp>

#include <string_view>

namespace tessera::detail {

template <class T>
constexpr auto signature_of() noexcept {
#if defined(__GNUC__) || defined(__clang__)
    return std::string_view{__PRETTY_FUNCTION__, sizeof __PRETTY_FUNCTION__ - 1};
#else
    return std::string_view{__FUNCSIG__, sizeof __FUNCSIG__ - 1};
#endif
}

inline constexpr std::size_t signature_prefix = signature_of<double>().rfind("double");
inline constexpr std::size_t signature_padding =
    signature_of<double>().size() - std::string_view{"double"}.size();

/// The compiler's spelling of `T`.
template <class T>
[[nodiscard]] constexpr std::string_view type_name() noexcept {
    constexpr std::string_view signature = signature_of<T>();
    return {signature.data() + signature_prefix, signature.size() - signature_padding};
}

/// Whether a name shows that its type is private to one translation unit or function.
[[nodiscard]] inline bool is_private_name(std::string_view name) noexcept {
    constexpr std::string_view signs[] = {"{anonymous}", "(anonymous", "`anonymous", "<unnamed",
                                          "(unnamed",    "<lambda",    "(lambda",    ")::"};
    for (const std::string_view sign : signs) {
        if (name.find(sign) != std::string_view::npos) { return true; }
    }
    return false;
}

/// Its address tells one executable or shared library from another.
TESSERA_DETAIL_PER_MODULE inline char module_anchor = 0;

} // namespace tessera::detail
