// The columns seam: handles through which features read archetypes, chunks and whole columns.
//
// Each is one pointer, and lasts until the next structural change. Only the core calls `raw`.
#pragma once

#include <tessera/world/detail/world_state.hpp>

namespace tessera::detail {

/// A column's values where their type is known. A loop keeps it in a register.
template <class T>
struct typed_column {
    void* data;

    [[nodiscard]] TESSERA_DETAIL_INLINE T& operator[](row_index row) const noexcept {
        return *value_at<T>(data, row);
    }
};

/// One component's values in one chunk. It is false if the chunk has no such column.
class column_ref {
public:
    column_ref() = default;
    TESSERA_DETAIL_INLINE column_ref(const column* values) noexcept : values_{values} {}

    TESSERA_DETAIL_INLINE explicit operator bool() const noexcept { return values_ != nullptr; }
    [[nodiscard]] component_id id() const noexcept { return values_->id; }
    [[nodiscard]] const component_type& type() const noexcept { return *values_->type; }

    /// A row's value, for either storage. The row has one. Writing to it leaves no stamp.
    [[nodiscard]] TESSERA_DETAIL_INLINE void* value(row_index row) const noexcept {
        return values_->value(row);
    }
    /// The same, and quicker, where the type is known.
    template <class T>
    [[nodiscard]] TESSERA_DETAIL_INLINE T& get(row_index row) const noexcept {
        return *value_at<T>(values_->data, row);
    }
    template <class T>
    [[nodiscard]] TESSERA_DETAIL_INLINE typed_column<T> as() const noexcept {
        return {values_->data};
    }
    /// Some values of a table component, which lie side by side.
    [[nodiscard]] TESSERA_DETAIL_INLINE std::span<std::byte> bytes(row_range rows) const noexcept {
        return {values_->cell(rows.first), std::size_t{rows.size()} * values_->stride};
    }

    [[nodiscard]] bool is_present(row_index row) const noexcept { return values_->is_present(row); }
    [[nodiscard]] bool is_disabled(row_index row) const noexcept {
        return values_->is_disabled(row);
    }
    /// Null for a table component, which every row has.
    [[nodiscard]] const row_mask* present_rows() const noexcept { return values_->present_rows(); }
    /// Null if no row is disabled.
    [[nodiscard]] const row_mask* disabled_rows() const noexcept {
        return values_->disabled_rows();
    }
    /// True of a sparse component that no row of the chunk has at present.
    [[nodiscard]] bool is_empty() const noexcept {
        return present_rows() != nullptr && values_->metadata->present->count == 0;
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE const column& raw() const noexcept { return *values_; }

private:
    const column* values_ = nullptr;
};

class archetype_ref;

/// Some rows of one archetype. It is false if it names no chunk.
class chunk_ref {
public:
    chunk_ref() = default;
    TESSERA_DETAIL_INLINE chunk_ref(const chunk* home) noexcept : home_{home} {}
    TESSERA_DETAIL_INLINE chunk_ref(const chunk& home) noexcept : home_{&home} {}

    TESSERA_DETAIL_INLINE explicit operator bool() const noexcept { return home_ != nullptr; }
    friend bool operator==(chunk_ref, chunk_ref) noexcept = default;

    /// Its number in the world, below `chunk_index_limit`. Another chunk may have it later.
    [[nodiscard]] TESSERA_DETAIL_INLINE chunk_index index() const noexcept { return home_->index; }
    [[nodiscard]] TESSERA_DETAIL_INLINE row_index size() const noexcept { return home_->size; }
    [[nodiscard]] TESSERA_DETAIL_INLINE row_range rows() const noexcept { return home_->rows(); }
    [[nodiscard]] TESSERA_DETAIL_INLINE entity_span entities() const noexcept {
        return {home_->entities(), home_->size};
    }
    [[nodiscard]] archetype_ref owner() const noexcept;

    /// The column of the entities themselves, whose enable bits switch whole rows.
    [[nodiscard]] column_ref handles() const noexcept { return home_->columns(); }
    [[nodiscard]] column_ref find(component_id id) const noexcept { return home_->find(id); }
    /// Visits `handles`, the table components by id, and then the sparse ones in no stated order.
    template <class Visitor>
    void for_each_column(Visitor visit) const {
        home_->for_each_column([&](const column& values) { visit(column_ref{&values}); });
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE const chunk& raw() const noexcept { return *home_; }

private:
    const chunk* home_ = nullptr;
};

/// The entities that have exactly one set of table components.
class archetype_ref {
public:
    archetype_ref(const archetype& type) noexcept : type_{&type} {}

    [[nodiscard]] std::size_t size() const noexcept { return type_->size(); }
    /// Ascending, from `entity_column_id`.
    [[nodiscard]] id_span ids() const noexcept { return type_->ids.view(); }
    [[nodiscard]] bool has(component_id id) const noexcept { return type_->has(id); }
    /// Whether it has a component that hides its entities from ordinary queries.
    [[nodiscard]] bool is_hidden() const noexcept { return type_->hidden; }
    /// Visits the chunks that have rows, in order.
    template <class Visitor>
    void for_each_chunk(Visitor visit) const {
        for (const chunk* home : type_->used_chunks()) { visit(chunk_ref{home}); }
    }

    [[nodiscard]] const archetype& raw() const noexcept { return *type_; }

private:
    const archetype* type_;
};

inline archetype_ref chunk_ref::owner() const noexcept { return *home_->owner; }

/// Where an entity lives. It is false for one that is dead.
struct row_ref {
    chunk_ref home;
    row_index row = 0;

    TESSERA_DETAIL_INLINE explicit operator bool() const noexcept {
        return static_cast<bool>(home);
    }
    /// Asks for the row's handle, if there is a row.
    TESSERA_DETAIL_INLINE void prefetch_handle() const noexcept {
        if (home) { TESSERA_DETAIL_PREFETCH(&home.entities()[row]); }
    }
    /// The same for its table values too.
    TESSERA_DETAIL_INLINE void prefetch_values() const noexcept {
        if (home) { home.raw().prefetch(row); }
    }
    /// The column that holds this row's value of a component. It is false if the row has none.
    [[nodiscard]] column_ref find(component_id id) const noexcept {
        const column_ref found = home.find(id);
        return found && found.is_present(row) ? found : column_ref{};
    }
    /// Visits the columns of the sparse components that the row has, in no stated order.
    template <class Visitor>
    void for_each_sparse(Visitor visit) const {
        for (const column& each : home.raw().sparse_columns) {
            if (each.is_present(row)) { visit(column_ref{&each}); }
        }
    }
    /// Visits the columns of the components that the row has.
    template <class Visitor>
    void for_each_component(Visitor visit) const {
        home.for_each_column([&](column_ref values) {
            if (values.id() != entity_column_id && values.is_present(row)) { visit(values); }
        });
    }
};

[[nodiscard]] TESSERA_DETAIL_INLINE row_ref row_of(const store& data, entity handle) noexcept {
    const location at = data.locate(handle);
    return {at.home, at.row};
}
/// Where an entity lives, by the index of its chunk. It is false for one that is dead.
struct row_place {
    chunk_index home = 0;
    row_index row = 0;
    bool alive = false;

    TESSERA_DETAIL_INLINE explicit operator bool() const noexcept { return alive; }
};
/// As `row_of`, without touching the chunk.
[[nodiscard]] TESSERA_DETAIL_INLINE row_place place_of(const store& data, entity handle) noexcept {
    const entity_record* const record = data.entities.find(handle);
    return record != nullptr ? row_place{record->home(), record->row(), true} : row_place{};
}
/// Asks for the memory that `row_of`, `place_of` and `is_alive` read.
TESSERA_DETAIL_INLINE void prefetch_place(const store& data, entity handle) noexcept {
    data.entities.prefetch(handle);
}
[[nodiscard]] inline bool is_alive(const store& data, entity handle) noexcept {
    return data.entities.find(handle) != nullptr;
}
/// How many entities are alive.
[[nodiscard]] inline std::size_t entity_count(const store& data) noexcept {
    return data.entities.living;
}
/// Every entity's index is below this.
[[nodiscard]] inline std::size_t entity_index_limit(const store& data) noexcept {
    return data.entities.records.size();
}

[[nodiscard]] inline std::size_t chunk_index_limit(const store& data) noexcept {
    return data.chunks.all().size();
}
/// It is false if no chunk has this index.
[[nodiscard]] TESSERA_DETAIL_INLINE chunk_ref chunk_at(const store& data,
                                                       chunk_index index) noexcept {
    return data.chunks[index];
}

/// Stamps a row's value. No other thread is using the world.
TESSERA_DETAIL_INLINE void mark_written(const store& data, column_ref values,
                                        row_index row) noexcept {
    values.raw().note_alone(stamp_written, row, data.clock.now());
}

/// The values of a sparse component that is no tag, found with no look at any chunk. It looks the
/// type up once, or each time while the world has not met it.
class sparse_values {
public:
    sparse_values() = default;
    TESSERA_DETAIL_INLINE sparse_values(const store& data, const component_type& type) noexcept
        : type_{&type}, record_{data.components.record_of(type)} {}

    /// Null if the entity has none or is dead. Writing to it leaves no stamp.
    [[nodiscard]] TESSERA_DETAIL_INLINE void* find(const store& data, entity owner) const noexcept {
        return is_alive(data, owner) ? in_slot_of(data, owner) : nullptr;
    }
    /// The same for whichever entity has this one's index now.
    [[nodiscard]] TESSERA_DETAIL_INLINE void* in_slot_of(const store& data,
                                                         entity owner) const noexcept {
        const component_record* const found = record(data);
        return found != nullptr ? found->pool.find(owner) : nullptr;
    }

    /// Asks for the memory that `find` reads.
    TESSERA_DETAIL_INLINE void prefetch_slot(const store& data, entity owner) const noexcept {
        prefetch_place(data, owner);
        if (record_ != nullptr) { record_->pool.prefetch_slot(owner); }
    }
    /// Reads that, and asks for the value.
    TESSERA_DETAIL_INLINE void prefetch_value(entity owner) const noexcept {
        if (record_ != nullptr) { record_->pool.prefetch_value(owner); }
    }

    /// For a type that the world has met.
    [[nodiscard]] component_id id(const store& data) const noexcept { return record(data)->id; }

    /// Stamps a value that the entity has. No other thread is using the world.
    TESSERA_DETAIL_INLINE void mark_written(const store& data, entity owner) const noexcept {
        if (record(data)->watchers[stamp_written] != 0) { stamp_row(data, owner); }
    }

private:
    [[nodiscard]] TESSERA_DETAIL_INLINE const component_record*
    record(const store& data) const noexcept {
        if (record_ != nullptr) [[likely]] { return record_; }
        return data.components.record_of(*type_);
    }
    void stamp_row(const store& data, entity owner) const noexcept {
        const location at = data.locate(owner);
        detail::mark_written(data, at.home->find_sparse(*type_), at.row);
    }

    const component_type* type_ = nullptr;
    const component_record* record_ = nullptr;
};

/// Visits the archetypes that have entities and a table component, in iteration order.
template <class Visitor>
void for_each_archetype(const store& data, component_id with, Visitor visit) {
    for (const archetype_entry& entry : data.listed.having(with)) {
        if (entry.type->used != 0) { visit(archetype_ref{*entry.type}); }
    }
}

/// Visits the chunks that have a value of a component, in iteration order.
inline void for_each_chunk_having(const store& data, component_id id,
                                  function_ref<void(chunk_ref, column_ref)> visit) {
    if (id == no_component) { return; }
    for_each_archetype(data, data.components.is_sparse(id) ? entity_column_id : id,
                       [&](archetype_ref type) {
                           type.for_each_chunk([&](chunk_ref home) {
                               const column_ref values = home.find(id);
                               if (values && !values.is_empty()) { visit(home, values); }
                           });
                       });
}

/// The memory of one archetype, or of the pool of one sparse component.
struct footprint {
    id_span components;
    bool is_pool = false;
    std::size_t entities = 0;
    std::size_t chunks = 0; ///< spare ones too
    std::size_t used = 0;   ///< bytes of living values and handles
    std::size_t held = 0;   ///< bytes allocated
};

/// Visits the archetypes and the pools that hold any memory.
void for_each_footprint(const store& data, function_ref<void(const footprint&)> visit);

[[nodiscard]] inline std::size_t entity_table_bytes(const store& data) noexcept {
    return data.entities.records.capacity() * sizeof(entity_record);
}

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/world/detail/footprint.ipp>
#endif
