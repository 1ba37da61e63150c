// Reads and writes numbers by their kind and size, and refuses those that do not fit.
#pragma once

#include <tessera/fields/field_type.hpp>

#include <cmath>
#include <cstring>
#include <limits>

namespace tessera::detail {

template <class T>
[[nodiscard]] T read_unaligned(const void* place) noexcept {
    T value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

template <class Signed>
[[nodiscard]] std::uint64_t read_widened(const void* place, bool is_signed) noexcept {
    return is_signed ? static_cast<std::uint64_t>(+read_unaligned<Signed>(place))
                     : read_unaligned<std::make_unsigned_t<Signed>>(place);
}

/// An integer, converted to 64 bits as by a cast.
[[nodiscard]] inline std::uint64_t read_bits(field_kind kind, std::size_t size,
                                             const void* place) noexcept {
    const bool is_signed = kind == field_kind::signed_integer;
    switch (size) {
    case 1: return read_widened<std::int8_t>(place, is_signed);
    case 2: return read_widened<std::int16_t>(place, is_signed);
    case 4: return read_widened<std::int32_t>(place, is_signed);
    default: return read_unaligned<std::uint64_t>(place);
    }
}

/// Writes the low bytes, which come first on the machines that save files work on.
inline void write_bits(std::size_t size, void* place, std::uint64_t bits) noexcept {
    std::memcpy(place, &bits, size);
}

[[nodiscard]] inline field_value read_number(field_kind kind, std::size_t size,
                                             const void* place) noexcept {
    if (kind == field_kind::floating) {
        return size == 4 ? double{read_unaligned<float>(place)} : read_unaligned<double>(place);
    }
    const std::uint64_t bits = read_bits(kind, size, place);
    if (kind == field_kind::signed_integer) { return static_cast<std::int64_t>(bits); }
    return bits;
}

/// A whole number as `std::uint64_t` or, if it is negative, `std::int64_t`. Otherwise no value.
[[nodiscard]] inline field_value as_whole(const field_value& number) noexcept {
    if (const auto* const whole = std::get_if<std::int64_t>(&number)) {
        return *whole < 0 ? number : field_value{static_cast<std::uint64_t>(*whole)};
    }
    if (const auto* const real = std::get_if<double>(&number)) {
        if (!(*real >= -0x1p63 && *real < 0x1p64) || std::trunc(*real) != *real) { return {}; }
        return *real < 0 ? field_value{static_cast<std::int64_t>(*real)}
                         : field_value{static_cast<std::uint64_t>(*real)};
    }
    return std::holds_alternative<std::uint64_t>(number) ? number : field_value{};
}

inline bool write_integer(bool is_signed, std::size_t size, void* place,
                          const field_value& number) noexcept {
    const std::uint64_t largest = ~std::uint64_t{0} >> (64 - 8 * size + (is_signed ? 1 : 0));
    const field_value whole = as_whole(number);
    if (const auto* const positive = std::get_if<std::uint64_t>(&whole)) {
        if (*positive > largest) { return false; }
        write_bits(size, place, *positive);
        return true;
    }
    const auto* const negative = std::get_if<std::int64_t>(&whole);
    if (negative == nullptr || !is_signed || ~static_cast<std::uint64_t>(*negative) > largest) {
        return false;
    }
    write_bits(size, place, static_cast<std::uint64_t>(*negative));
    return true;
}

template <class Real>
bool write_real(void* place, const field_value& number) noexcept {
    Real rounded{};
    if (const auto* const real = std::get_if<double>(&number)) {
        rounded = static_cast<Real>(*real);
        if (std::isinf(rounded) && !std::isinf(*real)) { return false; }
    } else if (const auto* const whole = std::get_if<std::int64_t>(&number)) {
        rounded = static_cast<Real>(*whole);
    } else if (const auto* const positive = std::get_if<std::uint64_t>(&number)) {
        rounded = static_cast<Real>(*positive);
    } else {
        return false;
    }
    std::memcpy(place, &rounded, sizeof rounded);
    return true;
}

/// Returns false, having written nothing, unless the value is a number that fits.
inline bool write_number(field_kind kind, std::size_t size, void* place,
                         const field_value& number) noexcept {
    if (kind == field_kind::floating) {
        return size == 4 ? write_real<float>(place, number) : write_real<double>(place, number);
    }
    return write_integer(kind == field_kind::signed_integer, size, place, number);
}

[[nodiscard]] inline field_value read_enum(const field_type& type, const void* place) {
    const field_kind kind = type.element()->kind;
    const std::uint64_t bits = read_bits(kind, type.size, place);
    for (const enumerator& each : type.enumerators()) {
        if (each.bits == bits) { return each.name; }
    }
    return read_number(kind, type.size, place);
}

inline bool write_enum(const field_type& type, void* place, const field_value& value) {
    const auto* const name = std::get_if<std::string_view>(&value);
    if (name == nullptr) { return write_number(type.element()->kind, type.size, place, value); }
    const enumerator* const found = type.find_enumerator(*name);
    if (found != nullptr) { write_bits(type.size, place, found->bits); }
    return found != nullptr;
}

} // namespace tessera::detail
