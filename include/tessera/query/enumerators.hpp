// The layers of iteration: entities over masked chunks over chunks over archetypes.
//
// Each is a range over any range of the layer below. It keeps a source that is a temporary, and
// borrows any other.
#pragma once

#include <tessera/query/detail/range_parts.hpp>
#include <tessera/query/views.hpp>

namespace tessera {

/// The chunks of a range of `archetype_view`.
template <class Source>
class chunk_range {
public:
    /// Keeps a source that is a temporary, and borrows any other.
    explicit chunk_range(Source&& archetypes) : source_{std::forward<Source>(archetypes)} {}

    /// An input iterator.
    class iterator : public detail::layer_iterator<iterator, chunk_view> {
    public:
        /// Starts at the source's first chunk.
        explicit iterator(Source& source) : from_{source.begin(), source.end()} { enter(); }

        /// The chunk in hand.
        chunk_view operator*() const noexcept {
            return detail::view_access::view(detail::view_access::state(current_),
                                             *detail::view_access::raw(current_).chunks[position_]);
        }
        /// Goes to the next chunk, as `++` does.
        void advance() {
            if (++position_ < detail::view_access::raw(current_).used) { return; }
            ++from_.at;
            enter();
        }
        /// Whether it has passed the last chunk.
        [[nodiscard]] bool done() const { return from_.done(); }

    private:
        void enter() {
            for (position_ = 0; !from_.done(); ++from_.at) {
                current_ = *from_.at;
                if (detail::view_access::raw(current_).used != 0) { return; }
            }
        }

        detail::cursor<Source> from_;
        archetype_view current_;
        std::uint32_t position_ = 0;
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
chunk_range(Source&&) -> chunk_range<Source>;

} // namespace tessera
