// Compares the names of types, where their hashes cannot decide.
#pragma once

#include <tessera/storage/detail/type_identity.hpp>

#include <cstring>

namespace tessera::detail {

/// Takes the next word or number off a name. It is empty at the end.
[[nodiscard]] inline std::string_view take_word(std::string_view& name) noexcept {
    while (!name.empty() && !is_word_letter(name.front())) { name.remove_prefix(1); }
    std::size_t size = 0;
    while (size < name.size() && is_word_letter(name[size])) { ++size; }
    return std::exchange(name, name.substr(size)).substr(0, size);
}

/// Whether `brief` may be `full` with default arguments or inline namespaces left out.
[[nodiscard]] inline bool may_abbreviate(std::string_view brief, std::string_view full,
                                         bool one_compiler) noexcept {
    for (std::string_view word = take_word(brief); !word.empty(); word = take_word(brief)) {
        if (!one_compiler && word == "unsigned") { continue; } // it may come first or last
        for (std::string_view other; other != word;) {
            other = take_word(full);
            if (other.empty()) { return false; }
        }
    }
    return true;
}

/// Whether two names differ only in spaces.
[[nodiscard]] inline bool are_spelled_alike(std::string_view a, std::string_view b) noexcept {
    for (;; a.remove_prefix(1), b.remove_prefix(1)) {
        while (a.starts_with(' ')) { a.remove_prefix(1); }
        while (b.starts_with(' ')) { b.remove_prefix(1); }
        if (a.empty() || b.empty() || a.front() != b.front()) { return a.empty() && b.empty(); }
    }
}

TESSERA_DETAIL_BODY bool can_be_shared(const type_identity& type) noexcept {
    if (type.is_private) { return false; }
    const char* const encoding = type.encoding();
    constexpr std::string_view local_class = "N7tessera6detail8type_tagIZ"; // in the Itanium ABI
    return type.digest.is_named || encoding == nullptr ||
           std::strncmp(encoding, local_class.data(), local_class.size()) != 0;
}

TESSERA_DETAIL_BODY sameness compare_types(const type_identity& a, std::string_view a_name,
                                           const type_identity& b,
                                           std::string_view b_name) noexcept {
    const auto same_if = [](bool holds) { return holds ? sameness::same : sameness::different; };
    if (!can_be_shared(a) || !can_be_shared(b)) { return sameness::different; }
    const bool same_hash = a.digest.hash == b.digest.hash;
    if (a.digest.is_named || b.digest.is_named) { return same_if(same_hash); }
    if (a.encoding() != nullptr && b.encoding() != nullptr) {
        return same_if(std::strcmp(a.encoding(), b.encoding()) == 0);
    }
    const bool are_exact = a.digest.is_exact && b.digest.is_exact;
    const bool one_compiler = a.by_clang == b.by_clang;
    if (same_hash && (are_exact || are_spelled_alike(a_name, b_name))) { return sameness::same; }
    if (one_compiler && !same_hash) { return sameness::different; }
    // Otherwise clang's name may lack an inline namespace, and either may lack default arguments.
    const bool may_be_same =
        ((same_hash || a.by_clang) && may_abbreviate(a_name, b_name, one_compiler)) ||
        ((same_hash || b.by_clang) && may_abbreviate(b_name, a_name, one_compiler));
    return may_be_same ? sameness::unknown : sameness::different;
}

TESSERA_DETAIL_COLD_BODY std::string_view portable_stem(std::string_view name) noexcept {
    std::size_t first = 0;
    std::size_t end = name.size();
    int depth = 0;
    for (std::size_t at = 0; at < name.size(); ++at) {
        if (name[at] == '<' && depth++ == 0) { end = smaller(end, at); }
        if (name[at] == '>' && depth != 0) { --depth; }
        const std::string_view scope = name.substr(0, at);
        if (depth == 0 && name.substr(at).starts_with("::") &&
            (ends_with_private_scope(scope) || scope.ends_with(")>"))) { // the last is a lambda
            first = at + 2;
            end = name.size();
        }
    }
    return name.substr(first, end - first);
}

TESSERA_DETAIL_COLD_BODY bool comes_before(const type_identity& a, std::string_view a_name,
                                           const type_identity& b,
                                           std::string_view b_name) noexcept {
    const auto compare = [](std::string_view one, std::string_view other) {
        const auto stem = [](std::string_view name) {
            // Each standard library has its own inline namespaces and aliases.
            return name.starts_with("std::") ? std::string_view{"std::"} : portable_stem(name);
        };
        return stem(one).compare(stem(other));
    };
    if (const int order = compare(a_name, b_name); order != 0) { return order < 0; }
    if (const int order = compare(a.digest.first_argument, b.digest.first_argument); order != 0) {
        return order < 0;
    }
    if (a.digest.first_value != b.digest.first_value) {
        return a.digest.first_value < b.digest.first_value;
    }
    if (a.digest.family != b.digest.family) { return a.digest.family < b.digest.family; }
    return a_name < b_name;
}

} // namespace tessera::detail
