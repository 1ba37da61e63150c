// Turns the stamps of one column into a mask of rows.
#pragma once

#include <tessera/query/changed_rows.hpp>
#include <tessera/world/detail/staleness.hpp>

namespace tessera {

TESSERA_DETAIL_BODY masked_chunk changed_rows(const watch& watched, chunk_view rows, stamp moment) {
    if (&detail::view_access::state(rows) != &watched.watcher_.state()) {
        detail::fail({"changed_rows was given a watch and a chunk of different worlds"},
                     "Use a watch of the world that the chunk came from.");
    }
    const detail::chunk_ref home = detail::view_access::raw(rows);
    const detail::column_ref values = home.find(watched.watcher_.first());
    const detail::stale_rows stale{values, moment};
    const detail::row_mask* const present = values ? values.present_rows() : nullptr;

    masked_chunk changed{rows};
    detail::matched_rows& chosen = detail::view_access::matched(changed);
    if (!stale.any()) { chosen.rows = {0, 0}; }
    chosen.keep([&](detail::block_index block, std::uint64_t bits) {
        return stale.among(block, present != nullptr ? bits & present->words[block] : bits);
    });
    return changed;
}

} // namespace tessera
