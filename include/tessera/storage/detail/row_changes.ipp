// The bodies of row_changes.hpp.
#pragma once

#include <tessera/storage/detail/row_changes.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void arrivals::stage(location from, chunk& to) {
    if (!path_.has_sparse) { return; }
    cells_.pad_to(path_.added.size(), nullptr);
    for (std::size_t i = 0; i < path_.added.size(); ++i) {
        component_record& record = data_.components[path_.added[i]];
        const component_type& type = *record.type;
        if (!type.sparse) { continue; }
        data_.chunks.open_sparse_column(to, record.id);
        const column* const old = from.home != nullptr ? from.find(record.id) : nullptr;
        if (type.size == 0) { continue; }
        if (old != nullptr && (type.nothrow_move || type.assign != nullptr)) { continue; }
        void* const cell = record.pool.take(owner_);
        scope_guard undo{[&] { record.pool.give_back(owner_, cell); }};
        move_value(type, cell, values_[i]);
        undo.dismiss();
        cells_[i] = cell;
    }
    // An assignment cannot be taken back, so those that may throw come last.
    for (std::size_t i = 0; from.home != nullptr && i < path_.added.size(); ++i) {
        const component_type& type = *data_.components[path_.added[i]].type;
        const column* const old = type.assign != nullptr ? from.find(path_.added[i]) : nullptr;
        if (old == nullptr || !type.sparse) { continue; }
        old->note(stamp_written, from.row, data_.clock.now());
        type.assign(type, old->value(from.row), values_[i]);
    }
}

TESSERA_DETAIL_BODY void arrivals::place(location at) noexcept {
    for (std::size_t i = 0; i < path_.added.size(); ++i) {
        const bool in_table = path_.added_columns[i] != no_column;
        const column& values = in_table ? at.home->columns()[path_.added_columns[i]]
                                        : *at.home->find_sparse(path_.added[i]);
        const bool replaces =
            in_table ? path_.replaces && path_.source->has(values.id) : values.is_present(at.row);
        if (!in_table && cells_[i] != nullptr) {
            component_record& record = *values.metadata->component;
            if (replaces) { discard(record, record.pool.cell_of(owner_)); }
            record.pool.cell_of(owner_) = std::exchange(cells_[i], nullptr);
        } else if (in_table || values.type->nothrow_move) {
            if (replaces) { destroy_values(*values.type, values.value(at.row)); }
            move_value(*values.type, values.value(at.row), values_[i]);
        }
        if (values.metadata == nullptr) { continue; }
        if (!in_table && values.metadata->present->set(at.row, true)) {
            at.mark_special();
            data_.note_membership(at);
        }
        values.note_alone(stamp_written, at.row, data_.clock.now());
        if (!replaces) { values.note_alone(stamp_added, at.row, data_.clock.now()); }
    }
}

TESSERA_DETAIL_BODY entity create_row(store& data, const edge& path, value_list values) {
    data.entities.make_room(1);
    chunk& open = data.open_chunk(*path.target);
    arrivals arriving{data, data.entities.next(), path, values};
    arriving.stage({}, open);

    const row_index row = open.size;
    const entity created = issue_row(data, open);
    data.note_membership({&open, row});
    arriving.place({&open, row});
    return created;
}

TESSERA_DETAIL_BODY void change_row(store& data, entity handle, const edge& path,
                                    value_list values) {
    location at = data.locate(handle);
    chunk& to = prepare_change(data, at, path);
    arrivals arriving{data, handle, path, values};
    arriving.stage(at, to);

    for (const component_id id : path.has_sparse ? path.removed : id_span{}) {
        evict_sparse(data, at, id);
    }
    if (&to != at.home) { at = move_row(data, handle, at, to, path); }
    arriving.place(at);
}

} // namespace tessera::detail
