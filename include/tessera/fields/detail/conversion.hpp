// Takes a number, a bool or an enum from a save to the type that its field has today.
#pragma once

#include <tessera/fields/detail/layout.hpp>
#include <tessera/fields/detail/numbers.hpp>

#include <algorithm>
#include <cstdio>
#include <string>

namespace tessera::detail {

[[nodiscard]] constexpr std::string_view word_for(field_kind kind) noexcept {
    constexpr std::string_view words[] = {"a bool",   "an integer", "an integer",  "a number",
                                          "an enum",  "an entity",  "a string",    "a struct",
                                          "an array", "a vector",   "an optional", "a map"};
    return words[static_cast<std::size_t>(kind)];
}

/// A number or a text, for a message.
[[nodiscard]] inline std::string text_of(const field_value& value) {
    if (const auto* const text = std::get_if<std::string_view>(&value)) {
        return '"' + std::string{text->substr(0, 80)} + '"';
    }
    if (const auto* const real = std::get_if<double>(&value)) {
        char digits[32];
        std::snprintf(digits, sizeof digits, "%g", *real);
        return digits;
    }
    const auto* const whole = std::get_if<std::int64_t>(&value);
    return whole != nullptr ? std::to_string(*whole)
                            : std::to_string(std::get<std::uint64_t>(value));
}

/// Null if the number had no name.
[[nodiscard]] inline const stored_enumerator* enumerator_of(const stored_type& stored,
                                                            std::uint64_t bits) noexcept {
    const auto found =
        std::partition_point(stored.enumerators.begin(), stored.enumerators.end(),
                             [&](const stored_enumerator& each) { return each.bits < bits; });
    return found != stored.enumerators.end() && found->bits == bits ? &*found : nullptr;
}

/// What an enum's value is today: its name, its flags under their present numbers if each bit had
/// a name, or else the number that it was. A flag that is gone gives its name, which will not fit.
[[nodiscard]] inline field_value renumbered(const stored_type& stored, std::uint64_t bits,
                                            const field_value& number, const field_type& today) {
    if (const stored_enumerator* const named = enumerator_of(stored, bits)) { return named->name; }
    for (std::uint64_t rest = bits; rest != 0; rest &= rest - 1) {
        if (enumerator_of(stored, rest & ~(rest - 1)) == nullptr) { return number; }
    }
    std::uint64_t flags = 0;
    for (std::uint64_t rest = bits; rest != 0; rest &= rest - 1) {
        const std::string_view name = enumerator_of(stored, rest & ~(rest - 1))->name;
        const enumerator* const flag = today.find_enumerator(name);
        if (flag == nullptr) { return name; }
        flags |= flag->bits;
    }
    return read_number(today.element()->kind, sizeof flags, &flags);
}

/// Reads a stored bool, number or enum, in the form that suits the type that is to hold it.
[[nodiscard]] inline field_value read_stored_number(const stored_layout& layout,
                                                    const stored_type& stored, const void* bytes,
                                                    const field_type& today) {
    const bool is_enum = stored.kind == field_kind::enumeration;
    const field_kind kind = is_enum ? layout.types[stored.element].kind : stored.kind;
    const field_value number = read_number(kind, stored.size, bytes);
    if (!is_enum || today.kind != field_kind::enumeration) { return number; }
    return renumbered(stored, read_bits(kind, stored.size, bytes), number, today);
}

/// Returns whether it fits. A `double` is rounded to a `float`, but no whole number is.
[[nodiscard]] inline bool write_converted(const field_type& type, void* place,
                                          const field_value& value) {
    if (type.kind == field_kind::boolean) {
        const field_value whole = as_whole(value);
        const auto* const bit = std::get_if<std::uint64_t>(&whole);
        return bit != nullptr && *bit <= 1 && type.set(place, *bit == 1);
    }
    const bool must_be_exact =
        type.kind == field_kind::floating && !std::holds_alternative<double>(value);
    return type.set(place, value) &&
           (!must_be_exact || as_whole(type.get(place)) == as_whole(value));
}

} // namespace tessera::detail
