// Writes a world in the save format.
#pragma once

#include <tessera/snapshot/detail/between_changes.hpp>
#include <tessera/snapshot/detail/hash.hpp>
#include <tessera/snapshot/detail/saved_form.hpp>
#include <tessera/snapshot/detail/vacant_slots.hpp>
#include <tessera/snapshot/file_format.hpp>

namespace tessera {
namespace detail {

class world_saver : pinned {
public:
    explicit world_saver(const schema_pass& pass)
        : pass_{pass}, state_{pass.state}, out_{&state_.memory}, encoder_{state_.memory},
          archetypes_{state_.memory}, types_{state_.memory} {
        require_between_changes(state_, "saved");
        choose_archetypes();
        choose_types();
        out_.write(save_format::magic);
        out_.write(save_format::version);
        out_.write(std::uint64_t{0});
        write_types();
        out_.write_count(state_.entities.records.size());
        out_.write_count(archetypes_.size());
        for (const archetype* each : archetypes_) { write_archetype(*each); }
        write_vacant_slots();
        write_resources();

        const std::uint64_t length = out_.bytes().size() + save_format::trailer_size;
        std::memcpy(patchable_bytes(out_).data() + save_format::length_offset, &length,
                    sizeof length);
        out_.write(hash_bytes(out_.bytes()));
    }

    [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return out_.bytes(); }

private:
    struct used_type {
        const saved_type* saved;
        component_id id;
    };

    void choose_archetypes() {
        for (const archetype_entry& entry : state_.listed.all()) {
            if (entry.type->used != 0) { archetypes_.push_back(entry.type); }
        }
    }

    void choose_types() {
        for (const saved_type& saved : pass_.types.types) {
            const component_id id = pass_.id_of(saved);
            bool used = pass_.resource(saved) != nullptr;
            for (std::size_t i = 0; !used && i < archetypes_.size(); ++i) {
                used = has_column(*archetypes_[i], id);
            }
            if (used) { types_.push_back({&saved, id}); }
        }
    }

    [[nodiscard]] bool has_column(const archetype& type, component_id id) const noexcept {
        if (!state_.components.is_sparse(id)) { return type.has(id); }
        for (const chunk* home : type.used_chunks()) {
            const column* const guest = home->find_guest(id);
            if (guest != nullptr && guest->marks->present->count != 0) { return true; }
        }
        return false;
    }

    void write_types() {
        out_.write_count(types_.size());
        for (const used_type& each : types_) {
            out_.write_string(each.saved->name);
            out_.write(each.saved->version);
            out_.write(each.saved->size);
        }
    }

    void write_archetype(const archetype& type) {
        out_.write_count(type.size());
        for (const chunk* home : type.used_chunks()) {
            out_.write_bytes(std::as_bytes(std::span{home->entities(), home->size}));
        }
        write_bitmaps(type, entity_column_id);

        std::size_t count = 0;
        for (const used_type& each : types_) { count += has_column(type, each.id) ? 1U : 0U; }
        out_.write_count(count);
        for (std::size_t number = 0; number < types_.size(); ++number) {
            const auto [saved, id] = types_[number];
            if (!has_column(type, id)) { continue; }
            out_.write_count(number);
            write_bitmaps(type, id);
            for (const chunk* home : type.used_chunks()) {
                const column* const values = home->find(id);
                if (values != nullptr) { encoder_.write(*saved, *values, home->rows(), out_); }
            }
        }
    }

    void write_bitmaps(const archetype& type, component_id id) {
        const bool sparse = state_.components.is_sparse(id);
        bool disabled = false;
        for (const chunk* home : type.used_chunks()) {
            const column* const values = home->find(id);
            disabled = disabled || (values != nullptr && values->disabled_rows() != nullptr);
        }
        out_.write(static_cast<std::uint8_t>((sparse ? save_format::has_present : 0) |
                                             (disabled ? save_format::has_disabled : 0)));
        if (sparse) { write_bitmap(type, id, &column::is_present); }
        if (disabled) { write_bitmap(type, id, &column::is_disabled); }
    }

    void write_bitmap(const archetype& type, component_id id,
                      bool (column::*is_set)(row_index) const noexcept) {
        std::size_t position = 0;
        for (const chunk* home : type.used_chunks()) {
            const column* const values = home->find(id);
            for (row_index row = 0; row < home->size; ++row, ++position) {
                if (position % 8 == 0) { out_.write(std::byte{}); }
                if (values != nullptr && (values->*is_set)(row)) {
                    patchable_bytes(out_).back() |= std::byte{1} << position % 8;
                }
            }
        }
    }

    void write_vacant_slots() {
        buffer<entity> handles{state_.memory};
        for (free_list_walk walk{state_.entities}; const entity next = walk.next();) {
            handles.push_back(next);
        }
        out_.write_count(handles.size());
        for (; !handles.empty(); handles.pop_back()) { out_.write(handles.back().bits()); }

        buffer<std::uint32_t> retired{state_.memory};
        find_retired_slots(state_.entities, retired);
        out_.write_count(retired.size());
        out_.write_bytes(std::as_bytes(retired.view()));
    }

    void write_resources() {
        std::size_t count = 0;
        for (const used_type& each : types_) {
            count += pass_.resource(*each.saved) != nullptr ? 1U : 0U;
        }
        out_.write_count(count);
        for (std::size_t number = 0; number < types_.size(); ++number) {
            if (const void* const value = pass_.resource(*types_[number].saved)) {
                out_.write_count(number);
                encoder_.write(*types_[number].saved, value, out_);
            }
        }
    }

    const schema_pass& pass_;
    const world_state& state_;
    byte_writer out_;
    value_encoder encoder_;
    buffer<const archetype*> archetypes_;
    buffer<used_type> types_;
};

} // namespace detail

/// The bytes of a save file. A type that the world holds and the schema does not mention is
/// refused.
[[nodiscard]] inline std::vector<std::byte> save(const world& source, const schema& types) {
    const detail::schema_pass pass{source, types, "saved the world"};
    detail::world_saver saver{pass};
    return {saver.bytes().begin(), saver.bytes().end()};
}

} // namespace tessera
