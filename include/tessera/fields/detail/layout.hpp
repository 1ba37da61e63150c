// How the values of a type lie in a save: a table of the types in it, which the file holds too.
#pragma once

#include <tessera/fields/detail/values.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/snapshot/bytes.hpp>
#endif

#include <vector>

namespace tessera::detail {

/// How deep the values in a value may lie. Only a type that holds itself comes near.
inline constexpr int most_nested_values = 512;

struct stored_field {
    std::string_view name;
    std::uint32_t gap = 0;  ///< bytes of padding before it
    std::uint32_t type = 0; ///< a position in the table
};

struct stored_enumerator {
    std::string_view name;
    std::uint64_t bits = 0;
};

/// What a struct, an array or an enum is made of comes before it in the table. So only a container
/// that has a count can lead back to itself.
struct stored_type {
    explicit stored_type(memory_resource& memory) : fields{&memory}, enumerators{&memory} {}

    field_kind kind = field_kind::structure;
    /// The bytes of a number, the elements of an array, or the padding at the end of a struct.
    std::uint32_t size = 0;
    std::uint32_t element = 0; ///< a position in the table
    std::uint32_t key = 0;     ///< a position in the table
    std::pmr::vector<stored_field> fields;
    std::pmr::vector<stored_enumerator> enumerators; ///< in ascending order of bits

    std::uint64_t least_bytes = 0; ///< of a value, and never zero
    bool has_fixed_size = true;
};

[[nodiscard]] constexpr bool has_count(field_kind kind) noexcept {
    return kind > field_kind::array;
}

class stored_layout {
public:
    explicit stored_layout(memory_resource& memory) : types{&memory} {}

    std::pmr::vector<stored_type> types;
    std::uint32_t root = 0;

    /// Appends a type. False if it is not one that a program could have.
    bool add(stored_type added) {
        if (!measure(added) || added.least_bytes == 0 || added.least_bytes >> 32U != 0) {
            return false;
        }
        types.push_back(std::move(added));
        return true;
    }

    void write(byte_writer& out) const {
        out.write(root);
        out.write_count(types.size());
        for (const stored_type& each : types) {
            out.write(each.kind);
            out.write(each.size);
            out.write(each.element);
            out.write(each.key);
            out.write_count(each.fields.size());
            for (const stored_field& part : each.fields) {
                out.write_string(part.name);
                out.write(part.gap);
                out.write(part.type);
            }
            out.write_count(each.enumerators.size());
            for (const stored_enumerator& named : each.enumerators) {
                out.write_string(named.name);
                out.write(named.bits);
            }
        }
    }

    /// Reads what `write` wrote, trusting none of it. Names point into the bytes.
    [[nodiscard]] bool read(std::span<const std::byte> bytes) {
        byte_reader in{bytes};
        root = in.read<std::uint32_t>();
        for (std::size_t count = in.read_count(21); count != 0; --count) {
            if (!add(read_type(in))) { return false; }
        }
        for (const stored_type& each : types) {
            if (each.element >= types.size() || each.key >= types.size()) { return false; }
        }
        return !in.failed() && in.remaining() == 0 && root < types.size();
    }

private:
    stored_type read_type(byte_reader& in) const {
        stored_type type{*types.get_allocator().resource()};
        type.kind = in.read<field_kind>();
        type.size = in.read<std::uint32_t>();
        type.element = in.read<std::uint32_t>();
        type.key = in.read<std::uint32_t>();
        for (std::size_t count = in.read_count(12); count != 0; --count) {
            type.fields.push_back(
                {in.read_string(), in.read<std::uint32_t>(), in.read<std::uint32_t>()});
        }
        for (std::size_t count = in.read_count(12); count != 0; --count) {
            type.enumerators.push_back({in.read_string(), in.read<std::uint64_t>()});
        }
        return type;
    }

    bool measure(stored_type& type) const noexcept {
        type.least_bytes = type.size;
        switch (type.kind) {
        case field_kind::boolean: return type.size == 1;
        case field_kind::signed_integer:
        case field_kind::unsigned_integer: return std::has_single_bit(type.size) && type.size <= 8;
        case field_kind::floating: return type.size == 4 || type.size == 8;
        case field_kind::entity: return type.size == sizeof(entity);
        case field_kind::enumeration: return is_sound_enum(type);
        case field_kind::structure:
            for (const stored_field& each : type.fields) {
                type.least_bytes += each.gap;
                if (!add_part(type, each.type, 1)) { return false; }
            }
            return true;
        case field_kind::array:
            type.least_bytes = 0;
            return add_part(type, type.element, type.size);
        case field_kind::string:
        case field_kind::vector:
        case field_kind::optional:
        case field_kind::map:
            type.least_bytes = sizeof(std::uint32_t);
            type.has_fixed_size = false;
            return true;
        }
        return false;
    }

    bool add_part(stored_type& whole, std::uint32_t part, std::uint64_t count) const noexcept {
        if (part >= types.size()) { return false; }
        whole.least_bytes += count * types[part].least_bytes;
        whole.has_fixed_size = whole.has_fixed_size && types[part].has_fixed_size;
        return whole.least_bytes >> 32U == 0;
    }

    [[nodiscard]] bool is_sound_enum(const stored_type& type) const noexcept {
        for (std::size_t i = 1; i < type.enumerators.size(); ++i) {
            if (type.enumerators[i - 1].bits > type.enumerators[i].bits) { return false; }
        }
        return type.element < types.size() && types[type.element].size == type.size &&
               (types[type.element].kind == field_kind::signed_integer ||
                types[type.element].kind == field_kind::unsigned_integer);
    }
};

} // namespace tessera::detail
