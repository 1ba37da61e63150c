// Range-for over a query.
//
// The enumerators keep a chunk's whole mask, which would pin an iterator in memory. This one keeps
// a `run_position`, and hands it to the search by value, so that the loop runs in registers.
#pragma once

#include <tessera/query/detail/row_loops.hpp>

namespace tessera::detail {

/// It locks the world until it reaches the end or is destroyed.
template <class Loops>
class query_iterator {
public:
    using value_type = typename Loops::row;
    using difference_type = std::ptrdiff_t;

    query_iterator() = default;
    TESSERA_DETAIL_INLINE explicit query_iterator(const query_core& core)
        : core_{&core}, lock_{core.state()}, use_{core.use()}, when_{core.begin_pass()} {
        at_ = {core.walk().start()};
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
        run_position at = at_;
        bindings bound;
        if (const chunk_ref entered = core_->next_run(at, when_, bound.each)) {
            entities_ = entered.raw().entities();
            bound_ = bound;
        }
        at_ = at;
        row_ = at.run.first;
        last_ = at.run.last;
        if (!at.done()) {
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
    run_position at_;
    const query_core* core_ = nullptr;
    pass_lock lock_;
    counted_use use_;
    stamp when_ = 0;
};

} // namespace tessera::detail
