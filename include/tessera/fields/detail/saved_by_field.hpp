// What `schema::add_fields` puts in a schema: the ways to write a type and to read any file's form
// of it.
#pragma once

#include <tessera/fields/detail/described.hpp>
#include <tessera/fields/detail/field_reader.hpp>
#include <tessera/fields/detail/field_writer.hpp>
#include <tessera/fields/detail/runtime_fields.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/snapshot/schema.hpp>
#endif

#include <memory>

namespace tessera::detail {

/// All that a schema and its copies keep for one type.
class field_form : pinned {
public:
    field_form(std::shared_ptr<const field_type> described, bool has_no_bytes)
        : type{std::move(described)}, writer{*type},
          reader{writer.layout(), *type, *std::pmr::new_delete_resource()}, is_tag{has_no_bytes},
          is_bytes{is_tag || is_flat(*type)} {
        writer.layout().write(layout);
        if (is_tag || !is_bytes) { return; }
        value_bits.resize(type->size);
        for_each_leaf(*type, 0, [&](const field_type& leaf, std::size_t offset) {
            std::memset(&value_bits[offset], 0xFF, leaf.size);
            if (leaf.kind == field_kind::boolean) { bools.push_back(offset); }
        });
        if (std::find(value_bits.begin(), value_bits.end(), std::byte{}) == value_bits.end()) {
            value_bits = {};
        }
    }

    std::shared_ptr<const field_type> type;
    field_writer writer;
    field_reader reader; ///< of what `writer` writes
    byte_writer layout{std::pmr::new_delete_resource()};
    bool is_tag;
    bool is_bytes;                     ///< a value is saved as it lies in memory
    std::vector<std::byte> value_bits; ///< empty if it has no padding
    std::vector<std::size_t> bools;    ///< their offsets, if `is_bytes`

    /// Whether any bytes of the right size are a value.
    [[nodiscard]] bool takes_any_bytes() const noexcept { return is_bytes && bools.empty(); }

    /// Builds a value from one that `source` can read, or else a default one and a complaint.
    void build(const field_reader& source, std::span<const std::byte> bytes, void* place,
               std::string& complaint) const {
        type->construct(place);
        scope_guard undo{[&] { type->destroy(place); }};
        byte_reader in{bytes};
        if (source.read(in, place, complaint) && in.remaining() != 0) {
            complaint = "has a value with more bytes than its fields take";
        }
        undo.dismiss();
    }

    /// The same from a value in today's form.
    void build(std::span<const std::byte> bytes, void* place, std::string& complaint) const {
        if (is_bytes && bytes.size() == type->size && are_bools(bytes.data(), bools)) {
            std::memcpy(place, bytes.data(), bytes.size());
        } else {
            build(reader, bytes, place, complaint);
        }
    }

    /// Builds a value from what `schema::add` saved, of which only the fields are taken.
    void build_from_memory(std::span<const std::byte> bytes, void* place,
                           memory_resource& memory) const {
        const default_value saved{*type, memory};
        std::memcpy(saved.get(), bytes.data(), type->size);
        type->construct(place);
        assign_fields(*type, place, saved.get());
    }
};

/// A file's layout of a type, where that is not today's.
struct older_form : pinned {
    older_form(stored_layout read, const field_type& today, memory_resource& memory)
        : layout{std::move(read)}, reader{layout, today, memory} {}

    stored_layout layout;
    field_reader reader;
};

/// For a type that a file has without a layout, since `schema::add` saved it. Its bytes are taken
/// for the struct's, and what a save function wrote for its fields in order.
inline void open_unlabelled(const field_form& form, field_opening& file) {
    static constexpr const char* remedy =
        "; it was not saved by field, so give the schema a migration from that version";
    if (file.size == form.type->size && form.type->is_trivial && !form.is_bytes) {
        file.load = [&form, &memory = file.memory](std::span<const std::byte> bytes, void* place,
                                                   std::string& /*complaint*/) {
            form.build_from_memory(bytes, place, memory);
        };
    } else if (file.size == save_format::counted_size ||
               (file.size == form.type->size && form.is_bytes)) {
        file.load = [&form](std::span<const std::byte> bytes, void* place, std::string& complaint) {
            form.build(bytes, place, complaint);
            if (!complaint.empty()) { complaint += remedy; }
        };
    } else {
        file.complaint = "has " + std::to_string(file.size) + " bytes in the file and " +
                         std::to_string(form.type->size) + " in this build" + remedy;
    }
}

/// Chooses how to read what one file has of the type.
inline void open_fields(const field_form& form, field_opening& file) {
    const bool is_unchanged = as_text(file.layout) == as_text(form.layout.bytes());
    const bool is_as_in_memory =
        file.size == 0 ? form.is_tag
                       : is_unchanged && form.takes_any_bytes() && file.size == form.type->size;
    if (is_as_in_memory) { return; }
    if (file.size == 0) { // it was a tag
        file.load = [&form](std::span<const std::byte> /*none*/, void* place,
                            std::string& /*complaint*/) { form.type->construct(place); };
    } else if (file.layout.empty()) {
        open_unlabelled(form, file);
    } else if (is_unchanged) {
        if (file.size == form.type->size) { file.bools = form.bools; }
        file.load = [&form](std::span<const std::byte> bytes, void* place, std::string& complaint) {
            form.build(bytes, place, complaint);
        };
    } else if (stored_layout layout{file.memory}; layout.read(file.layout)) {
        const auto older =
            std::make_shared<const older_form>(std::move(layout), *form.type, file.memory);
        file.load = [&form, older](std::span<const std::byte> bytes, void* place,
                                   std::string& complaint) {
            form.build(older->reader, bytes, place, complaint);
        };
    } else {
        file.error = file_error::damaged;
        file.complaint = "has a damaged list of fields";
    }
}

[[nodiscard]] inline saved_type save_by_field(const std::string& stable_name, std::uint32_t version,
                                              const component_type& type,
                                              std::shared_ptr<const field_type> described) {
    const auto form = std::make_shared<const field_form>(std::move(described), type.size == 0);
    saved_type made{.name = stable_name, .type = &type, .version = version};
    made.fields = form->type.get();
    made.layout = form->layout.bytes();
    made.value_bits = form->value_bits;
    made.open_fields = [form](field_opening& file) { open_fields(*form, file); };
    if (form->is_bytes) {
        made.size = type.size;
    } else {
        const stored_layout& layout = form->writer.layout();
        const stored_type& whole = layout.types[layout.root];
        if (whole.has_fixed_size) { made.size = static_cast<std::uint32_t>(whole.least_bytes); }
        made.save = [form](const void* value, byte_writer& out) { form->writer.write(value, out); };
    }
    if (!form->takes_any_bytes()) {
        made.loaders.push_back({version, [form](byte_reader& in, void* place) {
                                    std::string complaint;
                                    form->build(in.read_bytes(in.remaining()), place, complaint);
                                    if (!complaint.empty()) { in.fail(); }
                                }});
    }
    return made;
}

template <class T>
struct saved_by_field {
    static saved_type make(const std::string& stable_name, std::uint32_t version) {
        static_assert(std::is_default_constructible_v<T>,
                      "tessera: add_fields needs a default constructor, which gives the values "
                      "of the fields that a file lacks");
        static_assert(std::endian::native == std::endian::little,
                      "tessera: save files and checksums need a little-endian machine");
        require_no_link<T>();
        const std::shared_ptr<void> no_owner;
        return save_by_field(stable_name, version, type_of<T>, {no_owner, &description_of<T>()});
    }
};

template <>
struct saved_by_field<component_definition> {
    /// The type is one that the schema keeps.
    static saved_type make(const component_type& type, std::uint32_t version) {
        return save_by_field(checked_name(type.name), version, type,
                             std::make_shared<const described_at_run_time>(type));
    }
};

} // namespace tessera::detail
