// One type that travels, and the form that its values have on the way.
#pragma once

#include <tessera/replicate/detail/field_form.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/snapshot/schema.hpp>
#endif

namespace tessera::detail::net {

enum class type_kind : std::uint8_t {
    entity_off,  ///< a tag that an entity has while it is disabled
    value,       ///< a component or a resource
    single_link, ///< of a relation whose source holds its one link
    link_list,   ///< of any other relation: each link's target, and its data
};

/// The value of a `type_kind::single_link`.
struct single_link {
    entity target;
    std::uint64_t rank = 0; ///< ascends along the target's sources, such as a parent's children

    /// No link, for no bytes.
    [[nodiscard]] static single_link in(byte_span bytes) noexcept {
        return byte_reader{bytes}.read<single_link>();
    }
};

/// The size of a type whose values each come with theirs.
inline constexpr std::uint32_t varying_size = save_format::counted_size;

struct travelling_type {
    /// Some fields that are not rounded.
    struct piece {
        std::size_t offset;
        std::size_t size;
        const field_type* type; ///< null for plain bytes
    };

    explicit travelling_type(memory_resource& memory) noexcept : rounded{memory}, pieces{memory} {}

    type_kind kind = type_kind::entity_off;
    bool owner_only = false;
    bool is_its_bytes = false; ///< a value travels just as it lies in memory
    std::uint32_t number = 0;
    std::uint32_t size = 0;         ///< on the way, without the rounded fields
    component_id id = no_component; ///< of the component that an entity with such a value has
    const saved_type* saved = nullptr;
    const relation_type* relation = nullptr;
    const travelling_type* link_data = nullptr;
    std::size_t first_rounded = 0; ///< among the rounded fields of all types
    buffer<rounded_field> rounded;
    buffer<piece> pieces;

    [[nodiscard]] std::size_t rounded_bytes() const noexcept {
        return rounded.size() * sizeof(steps);
    }

    /// Works out the form of a component's values from `saved`.
    void describe_values() {
        kind = type_kind::value;
        if (saved->fields == nullptr) {
            size = saved->size;
            is_its_bytes = !saved->save && saved->value_bits.empty();
        } else if (saved->type->size != 0) {
            add_pieces(*saved->fields, 0, {}, 0);
            is_its_bytes = pieces.size() == 1 && pieces[0].type == nullptr &&
                           size == saved->type->size && saved->fields->is_trivial;
        }
        for (const field_precision& each : saved->precisions) { require_rounded(each.field); }
    }

    void write(const void* value, byte_writer& out) const {
        if (saved->fields == nullptr) {
            if (saved->save) { return saved->save(value, out); }
            out.write_bytes({part_at(value, 0), size});
            return clear_padding(patchable_bytes(out).last(size), saved->value_bits);
        }
        for (const rounded_field& each : rounded) { out.write(each.get(value)); }
        for (const piece& each : pieces) {
            if (each.type != nullptr) {
                write_fields(*each.type, part_at(value, each.offset), out);
            } else {
                out.write_bytes({part_at(value, each.offset), each.size});
            }
        }
    }

    /// Builds a value in raw memory, even from bad bytes, which mark the reader as failed.
    void read(byte_reader& in, void* place) const {
        if (saved->fields == nullptr) {
            if (saved->save) { return (*saved->loader_for(saved->version))(in, place); }
            return read_piece({0, size, nullptr}, in, place);
        }
        saved->fields->construct(place);
        scope_guard undo{[&] { saved->fields->destroy(place); }};
        for (const rounded_field& each : rounded) { each.set(place, in.read<steps>()); }
        for (const piece& each : pieces) { read_piece(each, in, place); }
        undo.dismiss();
    }

private:
    static void read_piece(piece part, byte_reader& in, void* value) {
        if (part.type != nullptr) {
            read_fields(*part.type, part_at(value, part.offset), in);
        } else if (const byte_span bytes = in.read_bytes(part.size); !bytes.empty()) {
            std::memcpy(part_at(value, part.offset), bytes.data(), bytes.size());
        }
    }

    /// `step` is that of the enclosing field, or zero.
    void add_pieces(const field_type& type, std::size_t offset, const std::string& path,
                    double step) {
        for (const field_precision& each : saved->precisions) {
            if (each.field == path) { step = each.step; }
        }
        if (type.kind == field_kind::structure) {
            for (const field_info& each : type.fields()) {
                add_pieces(*each.type, offset + each.offset,
                           (path.empty() ? path : path + '.') + std::string{each.name}, step);
            }
        } else if (type.kind == field_kind::array) {
            for (std::size_t i = 0; i < type.count(nullptr); ++i) {
                add_pieces(*type.element(), offset + i * type.element()->size, path, step);
            }
        } else if (type.kind == field_kind::floating && step != 0) {
            rounded.push_back({offset, &type, step});
        } else {
            add_piece({offset, type.size, is_any_bytes(type.kind) ? nullptr : &type});
            const bool is_fixed = is_any_bytes(type.kind) || type.kind == field_kind::boolean;
            size = is_fixed && size != varying_size ? size + static_cast<std::uint32_t>(type.size)
                                                    : varying_size;
        }
    }

    void add_piece(piece added) {
        if (added.type == nullptr && !pieces.empty() && pieces.back().type == nullptr &&
            pieces.back().offset + pieces.back().size == added.offset) {
            pieces.back().size += added.size;
        } else {
            pieces.push_back(added);
        }
    }

    void require_rounded(std::string_view path) const {
        const field_type* type = saved->fields;
        for (std::string_view rest = path; type != nullptr;) {
            while (type->kind == field_kind::array) { type = type->element(); }
            if (rest.empty()) { break; }
            const std::string_view first = rest.substr(0, rest.find('.'));
            rest.remove_prefix(smaller(first.size() + 1, rest.size()));
            const field_info* const found = type->find_field(first);
            type = found != nullptr && found->name == first ? found->type : nullptr;
        }
        if (type == nullptr || !has_floating(*type)) {
            fail({"the schema gives a precision to \"", path, "\" of ", saved->type->name,
                  ", which names no float or double"},
                 "Add the type with add_fields, and name a field that is or holds one, as \"x\" or "
                 "\"at.x\". Those in vectors, optionals and maps are always sent exactly.");
        }
    }

    static bool has_floating(const field_type& type) {
        bool found = type.kind == field_kind::floating ||
                     (type.kind == field_kind::array && has_floating(*type.element()));
        for (const field_info& each : type.fields()) { found = found || has_floating(*each.type); }
        return found;
    }
};

/// Calls `visit(target, data)` for each link in the value of a `type_kind::link_list`. Returns
/// whether the bytes were well formed.
template <class Visitor>
bool for_each_listed(const travelling_type& type, byte_span bytes, Visitor visit) {
    byte_reader in{bytes};
    while (in.remaining() != 0) {
        const auto target = in.read<entity>();
        visit(target, type.link_data != nullptr ? in.read_bytes(in.read_count()) : byte_span{});
    }
    return !in.failed();
}

} // namespace tessera::detail::net
