// Creating, moving and erasing rows by whole chunks.
#pragma once

#include <tessera/storage/detail/rows.hpp>

namespace tessera::detail {

/// Constructs the added components of `path` in some rows of a chunk. It does not throw.
using row_filler = function_ref<void(const edge& path, chunk& home, row_range rows)>;

/// Gives rows that have just come along `path` their added values. The edge has no sparse ones.
inline void fill_rows(const store& data, const edge& path, chunk& home, row_range rows,
                      row_filler fill) noexcept {
    for (std::size_t i = 0; i < path.added.size(); ++i) {
        const column& values = home.columns()[path.added_columns[i]];
        if (path.replaces && path.source->has(values.id)) {
            destroy_values(*values.type, values.cell(rows.first), rows.size());
        } else {
            values.note(stamp_added, rows, nullptr, data.clock.now());
        }
        values.note(stamp_written, rows, nullptr, data.clock.now());
    }
    if (fill) { fill(path, home, rows); }
}

/// Creates `count` entities along an edge from the root, and writes them to `out` unless it is
/// null. Their room has been reserved.
void create_rows(store& data, const edge& path, std::size_t count, entity* out, row_filler fill);

/// Takes every entity of the source along an edge that has no sparse components. If an allocation
/// fails, each entity has either made the whole change or none of it.
void change_rows(store& data, const edge& path, row_filler fill);

/// Destroys every entity of an archetype. The first row's slot will be the first to be reused.
void erase_rows(store& data, archetype& doomed) noexcept;

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/bulk_rows.ipp>
#endif
