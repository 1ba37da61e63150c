// The bytes that stand for a value which is known by its fields.
#pragma once

#include <tessera/fields/detail/values.hpp>
#include <tessera/replicate/detail/value_table.hpp>

#include <cmath>
#include <limits>

namespace tessera::detail::net {

/// A rounded field stops at this many steps. The next two numbers stand for infinity and NaN.
inline constexpr steps most_steps = steps{1} << 48U;

[[nodiscard]] constexpr bool is_valid_steps(steps count) noexcept {
    return count >= -most_steps - 1 && count <= most_steps + 2;
}

[[nodiscard]] inline const std::byte* part_at(const void* value, std::size_t offset) noexcept {
    return static_cast<const std::byte*>(value) + offset;
}
[[nodiscard]] inline std::byte* part_at(void* value, std::size_t offset) noexcept {
    return static_cast<std::byte*>(value) + offset;
}

/// A `float` or `double` that travels as a whole number of steps.
struct rounded_field {
    std::size_t offset;
    const field_type* type;
    double step;

    [[nodiscard]] steps get(const void* value) const {
        const double number = std::get<double>(type->get(part_at(value, offset)));
        if (std::isnan(number)) { return most_steps + 2; }
        if (std::isinf(number)) { return number < 0 ? -most_steps - 1 : most_steps + 1; }
        constexpr auto most = static_cast<double>(most_steps);
        return std::llround(larger(-most, smaller(number / step, most)));
    }

    void set(void* value, steps count) const {
        using limits = std::numeric_limits<double>;
        double number = static_cast<double>(count) * step;
        if (count == most_steps + 2) {
            number = limits::quiet_NaN();
        } else if (count > most_steps || count < -most_steps) {
            number = count < 0 ? -limits::infinity() : limits::infinity();
        }
        type->set(part_at(value, offset), number);
    }
};

/// How deep containers may lie within each other, since each level is a call.
inline constexpr unsigned most_nesting = 256;

/// Whether any bytes of its size are a value of the type.
[[nodiscard]] constexpr bool is_any_bytes(field_kind kind) noexcept {
    return is_leaf(kind) && kind != field_kind::boolean && kind != field_kind::string;
}

inline void write_fields(const field_type& type, const void* value, byte_writer& out,
                         unsigned depth = 0) {
    if (type.kind == field_kind::string) {
        return out.write_string(std::get<std::string_view>(type.get(value)));
    }
    if (is_leaf(type.kind)) { return out.write_bytes({part_at(value, 0), type.size}); }
    for (const field_info& each : type.fields()) {
        write_fields(*each.type, each.in(value), out, depth);
    }
    if (type.kind == field_kind::structure) { return; }
    if (depth == most_nesting) {
        fail({"a value to be replicated has containers more than ", most_nesting, " deep in ",
              type.name},
             "Keep its parts in one flat container, or in entities of their own.");
    }
    if (type.kind != field_kind::array) { out.write_count(type.count(value)); }
    type.read_each(value, [&](const void* key, const void* element) {
        const std::size_t before = out.bytes().size();
        if (key != nullptr) { write_fields(*type.key(), key, out); }
        write_fields(*type.element(), element, out, depth + 1);
        // Every element takes a byte, so a count can be checked against the bytes that follow.
        if (out.bytes().size() == before) { out.write(std::byte{}); }
    });
}

/// `value` has been constructed. Bad bytes mark the reader as failed.
inline void read_fields(const field_type& type, void* value, byte_reader& in, unsigned depth = 0) {
    if (is_any_bytes(type.kind)) {
        const byte_span bytes = in.read_bytes(type.size);
        if (!in.failed()) { std::memcpy(value, bytes.data(), bytes.size()); }
        return;
    }
    if (is_leaf(type.kind)) {
        const field_value read = type.kind == field_kind::string ? field_value{in.read_string()}
                                                                 : field_value{in.read<bool>()};
        if (!type.set(value, read)) { in.fail(); }
        return;
    }
    for (const field_info& each : type.fields()) {
        read_fields(*each.type, each.in(value), in, depth);
    }
    if (type.kind == field_kind::structure) { return; }
    if (depth == most_nesting) { return in.fail(); }

    std::size_t before = 0;
    const auto read_key = [&](void* key) {
        read_fields(*type.key(), key, in);
        return !in.failed();
    };
    const auto read_element = [&](void* element) {
        read_fields(*type.element(), element, in, depth + 1);
        if (in.remaining() == before) { in.read_bytes(1); }
        return !in.failed();
    };
    if (type.kind == field_kind::array) {
        return type.write_each(value, [&](const void* /*key*/, void* element) {
            before = in.remaining();
            read_element(element);
        });
    }
    type.clear(value);
    for (std::size_t left = in.read_count(); left != 0 && !in.failed(); --left) {
        before = in.remaining();
        if (type.kind == field_kind::map) {
            type.insert(value, read_key, read_element);
        } else {
            type.append(value, read_element);
        }
    }
}

/// A hash of the names, kinds and order of the fields at any depth.
[[nodiscard]] inline std::uint64_t hash_of_fields(const field_type& type,
                                                  buffer<const field_type*>& enclosing) {
    std::uint64_t hash = hash_mix(1, static_cast<std::uint8_t>(type.kind));
    if (contains(enclosing, &type)) { return hash; }
    enclosing.push_back(&type);
    if (is_any_bytes(type.kind)) { hash = hash_mix(hash, type.size); }
    if (type.kind == field_kind::array) { hash = hash_mix(hash, type.count(nullptr)); }
    for (const field_info& each : type.fields()) {
        hash =
            hash_mix(hash_mix(hash, hash_text(each.name)), hash_of_fields(*each.type, enclosing));
    }
    for (const enumerator& each : type.enumerators()) {
        hash = hash_mix(hash_mix(hash, hash_text(each.name)), each.bits);
    }
    for (const field_type* part : {type.key(), type.element()}) {
        if (part != nullptr) { hash = hash_mix(hash, hash_of_fields(*part, enclosing)); }
    }
    enclosing.pop_back();
    return hash;
}

} // namespace tessera::detail::net
