// The captured state of a world.
#pragma once

#include <tessera/storage/runtime_type.hpp>
#include <tessera/world/detail/image/exclusions.hpp>
#include <tessera/world/detail/image/pages.hpp>

namespace tessera::detail {

/// How values get into an image and out again. One that is filled by moving is restored once.
enum class passage : std::uint8_t { by_copy, by_move };

inline void pass_value(passage how, const component_type& type, void* to, void* from) {
    if (how == passage::by_copy) {
        copy_value(type, to, from);
    } else {
        move_value(type, to, from);
    }
}

[[nodiscard]] inline bool is_plain_bytes(const component_type& type) noexcept {
    return type.move == nullptr && type.copy == nullptr && type.destroy == nullptr;
}

/// Whether a column of this type is copied, and overwritten, as one run of bytes.
[[nodiscard]] inline bool is_plain_table(const component_type& type) noexcept {
    return !type.sparse && is_plain_bytes(type);
}

/// What the images of one world share. Ids in them are that world's.
struct image_store : pinned {
    struct kept_type {
        const component_type* type; ///< outlives the world
        const excluded_type* exclusion;
    };

    image_store(memory_resource& source, exclusions left_out, passage way)
        : pages{source}, descriptions{source}, types{source},
          excluded{keep_exclusions(descriptions, left_out)}, how{way} {}

    page_pool pages;
    arena descriptions;
    buffer<kept_type> types;
    exclusions excluded;
    passage how;

    [[nodiscard]] const kept_type& operator[](component_id id) const noexcept {
        return types[index_of(id)];
    }

    /// Takes in the types that the world has met since the last call.
    void learn(const component_registry& components) {
        for (const component_record* record : components.all().subspan(types.size())) {
            const component_type& type = *record->type;
            types.push_back({is_kept(type) ? &keep_description(descriptions, type) : &type,
                             excluded.find(type)});
        }
    }
};

/// One column of one chunk. A sparse column's pages hold the values that are present, packed. A tag
/// and an excluded type have no pages.
struct captured_column {
    std::uint32_t owners = 1;
    component_id id{};
    row_flags* present = nullptr;
    row_flags* disabled = nullptr;
    page* pages[most_pages] = {};
};

struct captured_chunk {
    row_index rows;
    std::uint32_t first_column; ///< the entity column
    std::uint32_t column_count;
};

struct captured_archetype {
    std::uint32_t first_id;
    std::uint32_t id_count;
    std::uint32_t first_chunk;
    std::uint32_t chunk_count;
};

struct captured_resource {
    component_id id;
    page* value;
};

/// It holds no record of a living entity: the entity columns say all that those would.
struct image : pinned {
    image(memory_resource& memory, image_store& common) noexcept
        : shared{common}, archetypes{memory}, ids{memory}, chunks{memory}, columns{memory},
          free_handles{memory}, retired_slots{memory}, resources{memory} {}
    ~image() { clear(); }

    image_store& shared;
    buffer<captured_archetype> archetypes; ///< those with rows, in order
    buffer<component_id> ids;
    buffer<captured_chunk> chunks;
    buffer<captured_column*> columns;
    /// The handles that the free list will give out, the next one last.
    buffer<page*> free_handles;
    buffer<std::uint32_t> retired_slots;
    buffer<captured_resource> resources;
    std::size_t slot_count = 0;
    std::size_t living = 0;
    stamp captured_at =
        0; ///< zero unless it was captured as a baseline of the world that it returns to
    std::size_t table_bytes = 0; ///< of the handles and the table components
    std::uint32_t free_count = 0;

    [[nodiscard]] id_span ids_of(const captured_archetype& type) const noexcept {
        return ids.view().subspan(type.first_id, type.id_count);
    }
    [[nodiscard]] slice<captured_chunk> chunks_of(const captured_archetype& type) const noexcept {
        return chunks.view().subspan(type.first_chunk, type.chunk_count);
    }
    [[nodiscard]] slice<captured_column*> columns_of(const captured_chunk& home) const noexcept {
        return {columns.data() + home.first_column, home.column_count};
    }

    /// Keeps its memory.
    void clear() noexcept {
        for (captured_column* each : columns) {
            if (--each->owners != 0) { continue; }
            const component_type& type = *shared[each->id].type;
            for (page* values : each->pages) { shared.pages.drop(values, type); }
            shared.pages.unmake(each->present);
            shared.pages.unmake(each->disabled);
            shared.pages.unmake(each);
        }
        for (page* handles : free_handles) { shared.pages.drop(handles, type_of<entity_column>); }
        for (const captured_resource& each : resources) {
            shared.pages.drop(each.value, *shared[each.id].type);
        }
        archetypes.clear();
        ids.clear();
        chunks.clear();
        columns.clear();
        free_handles.clear();
        retired_slots.clear();
        resources.clear();
    }
};

[[nodiscard]] TESSERA_DETAIL_INLINE entity* handles_in(const page& handles) noexcept {
    return static_cast<entity*>(static_cast<void*>(handles.data));
}

/// One of the handles in a run of pages.
[[nodiscard]] TESSERA_DETAIL_INLINE entity& handle_at(page* const* pages, std::size_t at) noexcept {
    return handles_in(*pages[at / page_rows])[at % page_rows];
}

} // namespace tessera::detail
