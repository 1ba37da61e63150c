// Walks the chunks of a pass, and calls its jobs.
#pragma once

#include <tessera/query/detail/read_ahead.hpp>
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
    const read_ahead ahead{reads_ahead_ ? core_.data() : slice<const data_term>{}, home, next};
    if (jobs_.size() == 1) {
        return ahead.by_blocks(chosen, [&] { jobs_[0]->run(piece, home, chosen, bound); });
    }
    const row_range rows = chosen.rows;
    const row_index batch = columns_.batch_rows();
    const auto count = static_cast<row_index>(jobs_.size());
    for (row_index first = rows.first; first < rows.last; first = chosen.rows.last) {
        chosen.rows = {first, smaller(first + batch, rows.last)};
        const binding* own = bound;
        for (row_index at = 0; at < count; ++at) {
            // With a share of the next batch before each job, memory is never idle.
            if (reads_ahead_) {
                ahead.ask({chosen.rows.last + batch * at / count,
                           chosen.rows.last + batch * (at + 1) / count});
            }
            jobs_[at]->run(piece, home, chosen, own);
            own += jobs_[at]->width;
        }
    }
}

} // namespace tessera::detail
