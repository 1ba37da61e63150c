// One walk over the entities that all of some jobs match.
#pragma once

#include <tessera/schedule/detail/system_parts.hpp>
#include <tessera/schedule/detail/working_set.hpp>

namespace tessera::detail {

/// Looks each chunk up once, then runs the jobs in order over batches that stay in the cache.
class pass : pinned {
public:
    pass(world& source, slice<job* const> jobs);

    [[nodiscard]] const runtime_access& access() const noexcept { return access_; }
    [[nodiscard]] const query_core& query() const noexcept { return core_; }

    void make_pieces(std::uint32_t count);

    void run_whole();

    /// The stamp is taken last, so that a computed that a parameter refreshes misses no write.
    void open(std::uint32_t pieces) {
        for (job* each : jobs_) { each->open(pieces); }
        when_ = core_.begin_pass();
        const bool may_cut = jobs_.size() != 1 || !jobs_[0]->takes_batches;
        reads_ahead_ = may_cut && !narrows_ && core_.is_worth_reading_ahead();
    }

    /// `rows` starts at a block, in a chunk that the walk gave. `next` follows `home`, if any does.
    TESSERA_DETAIL_INLINE void run(std::uint32_t piece, chunk_ref home, chunk_ref next,
                                   row_range rows) {
        matched_rows chosen;
        if (!core_.wanted().select(home, rows, chosen)) { return; }
        for (std::size_t at = 0; narrows_ && at < jobs_.size(); ++at) {
            jobs_[at]->narrow(piece, home, chosen);
        }
        if (narrows_ && chosen.empty()) { return; }

        binding* const bound = bindings_.data() + width_ * piece;
        core_.bind(home, chosen, when_, bound);
        if (jobs_.size() == 1 && !reads_ahead_) {
            jobs_[0]->run(piece, home, chosen, bound);
        } else {
            run_by_batches(piece, home, next, chosen, bound);
        }
    }

    void close(std::uint32_t pieces) {
        core_.end_pass(when_, true);
        for (job* each : jobs_) { each->close(pieces); }
    }

private:
    static buffer<term_entry> terms_of(memory_resource& memory, slice<job* const> jobs);

    void run_by_batches(std::uint32_t piece, chunk_ref home, chunk_ref next, matched_rows& chosen,
                        const binding* bound) const;

    slice<job* const> jobs_;
    query_core core_;
    runtime_access access_;
    buffer<binding> bindings_;
    std::size_t width_;
    stamp when_ = 0;
    bool narrows_ = false;
    bool reads_ahead_ = false;
    working_set columns_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/schedule/detail/pass.ipp>
#endif
