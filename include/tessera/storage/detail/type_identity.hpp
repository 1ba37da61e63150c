// Whether two binaries mean the same type, and an order of types that every compiler agrees on.
#pragma once

#include <tessera/storage/detail/type_digest.hpp>

#include <typeinfo>

namespace tessera::detail {

#if defined(__clang__)
constexpr bool compiled_by_clang = true;
#else
constexpr bool compiled_by_clang = false;
#endif

/// The default is the identity of no C++ type.
struct type_identity {
    type_digest digest{};
    bool is_private = true; ///< to one file or function, so that no other binary has it
    bool by_clang = false;
    const std::type_info* info = nullptr; ///< of `type_tag<T>`; null without RTTI
    const char* kept_encoding = nullptr;  ///< stands for `info` once its binary has gone

    /// The linker's name for the type, which has one spelling. Null without RTTI.
    [[nodiscard]] const char* encoding() const noexcept {
        return info != nullptr ? info->name() : kept_encoding;
    }
};

template <class T>
constexpr type_identity identity_of() noexcept {
    type_identity identity{
        .digest = digest_with_traits<T>(), .is_private = false, .by_clang = compiled_by_clang};
    if constexpr (!has_name_trait<T>) {
        // The name shows every argument, and one that has a `name` trait is not private.
        identity.is_private = identity.digest.is_local || has_local_member<T, true>() ||
                              (!identity.digest.is_named && is_private_name(type_name<T>()));
    }
#if defined(__cpp_rtti)
    identity.info = &typeid(type_tag<T>);
#endif
    return identity;
}

enum class sameness : std::uint8_t { different, same, unknown };

/// Compares two types of one family, which different binaries have described.
[[nodiscard]] sameness compare_types(const type_identity& a, std::string_view a_name,
                                     const type_identity& b, std::string_view b_name) noexcept;

/// Whether another binary can have the type too.
[[nodiscard]] bool can_be_shared(const type_identity& type) noexcept;

/// A name without its template arguments, and without the function or unnamed namespace that it is
/// in, since compilers write those differently.
[[nodiscard]] std::string_view portable_stem(std::string_view name) noexcept;

/// Orders types by name as far as compilers agree on that, and then by hash.
[[nodiscard]] bool comes_before(const type_identity& a, std::string_view a_name,
                                const type_identity& b, std::string_view b_name) noexcept;

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/type_identity.ipp>
#endif
