// Which bits of a trivially copyable type hold its value, and whether any of them is an address.
#pragma once

#include <tessera/base/detail/memory.hpp>
#include <tessera/base/detail/parts.hpp>

#include <limits>
#include <span>

namespace tessera::detail {

template <class T>
concept views_elements = requires(T& view) {
    view.data();
} && (requires(T& view) { view.remove_prefix(0); } || requires(T& view) { view.subspan(0); });

template <class T>
struct is_address
    : std::bool_constant<std::is_pointer_v<T> || std::is_member_pointer_v<T> || views_elements<T>> {
};

/// An optional or a variant, whose unused bytes hold anything.
template <class T>
concept has_alternatives = is_variant<T> || requires(T& maybe) { maybe.has_value(); };

template <class T>
struct is_choice : std::bool_constant<has_alternatives<T>> {};

template <template <class> class Sought, class T, int Depth = part_search_depth>
constexpr bool has_inside() noexcept;

template <template <class> class Sought, int Depth>
struct has_sought {
    template <class Part>
    static constexpr bool holds = has_inside<Sought, Part, Depth>();
};

/// Whether `T` is what is sought, or has it in a part at any depth.
template <template <class> class Sought, class T, int Depth>
constexpr bool has_inside() noexcept {
    if constexpr (Sought<T>::value || Depth == 0) {
        return Sought<T>::value;
    } else {
        return any_part<T, has_sought<Sought, Depth - 1>>();
    }
}

#if defined(__clang__) && __clang_major__ >= 15

inline constexpr bool sees_padding = true;

/// Clang has no `__builtin_clear_padding`, but `__builtin_dump_struct` hands each field to a
/// callback: by reference if `printf` could print it, and otherwise by address.
class field_walk {
public:
    field_walk(const std::byte* object, std::span<std::byte> mask) noexcept
        : object_{object}, mask_{mask} {}

    bool has_bit_fields = false;
    bool has_set_bit_field = false;

    template <class T>
    void visit(const T& field) noexcept {
        if constexpr (std::is_array_v<T>) {
            for (const auto& element : field) { visit(element); }
        } else if constexpr (std::is_class_v<T> || std::is_union_v<T>) {
            __builtin_dump_struct(__builtin_addressof(field), taker{}, *this);
        } else {
            constexpr bool is_x87 =
                std::is_same_v<T, long double> && std::numeric_limits<long double>::digits == 64;
            const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address_of(field)) -
                                          reinterpret_cast<std::uintptr_t>(object_);
            if (offset < mask_.size()) {
                std::memset(mask_.data() + offset, 0xFF, is_x87 ? 10 : sizeof(T));
            } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
                has_bit_fields = true; // a reference to one leads to a copy
                has_set_bit_field = has_set_bit_field || field != T{};
            }
        }
    }

private:
    /// The field is the last argument, after its indentation, type, name and width.
    struct taker {
        template <class... Args>
        void operator()(field_walk& walk, const char* /*format*/, Args&&... args) const noexcept {
            [[maybe_unused]] std::size_t position = 0;
            (walk.take_argument(std::forward<Args>(args), ++position == sizeof...(Args)), ...);
        }
    };

    template <class Arg>
    void take_argument(Arg&& argument, bool is_last) noexcept {
        using plain = std::remove_cvref_t<Arg>;
        if constexpr (std::is_lvalue_reference_v<Arg>) {
            if constexpr (!std::is_array_v<plain>) {
                if (is_last) { visit(argument); }
            }
        } else if constexpr (std::is_pointer_v<plain>) {
            if (is_last) { visit(*argument); }
        }
    }

    const std::byte* object_;
    std::span<std::byte> mask_;
};

template <class T>
void find_value_bits(std::span<std::byte> mask) noexcept {
    alignas(T) static std::byte probe[sizeof(T)] = {};
    const T& object = *reinterpret_cast<const T*>(probe);
    field_walk walk{probe, mask};
    walk.visit(object);
    for (std::size_t bit = 0; walk.has_bit_fields && bit < sizeof(T) * 8; ++bit) {
        if (mask[bit / 8] == std::byte{0xFF}) { continue; }
        probe[bit / 8] = std::byte{1} << bit % 8;
        walk.has_set_bit_field = false;
        walk.visit(object);
        if (walk.has_set_bit_field) { mask[bit / 8] |= probe[bit / 8]; }
        probe[bit / 8] = {};
    }
}

#else

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 11
inline constexpr bool sees_padding = true;
#else
inline constexpr bool sees_padding = false;
#endif

template <class T>
void find_value_bits(std::span<std::byte> mask) noexcept {
    std::memset(mask.data(), 0xFF, mask.size());
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 11
    __builtin_clear_padding(reinterpret_cast<T*>(mask.data()));
#endif
}

#endif

/// The bytes of a `T` with every bit set but its padding. Empty if it has none.
template <class T>
[[nodiscard]] std::span<const std::byte> value_bits() noexcept {
    if constexpr (std::has_unique_object_representations_v<T> || is_one_of<T, float, double>) {
        return {};
    } else {
        alignas(T) static std::byte mask[sizeof(T)] = {};
        static const bool has_padding = [] {
            find_value_bits<T>(mask);
            std::byte common{0xFF};
            for (const std::byte each : mask) { common &= each; }
            return common != std::byte{0xFF};
        }();
        return {mask, has_padding ? sizeof(T) : 0};
    }
}

/// Zeroes the padding in a whole number of values.
inline void clear_padding(std::span<std::byte> values, std::span<const std::byte> bits) noexcept {
    const std::size_t size = bits.size();
    const std::byte* const mask = bits.data();
    for (std::size_t first = 0; size != 0 && first < values.size(); first += size) {
        std::byte* const value = values.data() + first;
        for (std::size_t i = 0; i < size; ++i) { value[i] &= mask[i]; }
    }
}

} // namespace tessera::detail
