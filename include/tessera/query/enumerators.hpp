// The layers of iteration: entities over masked chunks over chunks over archetypes.
//
// Each is a range over any range of the layer below. It keeps a source that is a temporary, and
// borrows any other.
#pragma once

#include <tessera/query/views.hpp>

namespace tessera {
namespace detail {

struct range_end {};

template <class Source>
class held {
public:
    explicit held(Source&& source) : source_{std::move(source)} {}
    Source& get() noexcept { return source_; }

private:
    Source source_;
};
template <class Source>
class held<Source&> {
public:
    explicit held(Source& source) noexcept : source_{&source} {}
    Source& get() noexcept { return *source_; }

private:
    Source* source_;
};

/// A place in a source, with the source's end.
template <class Source>
struct cursor {
    decltype(std::declval<Source&>().begin()) at;
    decltype(std::declval<Source&>().end()) last;

    [[nodiscard]] bool done() const { return at == last; }
};

/// Gives an iterator that has `advance` and `done` the rest of what a range needs.
template <class Derived, class Value>
struct layer_iterator {
    using value_type = Value;
    using difference_type = std::ptrdiff_t;

    Derived& operator++() {
        static_cast<Derived&>(*this).advance();
        return static_cast<Derived&>(*this);
    }
    void operator++(int) { ++*this; }
    friend bool operator==(const Derived& at, range_end /*end*/) { return at.done(); }
};

} // namespace detail

/// The chunks of a range of `archetype_view`.
template <class Source>
class chunk_range {
public:
    /// Keeps a source that is a temporary, and borrows any other.
    explicit chunk_range(Source&& archetypes) : source_{std::forward<Source>(archetypes)} {}

    /// An input iterator.
    class iterator : public detail::layer_iterator<iterator, chunk_view> {
    public:
        explicit iterator(Source& source) : from_{source.begin(), source.end()} { enter(); }

        chunk_view operator*() const noexcept {
            return detail::view_access::view(detail::view_access::state(current_),
                                             *detail::view_access::raw(current_).chunks[position_]);
        }
        void advance() {
            if (++position_ < detail::view_access::raw(current_).used) { return; }
            ++from_.at;
            enter();
        }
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
template <class Source>
chunk_range(Source&&) -> chunk_range<Source>;

namespace detail {

/// The rows that a query matches in a range of `chunk_view`. A chunk with none is skipped.
template <class Source>
class masked_chunk_range {
public:
    /// The chunks are of archetypes that `wanted` admits.
    masked_chunk_range(Source&& chunks, const filter& wanted)
        : source_{std::forward<Source>(chunks)}, wanted_{&wanted} {}

    class iterator : public layer_iterator<iterator, masked_chunk> {
    public:
        iterator(Source& source, const filter& wanted)
            : from_{source.begin(), source.end()}, wanted_{&wanted} {
            enter();
        }

        const masked_chunk& operator*() const noexcept { return current_; }
        void advance() {
            ++from_.at;
            enter();
        }
        [[nodiscard]] bool done() const { return from_.done(); }

    private:
        void enter() {
            while (!from_.done() && !view_access::select(*wanted_, *from_.at, current_)) {
                ++from_.at;
            }
        }

        cursor<Source> from_;
        const filter* wanted_;
        masked_chunk current_;
    };

    [[nodiscard]] iterator begin() { return iterator{source_.get(), *wanted_}; }
    [[nodiscard]] range_end end() const noexcept { return {}; }

private:
    held<Source> source_;
    const filter* wanted_;
};
template <class Source>
masked_chunk_range(Source&&, const filter&) -> masked_chunk_range<Source>;

} // namespace detail
} // namespace tessera
