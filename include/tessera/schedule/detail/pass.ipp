// Walks the chunks of a pass, and calls its jobs.
#pragma once

#include <tessera/schedule/detail/pass.hpp>

namespace tessera::detail {

TESSERA_DETAIL_COLD_BODY pass::pass(world& source, slice<job* const> jobs)
    : jobs_{jobs}, core_{state_of(source), terms_of(state_of(source).memory, jobs).view(), {}},
      access_{source}, bindings_{state_of(source).memory}, width_{core_.data().size()},
      columns_{state_of(source)} {
    declare_query(access_, core_);
    bindings_.pad_to(width_, {});
    for (const job* each : jobs) { narrows_ = narrows_ || each->narrows; }
    columns_.include(core_);
}

TESSERA_DETAIL_COLD_BODY void pass::make_pieces(std::uint32_t count) {
    for (job* each : jobs_) { each->make_pieces(count); }
    bindings_.pad_to(width_ * count, {});
}

TESSERA_DETAIL_BODY void pass::run_whole() {
    open(1);
    {
        // The world is not frozen if a hook or a condition takes the whole of it.
        const pass_lock lock{core_.state()};
        core_.walk().for_each_chunk(
            [&](chunk_ref home, chunk_ref next) { run(0, home, next, home.rows()); });
    }
    close(1);
}

TESSERA_DETAIL_COLD_BODY buffer<term_entry> pass::terms_of(memory_resource& memory,
                                                           slice<job* const> jobs) {
    buffer<term_entry> terms{memory};
    for (const job* each : jobs) { terms.append(each->terms); }
    return terms;
}

TESSERA_DETAIL_BODY void pass::run_by_batches(std::uint32_t piece, chunk_ref home, chunk_ref next,
                                              matched_rows& chosen, const binding* bound) const {
    const row_range rows = chosen.rows;
    const bool reads_ahead = columns_.is_worth_reading_ahead();
    for (row_index first = rows.first; first < rows.last; first = chosen.rows.last) {
        chosen.rows = {first, smaller(first + columns_.batch_rows(), rows.last)};
        const binding* own = bound;
        for (std::size_t at = 0; at < jobs_.size(); ++at) {
            if (reads_ahead) { columns_.read_ahead(home, next, chosen.rows, at, jobs_.size()); }
            jobs_[at]->run(piece, home, chosen, own);
            own += jobs_[at]->width;
        }
    }
}

} // namespace tessera::detail
