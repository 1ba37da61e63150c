// Builds a world from a save file, trusting none of it.
#pragma once

#include <tessera/snapshot/detail/saved_types.hpp>
#include <tessera/snapshot/file_format.hpp>
#include <tessera/world/detail/entity_builder.hpp>
#include <tessera/world/detail/vacant_slots.hpp>

namespace tessera::detail {

/// Each count is checked against the bytes that remain before anything is allocated for it. Rows
/// are created one by one, so it does not matter how the saving build stored a type.
class file_parser : pinned {
public:
    /// The file's envelope is sound, and the world is new.
    file_parser(std::span<const std::byte> file, const schema_contents& types, world_state& state)
        : in_{file.first(file.size() - save_format::trailer_size)}, schema_{types}, state_{state},
          builder_{state}, slots_{state}, types_{&state.memory}, columns_{state.memory} {}

    /// An unknown type is listed in the result and skipped, and is not an error here. `in_order`,
    /// unless it is null, gets the entities in the order of the file.
    file_result run(buffer<entity>* in_order) {
        if (read_types() && read_entities() && read_vacant_slots() && read_resources()) {
            expect(in_.remaining() == 0, "it has bytes after its resources");
        }
        for (const file_type& each : types_) {
            if (each.skipped) { result_.unknown.emplace_back(each.name); }
        }
        if (in_order != nullptr) { in_order->append(builder_.created()); }
        builder_.keep();
        return std::move(result_);
    }

private:
    struct file_type {
        std::string_view name;
        std::uint32_t version = 0;
        std::uint32_t size = 0;
        std::span<const std::byte> layout{};
        const saved_type* saved = nullptr; ///< null if unknown
        component_id id = no_component;

        bool skipped = false;
        /// The first value chooses one of the two loaders, or neither if its bytes will do.
        bool is_open = false;
        const value_loader* load = nullptr;
        field_loader load_fields{};
        std::span<const std::size_t> bools{}; ///< as in `field_opening`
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
        in_.read_bytes(sizeof save_format::magic);
        const bool has_layouts = in_.read<std::uint32_t>() != save_format::first_version;
        in_.read_bytes(save_format::header_size - save_format::length_offset);
        for (std::size_t count = in_.read_count(12); count != 0; --count) {
            file_type type{.name = in_.read_string(),
                           .version = in_.read<std::uint32_t>(),
                           .size = in_.read<std::uint32_t>()};
            if (has_layouts) { type.layout = in_.read_bytes(in_.read_count()); }
            if (!expect(types_.empty() || types_.back().name < type.name,
                        "its types are not in order of name")) {
                return false;
            }
            type.saved = schema_.find(type.name);
            if (type.saved != nullptr) { type.id = adopt_type(state_, *type.saved->type); }
            types_.push_back(std::move(type));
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
        if (!expect(slots_.set_count(in_.read_count(4)), "it has too many slots")) { return false; }
        for (std::size_t count = in_.read_count(9); count != 0; --count) {
            if (!read_archetype()) { return false; }
        }
        return expect(true);
    }

    bool claim(entity handle) {
        return expect(slots_.push_free(handle), "a handle is invalid, or its slot is used twice");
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
            if (!each.rows.has(row)) { continue; }
            void* const value = read_value(*each.type, next_value(*each.type, each.values));
            if (!result_) { return false; }
            builder_.move_in(each.type->id, value, !each.rows.is_disabled(row));
        }
        if (switches.is_disabled(row)) { builder_.disable(entity_column_id); }
        if (!builder_.has_room()) {
            return reject(file_error::too_large,
                          "the file needs more chunks than a world can have");
        }
        builder_.create();
        return true;
    }

    /// Chooses how the values of a known type are read.
    TESSERA_DETAIL_NOINLINE bool open(file_type& type, std::size_t value_size) {
        const saved_type& saved = *type.saved;
        const bool is_current = type.version == saved.version;
        type.is_open = true;
        type.load = is_current && saved.open_fields ? nullptr : saved.loader_for(type.version);
        if (type.load != nullptr && (!is_current || type.layout.empty())) { return true; }
        if (!saved.open_fields) {
            if (type.layout.empty()) { return is_current || reject_unreadable(type, value_size); }
            return reject(file_error::bad_value, type,
                          "was saved by field; give it to the schema with add_fields");
        }
        if (!is_current && saved.version != any_version &&
            (type.version > saved.version || type.layout.empty())) {
            return reject_unreadable(type, value_size);
        }
        field_opening opening{type.size, type.layout, state_.memory};
        saved.open_fields(opening);
        type.load_fields = std::move(opening.load);
        type.bools = opening.bools;
        return opening.complaint.empty() || reject(opening.error, type, opening.complaint);
    }

    /// A value of a known type, to move from, unless it sets an error.
    void* read_value(file_type& type, std::span<const std::byte> bytes) {
        if (!type.is_open && !open(type, bytes.size())) { return nullptr; }
        if (type.load_fields && (type.bools.empty() || !are_bools(bytes.data(), type.bools))) {
            void* const value = builder_.make_value(
                type.id, [&](void* place) { type.load_fields(bytes, place, complaint_); });
            if (!complaint_.empty()) { reject(file_error::bad_value, type, complaint_); }
            return value;
        }
        if (type.load == nullptr) {
            if (bytes.size() != type.saved->type->size) { reject_unreadable(type, bytes.size()); }
            return const_cast<std::byte*>(bytes.data()); // moving plain bytes only reads them
        }
        byte_reader source{bytes};
        void* const value =
            builder_.make_value(type.id, [&](void* place) { (*type.load)(source, place); });
        if (source.failed() || source.remaining() != 0) {
            reject(file_error::bad_value, type,
                   source.failed() ? "has a value that its load function could not read"
                                   : "has a value that its load function read only in part");
        }
        return value;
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

    bool read_vacant_slots() {
        for (std::size_t count = in_.read_count(sizeof(entity)); count != 0; --count) {
            if (!claim(entity::from_bits(in_.read<std::uint64_t>()))) { return false; }
        }
        for (std::size_t count = in_.read_count(4); count != 0; --count) {
            if (!expect(slots_.retire(in_.read<std::uint32_t>()),
                        "a retired slot is invalid, or is used twice")) {
                return false;
            }
        }
        return expect(slots_.is_complete(), "a slot is not accounted for");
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
            void* const value = read_value(*type, bytes);
            if (!result_) { return false; }
            state_.resources.set(type->id, value);
        }
        return true;
    }

    byte_reader in_;
    const schema_contents& schema_;
    world_state& state_;
    entity_builder builder_;
    slot_planner slots_;

    file_result result_;
    std::string complaint_;
    std::pmr::vector<file_type> types_;
    buffer<file_column> columns_; ///< the known ones of the archetype that is being read
};

} // namespace tessera::detail
