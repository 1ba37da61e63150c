// Creating or changing one entity along an edge, for any mix of table and sparse components.
#pragma once

#include <tessera/storage/detail/rows.hpp>

namespace tessera::detail {

/// One value to move from for each of an edge's added components.
using value_list = void* const*;

/// Brings an edge's values into a row in two steps, of which only `stage` can fail.
class arrivals : pinned {
public:
    arrivals(store& data, entity owner, const edge& path, value_list values) noexcept
        : data_{data}, owner_{owner}, path_{path}, values_{values}, cells_{data.spare_cells} {}
    ~arrivals() {
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            if (cells_[i] != nullptr) { discard(data_.components[path_.added[i]], cells_[i]); }
        }
    }

    /// Builds the sparse values for an entity that is at `from`, or new, and will live in `to`.
    void stage(location from, chunk& to);

    void place(location at) noexcept;

private:
    void discard(component_record& record, void* cell) const noexcept {
        destroy_values(*record.type, cell);
        record.pool.give_back(owner_, cell);
    }

    store& data_;
    entity owner_;
    const edge& path_;
    value_list values_;
    lease<void*> cells_;
};

/// Takes a new row for a new entity. Its values are left unset.
TESSERA_DETAIL_INLINE entity issue_row(store& data, chunk& open) noexcept {
    const row_index row = data.push_rows(open);
    return open.entities()[row] = data.entities.issue(open, row);
}

/// `path` starts at the root archetype.
entity create_row(store& data, const edge& path, value_list values);

/// Destroys a row's sparse component, if it has that.
inline void evict_sparse(const store& data, location at, component_id id) noexcept {
    const column* const sparse_column = at.home->find_sparse(id);
    if (sparse_column == nullptr || !sparse_column->is_present(at.row)) { return; }
    sparse_column->evict(at.row);
    data.note_membership(at);
}

/// Allocates what moving a row along `path` needs, and returns the chunk that it will be in.
inline chunk& prepare_change(store& data, location from, const edge& path) {
    if (path.target == path.source) { return *from.home; }
    chunk& open = data.open_chunk(*path.target);
    prepare_departure(data, from, &open);
    return open;
}

/// `path` starts at the living entity's archetype.
void change_row(store& data, entity handle, const edge& path, value_list values);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/storage/detail/row_changes.ipp>
#endif
