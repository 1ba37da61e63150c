// The top layer of iteration: the entities of masked chunks.
#pragma once

#include <tessera/query/enumerators.hpp>

namespace tessera {

/// The wanted entities of a range of `masked_chunk`. An iterator locks the world until it reaches
/// the end or is destroyed.
template <class Source>
class entity_range {
public:
    /// Keeps a source that is a temporary, and borrows any other.
    explicit entity_range(Source&& chunks) : source_{std::forward<Source>(chunks)} {}

    /// An input iterator.
    class iterator : public detail::layer_iterator<iterator, entity> {
    public:
        /// Starts at the source's first entity.
        explicit iterator(Source& source) : from_{source.begin(), source.end()} { enter(); }

        /// The entity in hand.
        TESSERA_DETAIL_INLINE entity operator*() const noexcept { return *at_; }
        /// Goes to the next entity, as `++` does.
        TESSERA_DETAIL_INLINE void advance() {
            if (++at_ == run_end_) [[unlikely]] { leave_run(); }
        }
        /// Whether it has passed the last entity.
        [[nodiscard]] TESSERA_DETAIL_INLINE bool done() const noexcept { return at_ == run_end_; }

    private:
        void leave_run() {
            if (chosen_.masked && take_run(static_cast<detail::row_index>(at_ - rows_))) { return; }
            ++from_.at;
            enter();
        }

        void enter() {
            for (; !from_.done(); ++from_.at) {
                const masked_chunk& next = *from_.at; // may be a temporary
                chosen_ = detail::view_access::matched(next);
                if (chosen_.rows.empty()) { continue; }
                if (rows_ == nullptr) {
                    lock_ = detail::pass_lock{detail::view_access::state(next.chunk())};
                }
                rows_ = next.chunk().entities().data();
                if (take_run(chosen_.rows.first)) { return; }
            }
            lock_.unlock();
        }

        /// A chunk with no mask is one run.
        bool take_run(detail::row_index from) noexcept {
            const detail::row_range run = chosen_.run_from(from);
            at_ = rows_ + run.first;
            run_end_ = rows_ + run.last;
            return !run.empty();
        }

        const entity* at_ = nullptr;
        const entity* run_end_ = nullptr;
        const entity* rows_ = nullptr;
        detail::pass_lock lock_;
        detail::cursor<Source> from_;
        detail::matched_rows chosen_;
    };

    /// Starts a walk over the source.
    [[nodiscard]] iterator begin() { return iterator{source_.get()}; }
    /// A sentinel.
    [[nodiscard]] detail::range_end end() const noexcept { return {}; }

private:
    detail::held<Source> source_;
};
/// Borrows a source that has a name, and keeps a temporary one.
template <class Source>
entity_range(Source&&) -> entity_range<Source>;

} // namespace tessera
