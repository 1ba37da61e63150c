// Range-for over a query.
//
// The enumerators keep a chunk's whole mask, which would pin an iterator in memory. This one keeps
// a block's, and hands its position to the search by value, so that the loop runs in registers.
#pragma once

#include <tessera/query/detail/row_loops.hpp>

namespace tessera::detail {

/// A run of matching rows, and where to look for the next.
struct pass_position {
    const cached_match* match = nullptr; ///< null at the end
    const cached_match* last_match = nullptr;
    std::uint32_t chunk_position = 0;
    row_range run;
    row_index searched = 0;  ///< the chunk's rows before this one have been looked at
    std::uint64_t later = 0; ///< the matches after `run` in its block
};

inline void take_run(pass_position& at, row_index block_start) noexcept {
    const auto skipped = static_cast<row_index>(std::countr_zero(at.later));
    const auto length = static_cast<row_index>(std::countr_one(at.later >> skipped));
    at.run = {block_start + skipped, block_start + skipped + length};
    at.later &= at.later + bit_of(skipped);
}

/// Moves to the next run, and sets `bound` if that is in another chunk. Returns the chunk then.
TESSERA_DETAIL_NOINLINE const chunk* find_run(const query_core& core, pass_position& at, stamp when,
                                              binding* bound) noexcept {
    if (at.later != 0) {
        take_run(at, at.run.first / block_rows * block_rows);
        return nullptr;
    }
    matched_rows chosen;
    for (; at.match != at.last_match; ++at.match, at.chunk_position = 0) {
        const archetype& type = *at.match->type;
        if (!filter::admits(at.match->found, type)) { continue; }
        for (; at.chunk_position < type.used; ++at.chunk_position, at.searched = 0) {
            const chunk& home = *type.chunks[at.chunk_position];
            const bool enters = at.searched == 0;
            if (enters) {
                if (!core.wanted().select(home, home.rows(), chosen)) { continue; }
                core.bind(home, chosen, when, bound);
                if (!chosen.masked) {
                    at.run = home.rows();
                    at.searched = home.size;
                    return &home;
                }
                at.searched = chosen.run_from(0).first / block_rows * block_rows;
            }
            while (at.searched < home.size) {
                const row_range block{at.searched, smaller(at.searched + block_rows, home.size)};
                at.searched = block.last;
                if (!core.wanted().select(home, block, chosen)) { continue; }
                // The loop's body may have made more rows match since the chunk was stamped.
                if (!enters && core.writes()) { core.bind(home, chosen, when, nullptr); }
                at.later = chosen.masked ? chosen.mask.words[block.first_block()]
                                         : block.bits_in(block.first_block());
                take_run(at, block.first);
                return enters ? &home : nullptr;
            }
        }
    }
    at = {};
    return nullptr;
}

/// It locks the world until it reaches the end or is destroyed.
template <class Loops>
class query_iterator {
public:
    using value_type = typename Loops::row;
    using difference_type = std::ptrdiff_t;

    query_iterator() = default;
    TESSERA_DETAIL_INLINE explicit query_iterator(const query_core& core)
        : core_{&core}, lock_{core.state()}, use_{core.use()}, when_{core.begin_pass()} {
        const std::span<const cached_match> matches = core.archetypes().matches;
        at_.match = matches.data();
        at_.last_match = matches.data() + matches.size();
        next_run();
    }
    query_iterator(const query_iterator&) = default;
    query_iterator& operator=(const query_iterator&) = default;
    TESSERA_DETAIL_INLINE ~query_iterator() {
        if (!done_) { core_->end_pass(when_, false); }
    }

    TESSERA_DETAIL_INLINE value_type operator*() const noexcept {
        return Loops::row_at(entities_, bound_.each, row_);
    }

    TESSERA_DETAIL_INLINE query_iterator& operator++() {
        if (++row_ == last_) [[unlikely]] { next_run(); }
        return *this;
    }
    query_iterator operator++(int) {
        const query_iterator before = *this;
        ++*this;
        return before;
    }

    TESSERA_DETAIL_INLINE friend bool operator==(const query_iterator& at,
                                                 range_end /*end*/) noexcept {
        return at.done_;
    }
    friend bool operator==(const query_iterator& a, const query_iterator& b) noexcept {
        return a.entities_ == b.entities_ && a.row_ == b.row_;
    }

private:
    struct bindings {
        binding each[Loops::width + 1];
    };

    TESSERA_DETAIL_INLINE void next_run() {
        pass_position at = at_;
        bindings bound;
        if (const chunk* const entered = find_run(*core_, at, when_, bound.each)) {
            entities_ = entered->entities();
            bound_ = bound;
        }
        at_ = at;
        row_ = at.run.first;
        last_ = at.run.last;
        if (at.match != nullptr) {
            done_ = false;
            return;
        }
        done_ = true;
        entities_ = nullptr;
        core_->end_pass(when_, true);
        lock_.unlock();
        use_.unlock();
        core_->settle_writes();
    }

    std::size_t row_ = 0;
    std::size_t last_ = 0;
    /// Given a flag that only constants are assigned to, g++ turns range-for into a loop over runs
    /// around a loop over rows, and can vectorise that.
    bool done_ = true;
    const entity* entities_ = nullptr;
    bindings bound_;
    pass_position at_;
    const query_core* core_ = nullptr;
    pass_lock lock_;
    counted_use use_;
    stamp when_ = 0;
};

} // namespace tessera::detail
