// Lays a world out in the save format.
#pragma once

#include <tessera/snapshot/detail/between_changes.hpp>
#include <tessera/snapshot/detail/hash.hpp>
#include <tessera/snapshot/detail/kept_entities.hpp>
#include <tessera/snapshot/detail/saved_form.hpp>
#include <tessera/snapshot/file_format.hpp>
#include <tessera/world/detail/vacant_slots.hpp>

namespace tessera::detail {

class world_saver : pinned {
public:
    explicit world_saver(const schema_pass& pass)
        : pass_{pass}, state_{pass.state}, out_{&state_.memory}, encoder_{state_.memory},
          archetypes_{state_.memory}, types_{state_.memory}, numbers_{state_.memory},
          columns_{state_.memory} {
        require_between_changes(state_, "saved");
        for_each_archetype(state_, entity_column_id,
                           [&](archetype_ref each) { archetypes_.push_back(each); });
        choose_types();
        out_.write(save_format::magic);
        out_.write(has_layouts_ ? save_format::version : save_format::first_version);
        out_.write(std::uint64_t{0});
        write_types();
        out_.write_count(entity_index_limit(state_));
        out_.write_count(archetypes_.size());
        for (const archetype_ref each : archetypes_) { write_archetype(each); }
        write_vacant_slots();
        write_resources();

        const std::uint64_t length = out_.bytes().size() + save_format::trailer_size;
        std::memcpy(patchable_bytes(out_).data() + save_format::length_offset, &length,
                    sizeof length);
        out_.write(hash_bytes(out_.bytes()));
    }

    [[nodiscard]] std::span<const std::byte> bytes() const noexcept { return out_.bytes(); }

private:
    static constexpr std::size_t unused = ~std::size_t{0};

    struct used_type {
        const saved_type* saved;
        component_id id;
    };

    /// Visits the saved components that an archetype has values of, once for each of its chunks.
    void for_each_saved(archetype_ref type, function_ref<void(component_id)> visit) const {
        const bool is_kept = has_kept_type(state_, pass_.types, type);
        type.for_each_chunk([&](chunk_ref home) {
            home.for_each_column([&](column_ref values) {
                if (pass_.saved_as(values.id()) != nullptr && !values.is_empty() &&
                    (!is_kept || is_in_outline(pass_.types, values.type()))) {
                    visit(values.id());
                }
            });
        });
    }

    /// A load asks whether the file predates these types, so having no value must not look so.
    [[nodiscard]] bool is_always_listed(const component_type& type) const noexcept {
        for (const schema_default& each : pass_.types.defaults) {
            if (is_same_type(*each.type, type)) { return true; }
        }
        return pass_.types.keeps(type);
    }

    [[nodiscard]] const void* saved_resource(const saved_type& saved) const noexcept {
        return pass_.types.keeps(*saved.type) ? nullptr : pass_.resource(saved);
    }

    void choose_types() {
        numbers_.pad_to(state_.components.all().size(), unused);
        for (const archetype_ref each : archetypes_) {
            for_each_saved(each, [&](component_id id) { numbers_[index_of(id)] = 0; });
        }
        for (const saved_type& saved : pass_.types.types) {
            const component_id id = pass_.id_of(saved);
            const bool has_values = id != no_component && (numbers_[index_of(id)] != unused ||
                                                           saved_resource(saved) != nullptr);
            if (!has_values && !is_always_listed(*saved.type)) { continue; }
            if (id != no_component) { numbers_[index_of(id)] = types_.size(); }
            types_.push_back({&saved, id});
            has_layouts_ = has_layouts_ || !saved.layout.empty();
        }
    }

    void write_types() {
        out_.write_count(types_.size());
        for (const used_type& each : types_) {
            out_.write_string(each.saved->name);
            out_.write(each.saved->version);
            out_.write(each.saved->size);
            if (has_layouts_) { out_.write_string(as_text(each.saved->layout)); }
        }
    }

    void write_archetype(archetype_ref type) {
        out_.write_count(type.size());
        type.for_each_chunk(
            [&](chunk_ref home) { out_.write_bytes(std::as_bytes(home.entities())); });
        write_bitmaps(type, entity_column_id);

        columns_.clear();
        for_each_saved(type, [&](component_id id) { columns_.push_back(numbers_[index_of(id)]); });
        columns_.sort([](std::size_t a, std::size_t b) { return a < b; });
        std::size_t previous = unused;
        columns_.erase_if(
            [&](std::size_t number) { return std::exchange(previous, number) == number; });
        out_.write_count(columns_.size());
        for (const std::size_t number : columns_) {
            const used_type& used = types_[number];
            out_.write_count(number);
            write_bitmaps(type, used.id);
            type.for_each_chunk([&](chunk_ref home) {
                if (const column_ref values = home.find(used.id)) {
                    encoder_.write(*used.saved, values, home.rows(), out_);
                }
            });
        }
    }

    void write_bitmaps(archetype_ref type, component_id id) {
        const bool sparse = state_.components.is_sparse(id);
        bool disabled = false;
        type.for_each_chunk([&](chunk_ref home) {
            const column_ref values = home.find(id);
            disabled = disabled || (values && values.disabled_rows() != nullptr);
        });
        out_.write(static_cast<std::uint8_t>((sparse ? save_format::has_present : 0) |
                                             (disabled ? save_format::has_disabled : 0)));
        if (sparse) { write_bitmap(type, id, &column_ref::is_present); }
        if (disabled) { write_bitmap(type, id, &column_ref::is_disabled); }
    }

    void write_bitmap(archetype_ref type, component_id id,
                      bool (column_ref::*is_set)(row_index) const noexcept) {
        std::size_t position = 0;
        type.for_each_chunk([&](chunk_ref home) {
            const column_ref values = home.find(id);
            for (row_index row = 0; row < home.size(); ++row, ++position) {
                if (position % 8 == 0) { out_.write(std::byte{}); }
                if (values && (values.*is_set)(row)) {
                    patchable_bytes(out_).back() |= std::byte{1} << position % 8;
                }
            }
        });
    }

    void write_vacant_slots() {
        buffer<entity> handles{state_.memory};
        for (free_list_walk walk{state_}; const entity next = walk.next();) {
            handles.push_back(next);
        }
        out_.write_count(handles.size());
        for (; !handles.empty(); handles.pop_back()) { out_.write(handles.back().bits()); }

        buffer<std::uint32_t> retired{state_.memory};
        find_retired_slots(state_, retired);
        out_.write_count(retired.size());
        out_.write_bytes(std::as_bytes(retired.view()));
    }

    void write_resources() {
        std::size_t count = 0;
        for (const used_type& each : types_) {
            count += saved_resource(*each.saved) != nullptr ? 1U : 0U;
        }
        out_.write_count(count);
        for (std::size_t number = 0; number < types_.size(); ++number) {
            if (const void* const value = saved_resource(*types_[number].saved)) {
                out_.write_count(number);
                encoder_.write(*types_[number].saved, value, out_);
            }
        }
    }

    const schema_pass& pass_;
    const world_state& state_;
    byte_writer out_;
    value_encoder encoder_;
    buffer<archetype_ref> archetypes_;
    buffer<used_type> types_;
    buffer<std::size_t> numbers_; ///< by id, the position in `types_`
    buffer<std::size_t> columns_; ///< the numbers of those that one archetype has
    bool has_layouts_ = false;
};

} // namespace tessera::detail
