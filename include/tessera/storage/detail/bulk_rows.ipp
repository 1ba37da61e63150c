// The bodies of bulk_rows.hpp.
#pragma once

#include <tessera/storage/detail/bulk_rows.hpp>

namespace tessera::detail {

TESSERA_DETAIL_BODY void create_rows(store& data, const edge& path, std::size_t count, entity* out,
                                     row_filler fill) {
    while (count != 0) {
        chunk& open = data.open_chunk(*path.target);
        const auto taken =
            static_cast<row_index>(smaller<std::size_t>(count, open.capacity - open.size));
        const row_index first = data.push_rows(open, taken);
        const row_range rows{first, first + taken};
        data.entities.issue(open, rows);
        data.note_membership(open, rows);
        fill_rows(data, path, open, rows, fill);
        if (out != nullptr) {
            std::memcpy(out, open.entities() + first, taken * sizeof(entity));
            out += taken;
        }
        count -= taken;
    }
}

/// Hands a chunk's rows to an empty chunk of equal capacity by trading arrays. No value moves and
/// no entity record changes.
inline void hand_over(store& data, chunk& from, chunk& to, const edge& path) noexcept {
    for (column_index i = 0; i < from.column_count; ++i) {
        if (path.destinations[i] == no_column) {
            from.columns()[i].clear(from.size);
        } else {
            std::swap(from.columns()[i], to.columns()[path.destinations[i]]);
        }
    }
    from.sparse_columns.swap(to.sparse_columns);
    std::swap(from.special, to.special);
    from.stamped_block = to.stamped_block = 0;
    data.chunks.swap_indexes(from, to);
    to.size = std::exchange(from.size, 0);
    data.note_membership(from, to.rows());
    data.note_membership(to, to.rows());
}

/// Hands over the source's first `count` chunks. They go before a partly filled tail of the target.
inline void hand_over_chunks(store& data, const edge& path, std::uint32_t count, row_filler fill) {
    archetype& source = *path.source;
    archetype& target = *path.target;
    for (std::uint32_t i = 0; i < count; ++i) {
        chunk& from = *source.chunks[i];
        const chunk& to = data.fit_chunk(target, target.used + i, from.capacity);
        if (to.capacity > from.capacity) { data.chunks.resize(from, to.capacity); }
    }

    source.has_metadata = target.has_metadata = source.has_metadata || target.has_metadata;
    const bool has_partial_tail = target.tail != nullptr && target.tail->size < target.full_rows;
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint32_t position = target.used + i;
        chunk& to = *target.chunks[position];
        hand_over(data, *source.chunks[i], to, path);
        fill_rows(data, path, to, to.rows(), fill);
        if (has_partial_tail) { std::swap(target.chunks[position - 1], target.chunks[position]); }
    }
    data.set_used(target, target.used + count);
    if (count < source.used) { std::swap(source.chunks[0], source.chunks[count]); }
    data.set_used(source, source.used - count);
}

TESSERA_DETAIL_BODY void change_rows(store& data, const edge& path, row_filler fill) {
    archetype& source = *path.source;
    archetype& target = *path.target;
    if (&source == &target) {
        for (chunk* each : source.used_chunks()) {
            fill_rows(data, path, *each, each->rows(), fill);
        }
        return;
    }
    if (source.full_rows == target.full_rows) {
        const auto is_whole = [](const archetype& each) {
            return each.size() % each.full_rows == 0;
        };
        const std::uint32_t count = source.used - (is_whole(source) || is_whole(target) ? 0 : 1);
        if (count != 0) { hand_over_chunks(data, path, count, fill); }
    }
    while (source.tail != nullptr) {
        const location from = last_row(source);
        chunk& open = data.open_chunk(target);
        prepare_departure(data, from, &open);
        const location to = move_row(data, from.home->entities()[from.row], from, open, path);
        fill_rows(data, path, open, {to.row, to.row + 1}, fill);
    }
}

TESSERA_DETAIL_BODY void erase_rows(store& data, archetype& doomed) noexcept {
    for (std::uint32_t position = doomed.used; position-- != 0;) {
        chunk& home = *doomed.chunks[position];
        for (row_index row = home.size; row-- != 0;) { data.entities.retire(home.entities()[row]); }
        home.for_each_column([&](const column& values) { values.clear(home.size); });
        data.note_membership(home, home.rows());
        home.size = 0;
    }
    data.set_used(doomed, 0);
}

} // namespace tessera::detail
