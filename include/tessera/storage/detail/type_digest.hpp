// Hashes of a type that are the same in every file, however the compiler spells it there.
//
// Spellings differ mostly in template arguments, so those are taken from the type and not from its
// name. Arguments that no pattern here can take apart are left out.
#pragma once

#include <tessera/base/detail/type_name.hpp>
#include <tessera/base/detail/utility.hpp>
#include <tessera/storage/component_traits.hpp>

namespace tessera::detail {

struct type_digest {
    std::uint64_t hash = 0;
    /// The same without scopes, since clang does not write an inline namespace and g++ does.
    std::uint64_t family = 0;
    bool is_exact = true;  ///< the hash leaves nothing out
    bool is_local = false; ///< it mentions a function's own type, which clang writes with no scope
    bool is_named = false; ///< it mentions a type by its `name` trait
    std::string_view first_argument{}; ///< of a template, if that is a class or an enum
    std::uint64_t first_value = 0;     ///< the same, if it is a number

    [[nodiscard]] constexpr type_digest operator+(const type_digest& part) const noexcept {
        return {hash_mix(hash, part.hash),
                hash_mix(family, part.family),
                is_exact && part.is_exact,
                is_local || part.is_local,
                is_named || part.is_named,
                first_argument,
                first_value};
    }
};

inline constexpr type_digest unknown_digest{.is_exact = false};

[[nodiscard]] constexpr type_digest digest_of_number(std::uint64_t number) noexcept {
    return {hash_mix(1, number), hash_mix(1, number)};
}

/// Hashes the words outside a name's brackets. The caller covers `covered` pairs of those.
[[nodiscard]] constexpr type_digest digest_of_name(std::string_view name, int covered) noexcept {
    type_digest digest;
    const char* const text = name.data();
    const std::size_t size = name.size();
    int depth = 0;
    for (std::size_t at = 0; at < size; ++at) {
        const char letter = text[at];
        if (letter == '\'' && at + 2 < size && text[at + 2] == '\'') {
            at += 2;
        } else if (letter == '<' || letter == '(' || letter == '{') {
            if (depth++ == 0 && covered-- <= 0) { digest.is_exact = false; }
        } else if (letter == '>' || letter == ')' || letter == '}') {
            --depth;
        } else if (depth == 0 && is_word_letter(letter)) {
            const std::size_t first = at;
            while (at + 1 < size && is_word_letter(text[at + 1])) { ++at; }
            const std::string_view word{text + first, at + 1 - first};
            const bool is_scope = at + 1 < size && text[at + 1] == ':';
            // The standard libraries' inline namespaces are known.
            if (is_scope && (word.starts_with("__") || word == "_V2")) { continue; }
            digest.family = hash_text(word);
            digest.hash = hash_mix(digest.hash, digest.family);
        }
    }
    return digest;
}

/// One compiler's "long unsigned int" is another's "unsigned long".
[[nodiscard]] constexpr type_digest digest_of_keywords(std::string_view name) noexcept {
    std::uint64_t sum = 0;
    while (!name.empty()) {
        const std::string_view word = name.substr(0, name.find(' '));
        if (word != "int") { sum += hash_text(word); }
        name.remove_prefix(smaller(word.size() + 1, name.size()));
    }
    return digest_of_number(sum);
}

template <auto Value>
constexpr auto signature_of_value() noexcept {
    return TESSERA_DETAIL_SIGNATURE;
}

/// Clang leaves a function out of the name of its class or enum, but not out of the name of their
/// members. Naming an assignment compiles it, so it is named only where that cannot fail.
template <class T, bool IsStored = false>
constexpr bool has_local_member() noexcept {
#if defined(__clang__)
    constexpr auto is_local = [](std::string_view signature) {
        // A struct that only a typedef names is written as unnamed here, and may be global.
        const std::string_view member = signature.substr(signature.find('['));
        return is_private_name(member) && member.find("(anonymous ") == std::string_view::npos &&
               member.find("(unnamed ") == std::string_view::npos;
    };
    if constexpr (std::is_enum_v<T>) {
        return is_local(signature_of_value<T{}>());
    } else if constexpr (type_name<T>().find('<') == std::string_view::npos) {
        if constexpr (requires {
                          sizeof(T);
                          requires __is_trivially_assignable(T&, T&&) ||
                                       (IsStored && __is_aggregate(T) &&
                                        __is_nothrow_assignable(T&, T&&));
                          static_cast<T& (T::*)(T&&)>(&T::operator=);
                      }) {
            return is_local(signature_of_value<static_cast<T& (T::*)(T&&)>(&T::operator=)>());
        }
    }
#endif
    return false;
}

template <class T>
struct type_tag {};

template <class T>
constexpr type_digest make_digest() noexcept;

template <class T>
inline constexpr type_digest digest_of = make_digest<T>();

template <class T>
concept has_name_trait =
    requires { typename std::bool_constant<std::string_view{component_traits<T>::name}.empty()>; };

/// As `digest_of`, but for a type that has a `name` trait that is all that counts.
template <class T>
constexpr type_digest digest_with_traits() noexcept {
    if constexpr (has_name_trait<T>) {
        constexpr std::string_view name{component_traits<T>::name};
        static_assert(!name.empty(), "tessera: component_traits<T>::name is empty");
        return {.hash = hash_text(name), .family = hash_text(name), .is_named = true};
    } else {
        return digest_of<T>;
    }
}

/// What a type is called in messages, and by `find_component`.
template <class T>
[[nodiscard]] constexpr std::string_view component_name() noexcept {
    if constexpr (has_name_trait<T>) {
        return component_traits<T>::name;
    } else {
        return type_name<T>();
    }
}

template <class Value>
constexpr std::uint64_t hash_of_bytes(const Value& value) noexcept {
    struct raw {
        char bytes[sizeof(Value)];
    };
    return hash_text({__builtin_bit_cast(raw, value).bytes, sizeof(Value)});
}

/// The patterns below take only these. g++ also matches a reference, whose value may be unknown.
template <auto... Values>
struct value_list_tag {};

template <auto Value>
constexpr type_digest digest_of_value() noexcept {
    using type = std::remove_cv_t<decltype(Value)>;
    if constexpr (std::is_integral_v<type> || std::is_enum_v<type>) {
        return digest_of<type> + digest_of_number(static_cast<std::uint64_t>(Value));
    } else if constexpr (requires {
                             requires std::has_unique_object_representations_v<type>;
                             typename std::integral_constant<std::uint64_t, hash_of_bytes(Value)>;
                         }) {
        return digest_of<type> + digest_of_number(hash_of_bytes(Value));
    } else {
        return unknown_digest;
    }
}

template <class T>
constexpr type_digest digest_of_template() noexcept {
    return digest_of_name(type_name<T>(), 1);
}

/// The library's own templates, such as `link`, go by their arguments' traits. Others cannot: one
/// file may see an argument's traits, and another only its declaration.
template <template <class...> class Template, class T, class... Ts>
constexpr type_digest take_apart(type_tag<Template<T, Ts...>> /*type*/) noexcept {
    type_digest digest = digest_of_template<Template<T, Ts...>>();
    if constexpr (type_name<Template<T, Ts...>>().starts_with("tessera::")) {
        digest.first_argument = component_name<T>();
        return ((digest + digest_with_traits<T>()) + ... + digest_with_traits<Ts>());
    } else {
        if (std::is_class_v<T> || std::is_enum_v<T>) { digest.first_argument = type_name<T>(); }
        return ((digest + digest_of<T>)+... + digest_of<Ts>);
    }
}
template <template <auto...> class Template, auto Value, auto... Values>
    requires requires { typename value_list_tag<Value, Values...>; }
constexpr type_digest take_apart(type_tag<Template<Value, Values...>> /*type*/) noexcept {
    type_digest digest = digest_of_template<Template<Value, Values...>>();
    if constexpr (std::is_integral_v<decltype(Value)>) {
        digest.first_value = static_cast<std::uint64_t>(Value);
    }
    return ((digest + digest_of_value<Value>()) + ... + digest_of_value<Values>());
}
template <template <class, auto...> class Template, class T, auto Value, auto... Values>
    requires requires { typename value_list_tag<Value, Values...>; }
constexpr type_digest take_apart(type_tag<Template<T, Value, Values...>> /*type*/) noexcept {
    return ((digest_of_template<Template<T, Value, Values...>>() + digest_of<T> +
             digest_of_value<Value>()) +
            ... + digest_of_value<Values>());
}
template <template <auto, class...> class Template, auto Value, class T, class... Ts>
    requires requires { typename value_list_tag<Value>; }
constexpr type_digest take_apart(type_tag<Template<Value, T, Ts...>> /*type*/) noexcept {
    return ((digest_of_template<Template<Value, T, Ts...>>() + digest_of_value<Value>() +
             digest_of<T>)+... +
            digest_of<Ts>);
}
template <class Result, class... Parameters>
constexpr type_digest take_apart(type_tag<Result(Parameters...)> /*type*/) noexcept {
    return ((digest_of_number('(') + digest_of<Result>)+... + digest_of<Parameters>);
}

template <class T>
constexpr type_digest make_digest() noexcept {
    if constexpr (std::is_array_v<T>) {
        return digest_of_number('[') + digest_of_number(std::extent_v<T>) +
               digest_of<std::remove_extent_t<T>>;
    } else if constexpr (!std::is_same_v<T, std::remove_cv_t<T>>) {
        return digest_of_number((std::is_const_v<T> ? 1U : 0U) +
                                (std::is_volatile_v<T> ? 2U : 0U)) +
               digest_of<std::remove_cv_t<T>>;
    } else if constexpr (std::is_pointer_v<T>) {
        return digest_of_number('*') + digest_of<std::remove_pointer_t<T>>;
    } else if constexpr (std::is_reference_v<T>) {
        return digest_of_number(std::is_lvalue_reference_v<T> ? '&' : 'm') +
               digest_of<std::remove_reference_t<T>>;
    } else if constexpr (std::is_fundamental_v<T>) {
        return digest_of_keywords(type_name<T>());
    } else if constexpr (requires { detail::take_apart(type_tag<T>{}); }) {
        return detail::take_apart(type_tag<T>{});
    } else if constexpr (std::is_class_v<T> || std::is_union_v<T> || std::is_enum_v<T>) {
        type_digest digest = digest_of_name(type_name<T>(), 0);
        digest.is_local = has_local_member<T>();
        return digest;
    } else {
        return unknown_digest;
    }
}

} // namespace tessera::detail
