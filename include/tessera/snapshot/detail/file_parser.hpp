// Builds a store from the body of a save file, trusting none of it.
#pragma once

#include <tessera/snapshot/detail/saved_types.hpp>
#include <tessera/snapshot/detail/vacant_slots.hpp>
#include <tessera/snapshot/file_format.hpp>
#include <tessera/storage/detail/row_changes.hpp>
#include <tessera/world/detail/resources.hpp>

namespace tessera::detail {

/// Each count is checked against the bytes that remain before anything is allocated for it. Rows
/// are created one by one, so it does not matter how the saving build stored a type.
class file_parser : pinned {
public:
    /// The store is new.
    file_parser(std::span<const std::byte> body, const schema_contents& types, store& data,
                resource_table& resources)
        : in_{body}, schema_{types}, data_{data}, resources_{resources}, types_{data.memory},
          columns_{data.memory}, ids_{data.memory}, values_{data.memory}, cells_{data.memory} {}
    ~file_parser() { drop_values(); }

    /// An unknown type is listed in the result and skipped, and is not an error here.
    file_result run() {
        if (read_types() && read_entities() && read_vacant_slots() && read_resources()) {
            expect(in_.remaining() == 0, "it has bytes after its resources");
        }
        for (const file_type& each : types_) {
            if (each.skipped) { result_.unknown.emplace_back(each.name); }
        }
        return std::move(result_);
    }

private:
    struct file_type {
        std::string_view name;
        std::uint32_t version = 0;
        std::uint32_t size = 0;
        const saved_type* saved = nullptr; ///< null if unknown
        component_id id = no_component;
        void* cell = nullptr; ///< where its loader builds a value
        bool skipped = false;
    };

    /// Empty where the file has none.
    struct bitmaps {
        std::span<const std::byte> present;
        std::span<const std::byte> disabled;
        bool sparse = false;

        [[nodiscard]] static bool test(std::span<const std::byte> bits, std::size_t row) noexcept {
            return !bits.empty() && (bits[row / 8] >> row % 8 & std::byte{1}) != std::byte{};
        }
        [[nodiscard]] bool has(std::size_t row) const noexcept {
            return !sparse || test(present, row);
        }
        [[nodiscard]] bool is_disabled(std::size_t row) const noexcept {
            return test(disabled, row) && has(row);
        }
    };

    struct file_column {
        file_type* type;
        bitmaps rows;
        byte_reader values;
    };

    bool reject(file_error error, std::string message) {
        result_.error = error;
        result_.message = std::move(message);
        return false;
    }
    bool reject(file_error error, const file_type& type, const std::string& complaint) {
        return reject(error, '"' + std::string{type.name} + "\" " + complaint);
    }
    /// It also notices any read that has failed.
    bool expect(bool holds, const char* otherwise = "") {
        return (holds && !in_.failed()) || reject_damaged(otherwise);
    }
    TESSERA_DETAIL_COLD bool reject_damaged(const char* cause) {
        return reject(file_error::damaged,
                      std::string{"the file is damaged: "} +
                          (in_.failed() ? "a count is larger than what follows it" : cause));
    }

    bool read_types() {
        for (std::size_t count = in_.read_count(12); count != 0; --count) {
            file_type type{.name = in_.read_string(),
                           .version = in_.read<std::uint32_t>(),
                           .size = in_.read<std::uint32_t>()};
            if (!expect(types_.empty() || types_.back().name < type.name,
                        "its types are not in order of name")) {
                return false;
            }
            type.saved = schema_.find(type.name);
            if (type.saved != nullptr) { type.id = adopt_type(data_, *type.saved->type); }
            types_.push_back(type);
        }
        return expect(true);
    }

    /// Null, with an error, unless the number is that of a type and at least `next`.
    file_type* read_type_number(std::size_t& next) {
        const std::size_t number = in_.read<std::uint32_t>();
        if (!expect(number >= next && number < types_.size(), "a type's number is out of place")) {
            return nullptr;
        }
        next = number + 1;
        return &types_[number];
    }

    bool read_entities() {
        const std::size_t slot_count = in_.read_count(4);
        if (!expect(slot_count <= entity_table::no_slot, "it has too many slots")) { return false; }
        data_.entities.records.pad_to(slot_count, entity_record{0, entity_record::vacant});
        for (std::size_t count = in_.read_count(9); count != 0; --count) {
            if (!read_archetype()) { return false; }
        }
        return expect(true);
    }

    /// Puts a slot on the free list. One that has not been mentioned yet has generation zero.
    bool claim(entity handle) {
        entity_table& table = data_.entities;
        if (!expect(handle.index() < table.records.size() && handle.generation() != 0 &&
                        table.records[handle.index()].generation == 0,
                    "a handle is invalid, or its slot is used twice")) {
            return false;
        }
        push_free_handle(table, handle);
        return true;
    }

    bool read_bitmaps(bitmaps& out, std::size_t rows, unsigned allowed) {
        const unsigned flags = in_.read<std::uint8_t>();
        out.sparse = (flags & save_format::has_present) != 0;
        if (out.sparse) { out.present = in_.read_bytes((rows + 7) / 8); }
        if ((flags & save_format::has_disabled) != 0) {
            out.disabled = in_.read_bytes((rows + 7) / 8);
        }
        return expect((flags & ~allowed) == 0, "a column has unknown flags");
    }

    bool read_archetype() {
        const std::size_t rows = in_.read_count(sizeof(entity));
        byte_reader handles{in_.read_bytes(rows * sizeof(entity))};
        bitmaps switches;
        if (!read_bitmaps(switches, rows, save_format::has_disabled)) { return false; }

        columns_.clear();
        const std::size_t column_count = in_.read_count(5);
        for (std::size_t i = 0, next = 0; i < column_count; ++i) {
            file_type* const type = read_type_number(next);
            if (type == nullptr || !read_column(*type, rows)) { return false; }
        }
        if (!expect(true)) { return false; }

        for (std::size_t row = 0; row < rows; ++row) {
            const entity handle = entity::from_bits(handles.read<std::uint64_t>());
            if (!create_entity(handle, row, switches)) { return false; }
        }
        return true;
    }

    bool read_column(file_type& type, std::size_t rows) {
        bitmaps marks;
        if (!read_bitmaps(marks, rows, save_format::has_present | save_format::has_disabled)) {
            return false;
        }
        std::uint64_t count = marks.sparse ? 0 : rows;
        for (std::size_t row = 0; marks.sparse && row < rows; ++row) {
            count += marks.has(row) ? 1U : 0U;
        }
        if (type.saved != nullptr) {
            columns_.push_back({&type, marks, in_});
        } else if (count != 0) {
            type.skipped = true;
        }
        if (type.size != save_format::counted_size) { in_.read_bytes(count * type.size); }
        for (; type.size == save_format::counted_size && count != 0 && !in_.failed(); --count) {
            next_value(type, in_);
        }
        return expect(true);
    }

    static std::span<const std::byte> next_value(const file_type& type,
                                                 byte_reader& from) noexcept {
        return from.read_bytes(type.size == save_format::counted_size ? from.read_count()
                                                                      : type.size);
    }

    bool create_entity(entity handle, std::size_t row, const bitmaps& switches) {
        if (!claim(handle)) { return false; }
        for (file_column& each : columns_) {
            if (each.rows.has(row) &&
                !stage_value(*each.type, next_value(*each.type, each.values))) {
                return false;
            }
        }
        const edge& path = data_.archetypes.edge_from(data_.archetypes.root(), ids_.view(), {});
        if (data_.chunks.room() == 0 && path.target->size() % path.target->full_rows == 0) {
            return reject(file_error::too_large,
                          "the file needs more chunks than a world can have");
        }
        create_row(data_, path, values_.data());
        drop_values();

        const location at = data_.locate(handle);
        if (switches.is_disabled(row)) { set_enabled(data_, at, *at.home->columns(), false); }
        for (const file_column& each : columns_) {
            if (each.rows.is_disabled(row)) {
                set_enabled(data_, at, *at.find(each.type->id), false);
            }
        }
        return true;
    }

    /// Appends a value of a known type to `ids_` and `values_`.
    bool stage_value(file_type& type, std::span<const std::byte> bytes) {
        const saved_type& saved = *type.saved;
        ids_.make_room(1);
        values_.make_room(1);
        const value_loader* const load = saved.loader_for(type.version);
        if (load == nullptr) {
            if (type.version != saved.version || bytes.size() != saved.type->size) {
                return reject_unreadable(type, bytes.size());
            }
            ids_.push_back(type.id);
            // Moving plain bytes only reads them.
            values_.push_back(const_cast<std::byte*>(bytes.data()));
            return true;
        }
        if (type.cell == nullptr) {
            type.cell = cells_.allocate(larger(saved.type->size, 1U), saved.type->alignment);
        }
        byte_reader value{bytes};
        (*load)(value, type.cell);
        ids_.push_back(type.id);
        values_.push_back(type.cell);
        if (value.failed() || value.remaining() != 0) {
            return reject(file_error::bad_value, type,
                          value.failed() ? "has a value that its load function could not read"
                                         : "has a value that its load function read only in part");
        }
        return true;
    }

    bool reject_unreadable(const file_type& type, std::size_t size) {
        const saved_type& saved = *type.saved;
        const std::string versions = "has version " + std::to_string(type.version) +
                                     " in the file and " + std::to_string(saved.version) +
                                     " in the schema";
        if (type.version > saved.version) {
            return reject(file_error::newer_component, type, versions);
        }
        if (type.version < saved.version) {
            return reject(file_error::missing_migration, type, versions + ", with no migration");
        }
        return reject(file_error::bad_value, type,
                      "has " + std::to_string(size) + " bytes in the file and " +
                          std::to_string(saved.type->size) +
                          " in this build; raise its version and give it a migration");
    }

    void drop_values() noexcept {
        for (std::size_t i = 0; i < values_.size(); ++i) {
            destroy_values(*data_.components[ids_[i]].type, values_[i]);
        }
        ids_.clear();
        values_.clear();
    }

    bool read_vacant_slots() {
        entity_table& table = data_.entities;
        for (std::size_t count = in_.read_count(sizeof(entity)); count != 0; --count) {
            if (!claim(entity::from_bits(in_.read<std::uint64_t>()))) { return false; }
        }
        const std::size_t retired = in_.read_count(4);
        for (std::size_t i = 0; i < retired; ++i) {
            const auto slot = in_.read<std::uint32_t>();
            if (!expect(slot < table.records.size() && table.records[slot].generation == 0,
                        "a retired slot is invalid, or is used twice")) {
                return false;
            }
            mark_retired(table, slot);
        }
        return expect(table.living + table.free_count + retired == table.records.size(),
                      "a slot is not accounted for");
    }

    bool read_resources() {
        for (std::size_t count = in_.read_count(4), next = 0; count != 0; --count) {
            file_type* const type = read_type_number(next);
            if (type == nullptr) { return false; }
            const std::span<const std::byte> bytes = next_value(*type, in_);
            if (!expect(true)) { return false; }
            if (type->saved == nullptr) {
                type->skipped = true;
                continue;
            }
            if (!stage_value(*type, bytes)) { return false; }
            resources_.set(type->id, values_[0]);
            drop_values();
        }
        return true;
    }

    byte_reader in_;
    const schema_contents& schema_;
    store& data_;
    resource_table& resources_;

    file_result result_;
    buffer<file_type> types_;
    buffer<file_column> columns_; ///< the known ones of the archetype that is being read
    buffer<component_id> ids_;    ///< of the entity that is being built
    buffer<void*> values_;
    arena cells_;
};

} // namespace tessera::detail
