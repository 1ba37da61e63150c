// A few thousand rows of one archetype.
#pragma once

#include <tessera/storage/detail/column.hpp>

namespace tessera::detail {

using column_index = std::uint32_t;
using chunk_index = std::uint32_t;

/// The rows of a chunk that may have a sparse component or an enable bit off. The others can move
/// with no look at either. A bit is cleared only when its row moves.
struct special_rows {
    std::uint64_t sparse_types = 0; ///< the `sparse_bit` of each of the chunk's sparse columns
    row_mask mask{};
    row_mask disabled{}; ///< those of them that may have an enable bit off
};

/// A row's block and a stamp, in one word.
[[nodiscard]] TESSERA_DETAIL_INLINE std::uint64_t block_time(row_index row, stamp when) noexcept {
    return when * most_blocks + row / block_rows;
}

/// The table columns follow this header in memory, sorted by id, the entity column first. Each owns
/// its array, so a bulk change can hand arrays to another archetype without copying them.
struct chunk : pinned {
    static constexpr std::size_t hint_count = 128;
    static constexpr std::size_t hint_unit = 8;

    chunk(memory_resource& memory, archetype& of, column_index width) noexcept
        : owner{&of}, column_count{width}, sparse_columns{memory} {}

    archetype* owner;
    row_index size = 0;
    row_index capacity = 0;
    chunk_index index = 0; ///< in the directory
    column_index column_count;
    special_rows* special = nullptr; ///< set if a column has `present` or `disabled` bits in use
    buffer<column> sparse_columns;
    /// A `block_time` at which a new row of that block needs no stamp, since the block has them
    /// all. Whatever gives a table column other stamps sets it to zero.
    std::uint64_t stamped_block = 0;
    /// By a type's hash, the column that probably holds it. Zero means that none does. A hint
    /// counts in `hint_unit`s, which an address can be scaled by for nothing.
    std::uint8_t hints[hint_count] = {};
    /// Whether g++, and whether clang, has described a column. One may hash a type unlike the
    /// other.
    std::uint8_t described_by[2] = {};

    [[nodiscard]] TESSERA_DETAIL_INLINE column* columns() const noexcept {
        return reinterpret_cast<column*>(const_cast<chunk*>(this) + 1);
    }
    [[nodiscard]] slice<column> table() const noexcept { return {columns(), column_count}; }
    [[nodiscard]] TESSERA_DETAIL_INLINE entity* entities() const noexcept {
        return static_cast<entity*>(static_cast<void*>(columns()->data));
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE row_range rows() const noexcept { return {0, size}; }

    [[nodiscard]] static std::uint8_t hint_slot(const component_type& type) noexcept {
        return static_cast<std::uint8_t>(type.hash % hint_count);
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE column& hinted(std::size_t slot) const noexcept {
        return *reinterpret_cast<column*>(reinterpret_cast<std::byte*>(columns()) +
                                          hints[slot] * hint_unit);
    }
    void set_hint(column_index at) noexcept {
        constexpr std::size_t units = sizeof(column) / hint_unit;
        hints[hint_slot(*columns()[at].type)] =
            static_cast<std::uint8_t>(smaller<std::size_t>(at, 255 / units) * units);
        const component_type& type = *columns()[at].type;
        if (type.module != nullptr) { described_by[type.identity.by_clang ? 1 : 0] = 1; }
    }

    /// The table column or sparse column of `T`, or null.
    template <class T>
    [[nodiscard]] TESSERA_DETAIL_INLINE column* find() const noexcept {
        if constexpr (is_sparse<T>) {
            return find_sparse(type_of<T>);
        } else {
            constexpr std::size_t slot = type_hash<T> % hint_count;
            column& likely = hinted(slot);
            if (likely.type == &type_of<T>) [[likely]] { return &likely; }
            if ((hints[slot] | described_by[compiled_by_clang ? 0 : 1]) == 0) { return nullptr; }
            return search(table(), type_of<T>);
        }
    }

    /// The table column or sparse column with this id, or null.
    [[nodiscard]] column* find(component_id id) const noexcept {
        column* found = columns();
        for (column_index width = column_count; width > 1;) {
            const column_index half = width / 2;
            found += found[half].id <= id ? half : 0;
            width -= half;
        }
        return found->id == id ? found : find_sparse(id);
    }

    /// The same, and sooner, given the `hint_slot` of its type.
    [[nodiscard]] TESSERA_DETAIL_INLINE column* find(component_id id,
                                                     std::size_t slot) const noexcept {
        column& likely = hinted(slot);
        if (likely.id == id) [[likely]] { return &likely; }
        return find(id);
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE column*
    find_sparse(const component_type& type) const noexcept {
        for (column& sparse_column : sparse_columns) {
            if (sparse_column.type == &type) [[likely]] { return &sparse_column; }
        }
        return sparse_columns.empty() ? nullptr : search(sparse_columns.view(), type);
    }
    [[nodiscard]] column* find_sparse(component_id id) const noexcept {
        for (column& sparse_column : sparse_columns) {
            if (sparse_column.id == id) { return &sparse_column; }
        }
        return nullptr;
    }

    /// Asks for a row's table values.
    TESSERA_DETAIL_INLINE void prefetch(row_index row) const noexcept {
        for (const column& values : table()) { TESSERA_DETAIL_PREFETCH(values.cell(row)); }
    }

    /// Visits the table columns, then the sparse columns.
    template <class Visitor>
    void for_each_column(Visitor visit) const {
        for (std::size_t i = 0; i < column_count + sparse_columns.size(); ++i) {
            visit(i < column_count ? columns()[i] : sparse_columns[i - column_count]);
        }
    }

private:
    [[nodiscard]] TESSERA_DETAIL_PURE TESSERA_DETAIL_NOINLINE static column*
    search(slice<column> among, const component_type& type) noexcept {
        for (column& each : among) {
            if (each.type == &type) { return &each; }
        }
        for (column& each : among) {
            if (is_same_type(*each.type, type)) { return &each; }
        }
        return nullptr;
    }
};

/// Where an entity lives.
struct location {
    chunk* home = nullptr;
    row_index row = 0;

    [[nodiscard]] TESSERA_DETAIL_INLINE bool is_special() const noexcept {
        return home->special != nullptr && home->special->mask.test(row);
    }
    /// For a special row.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool has_disabled() const noexcept {
        return home->special->disabled.test(row);
    }
    TESSERA_DETAIL_INLINE void mark_special() const noexcept {
        home->special->mask.words[row / block_rows] |= bit_of(row);
    }

    /// The column that holds this row's `T`, or null.
    template <class T>
    [[nodiscard]] TESSERA_DETAIL_INLINE column* find() const noexcept {
        column* found = home->find<T>();
        if constexpr (is_sparse<T>) {
            if (found != nullptr && !found->metadata->present->mask.test(row)) { return nullptr; }
        }
        return found;
    }
    [[nodiscard]] column* find(component_id id) const noexcept {
        column* found = home->find(id);
        return found != nullptr && found->is_present(row) ? found : nullptr;
    }
};

/// A row's value, given the data of the column of `T`, which may be const.
template <class T>
[[nodiscard]] TESSERA_DETAIL_INLINE T* value_at(void* data, std::size_t row) noexcept {
    using plain = std::remove_const_t<T>;
    if constexpr (is_sparse<plain> && !is_tag<plain>) {
        return static_cast<T*>(static_cast<const sparse_rows*>(data)->value(row));
    } else {
        return static_cast<T*>(data) + row;
    }
}

} // namespace tessera::detail
