// What the ranges of archetypes, chunks and entities are built from.
#pragma once

#include <tessera/base/detail/utility.hpp>

#include <cstddef>

namespace tessera::detail {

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

} // namespace tessera::detail
