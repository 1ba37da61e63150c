// Chooses how the values of a type lie in a save, and writes them so.
#pragma once

#include <tessera/fields/detail/layout.hpp>

#include <algorithm>

namespace tessera::detail {

/// A value is *flat* if its fields are the whole of it and lie inside it. A save then has its bytes
/// as they are in memory, with zeros for padding. Any other is written one field after another.
[[nodiscard]] inline bool is_flat(const field_type& type) {
    if (type.kind == field_kind::array) { return is_flat(*type.element()); }
    if (type.kind != field_kind::structure) { return type.kind < field_kind::string; }
    std::size_t end = 0;
    for (const field_info& each : type.fields()) {
        if (each.offset < end || !is_flat(*each.type)) { return false; }
        end = each.offset + each.size;
    }
    return type.is_trivial && type.has_only_fields();
}

/// Calls `visit` with the type and the offset of each number, bool, enum and handle in a flat type.
inline void for_each_leaf(const field_type& type, std::size_t offset,
                          function_ref<void(const field_type&, std::size_t)> visit) {
    if (is_leaf(type.kind)) { visit(type, offset); }
    for (const field_info& each : type.fields()) {
        for_each_leaf(*each.type, offset + each.offset, visit);
    }
    for (std::size_t i = 0, count = type.count(nullptr); i < count; ++i) {
        for_each_leaf(*type.element(), offset + i * type.element()->size, visit);
    }
}

class field_writer {
public:
    explicit field_writer(const field_type& type) : layout_{*std::pmr::new_delete_resource()} {
        layout_.root = position_of(type);
        // The table grows meanwhile, and with it the containers whose contents are yet to come.
        for (std::size_t at = 0; at < sources_.size(); ++at) {
            const field_type& container = *sources_[at].type;
            if (!has_count(container.kind)) { continue; }
            const std::uint32_t element = position_of(*container.element());
            const std::uint32_t key =
                container.key() != nullptr ? position_of(*container.key()) : 0;
            layout_.types[at].element = element;
            layout_.types[at].key = key;
        }
    }

    [[nodiscard]] const stored_layout& layout() const noexcept { return layout_; }

    void write(const void* value, byte_writer& out) const { write(layout_.root, value, out, 0); }

private:
    /// What an entry of the table stands for in this program.
    struct source {
        const field_type* type;
        bool is_copied; ///< it is flat and has no padding
    };

    std::uint32_t position_of(const field_type& type) {
        for (std::uint32_t at = 0; at < sources_.size(); ++at) {
            if (sources_[at].type == &type) { return at; }
        }
        stored_type stored{*std::pmr::new_delete_resource()};
        stored.kind = type.kind;
        bool is_copied = is_flat(type);
        if (type.kind == field_kind::structure) {
            is_copied = add_fields(type, stored);
        } else if (type.kind == field_kind::array) {
            stored.size = static_cast<std::uint32_t>(type.count(nullptr));
            stored.element = position_of(*type.element());
            is_copied = sources_[stored.element].is_copied;
        } else if (type.kind < field_kind::string) {
            stored.size = static_cast<std::uint32_t>(type.size);
        }
        if (type.kind == field_kind::enumeration) { add_enumerators(type, stored); }
        if (!layout_.add(std::move(stored))) {
            fail({type.name, " is too large for a save file"}, "Keep a value under 4 GiB.");
        }
        sources_.push_back({&type, is_copied});
        return static_cast<std::uint32_t>(sources_.size() - 1);
    }

    /// Returns whether the struct can be copied as it is.
    bool add_fields(const field_type& type, stored_type& stored) {
        const bool flat = is_flat(type);
        bool is_copied = flat;
        std::size_t end = 0;
        for (const field_info& each : type.fields()) {
            require_own_name(type, each.name, &each == type.find_field(each.name));
            const auto gap = static_cast<std::uint32_t>(flat ? each.offset - end : 0);
            stored.fields.push_back({each.name, gap, position_of(*each.type)});
            is_copied = is_copied && gap == 0 && sources_[stored.fields.back().type].is_copied;
            end = each.offset + each.size;
        }
        // Every value has a byte at least, so that the time to read a file follows its size.
        stored.size = static_cast<std::uint32_t>(flat ? type.size - end : end == 0 ? 1 : 0);
        return is_copied && stored.size == 0;
    }

    void add_enumerators(const field_type& type, stored_type& stored) {
        stored.element = position_of(*type.element());
        for (const enumerator& each : type.enumerators()) {
            require_own_name(type, each.name, &each == type.find_enumerator(each.name));
            const auto place = std::partition_point(
                stored.enumerators.begin(), stored.enumerators.end(),
                [&](const stored_enumerator& other) { return other.bits <= each.bits; });
            stored.enumerators.insert(place, {each.name, each.bits});
        }
    }

    static void require_own_name(const field_type& type, std::string_view name, bool is_first) {
        if (!is_first || name.empty()) {
            fail({type.name, " has the name \"", name, "\" twice, or has an empty one"},
                 "Give each field and each enumerator a name of its own.");
        }
    }

    static void write_zeros(std::size_t count, byte_writer& out) {
        for (; count != 0; --count) { out.write(std::byte{}); }
    }

    void write(std::uint32_t position, const void* value, byte_writer& out, int depth) const {
        const field_type& type = *sources_[position].type;
        const stored_type& stored = layout_.types[position];
        if (depth > most_nested_values) {
            fail(
                {"a value of ", sources_[layout_.root].type->name, " is nested more than 512 deep"},
                "Keep so deep a tree as entities, or give the type a save and a load function.");
        }
        if (sources_[position].is_copied) {
            out.write_bytes({static_cast<const std::byte*>(value), type.size});
        } else if (type.kind == field_kind::string) {
            out.write_string(std::get<std::string_view>(type.get(value)));
        } else if (type.kind == field_kind::structure) {
            const field_info* member = type.fields().data();
            for (const stored_field& each : stored.fields) {
                write_zeros(each.gap, out);
                write(each.type, (member++)->in(value), out, depth + 1);
            }
            write_zeros(stored.size, out);
        } else {
            write_elements(type, stored, value, out, depth + 1);
        }
    }

    void write_elements(const field_type& type, const stored_type& stored, const void* value,
                        byte_writer& out, int depth) const {
        const std::size_t count = type.count(value);
        if (has_count(type.kind)) { out.write_count(count); }
        const source& held = sources_[stored.element];
        if (const void* const first = type.data(value); first != nullptr && held.is_copied) {
            out.write_bytes({static_cast<const std::byte*>(first), count * held.type->size});
            return;
        }
        type.read_each(value, [&](const void* key, const void* element) {
            if (key != nullptr) { write(stored.key, key, out, depth); }
            write(stored.element, element, out, depth);
        });
    }

    stored_layout layout_;
    std::vector<source> sources_; ///< one for each entry of the table
};

} // namespace tessera::detail
