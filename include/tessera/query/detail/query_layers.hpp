// What `temp_query` and `runtime_query` both offer, built on a range of matching archetypes.
#pragma once

#include <tessera/query/entity_range.hpp>

namespace tessera::detail {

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

// A *bottom* is a range of `archetype_view` that also has `state()` and `wanted()`. Each range here
// holds its bottom by value, and makes the layers between afresh for each iterator.

[[nodiscard]] inline bool admits(const filter& wanted, const world_state& state,
                                 archetype_view candidate) {
    if (&view_access::state(candidate) != &state) [[unlikely]] {
        fail({"a query was given an archetype or chunk of another world"},
             "Use it with a query over the world that it came from.");
    }
    archetype& type = view_access::raw(candidate);
    return filter::admits(wanted.judge(state, {&type, type.signature}), type);
}

/// The matching rows of a bottom's own chunks.
template <class Bottom>
class own_matches {
public:
    explicit own_matches(Bottom&& bottom) : bottom_{std::move(bottom)} {}

    [[nodiscard]] auto begin() {
        return masked_chunk_range{chunk_range{bottom_}, bottom_.wanted()}.begin();
    }
    [[nodiscard]] range_end end() const noexcept { return {}; }

private:
    Bottom bottom_;
};

/// The matching rows of chunks from anywhere.
template <class Bottom, class Source>
class given_matches {
public:
    given_matches(Bottom&& bottom, Source&& chunks)
        : bottom_{std::move(bottom)}, source_{std::forward<Source>(chunks)} {}

    [[nodiscard]] auto begin() {
        // Starting the bottom brings its far terms up to date.
        if (bottom_.wanted().far_terms != nullptr) { static_cast<void>(bottom_.begin()); }
        return masked_chunk_range{admitted{&bottom_, &source_.get()}, bottom_.wanted()}.begin();
    }
    [[nodiscard]] range_end end() const noexcept { return {}; }

private:
    /// Leaves out the chunks of archetypes that do not match, which the mask layer takes on trust.
    struct admitted {
        struct iterator : layer_iterator<iterator, chunk_view> {
            const Bottom* bottom;
            pass_lock lock;
            cursor<Source> from;
            chunk_view current;

            chunk_view operator*() const noexcept { return current; }
            void advance() {
                ++from.at;
                skip();
            }
            void skip() {
                for (; !from.done(); ++from.at) {
                    current = *from.at;
                    if (admits(bottom->wanted(), bottom->state(), current.archetype())) { return; }
                }
                lock.unlock();
            }
            [[nodiscard]] bool done() const { return from.done(); }
        };

        const Bottom* bottom;
        std::remove_reference_t<Source>* source;

        [[nodiscard]] iterator begin() const {
            iterator first{
                {}, bottom, pass_lock{bottom->state()}, {source->begin(), source->end()}, {}};
            first.skip();
            return first;
        }
        [[nodiscard]] range_end end() const noexcept { return {}; }
    };

    Bottom bottom_;
    held<Source> source_;
};

/// `Query` has `archetypes()`, which returns a bottom.
template <class Query>
class query_layers {
public:
    /// The chunks of `archetypes()`, as a range of `chunk_view`. Not all their rows need match.
    [[nodiscard]] auto chunks() const { return chunk_range{bottom()}; }

    /// The matching rows, as a range of `masked_chunk`. A chunk with none is skipped.
    [[nodiscard]] auto masked_chunks() const { return own_matches{bottom()}; }
    /// The matching rows among any range of `chunk_view`, as a range of `masked_chunk`.
    template <class Source>
    [[nodiscard]] auto masked_chunks(Source&& among) const {
        return given_matches<decltype(bottom()), Source>{bottom(), std::forward<Source>(among)};
    }

    /// The matches, as a range of `entity`.
    [[nodiscard]] auto entities() const { return entity_range{masked_chunks()}; }

    /// The matches that have a link of `Relation` to `target`, as a range of `entity`, oldest link
    /// first. It costs what the target's links do.
    template <class Relation>
    [[nodiscard]] auto where(entity target) const {
        return sources_by<Relation>::of(bottom(), target);
    }
    /// The matches that have a link to `target`, as a range of `entity`, oldest link first.
    /// `relation` is the id of its `link<R>`.
    template <std::same_as<component_id> Id>
    [[nodiscard]] auto where(Id relation, entity target) const {
        return sources_by<Id>::of(bottom(), relation, target);
    }

    /// How many entities match.
    [[nodiscard]] std::size_t count() const {
        std::size_t total = 0;
        for (const masked_chunk& each : masked_chunks()) { total += each.count(); }
        return total;
    }
    /// Whether no entity matches. It stops at the first that does.
    [[nodiscard]] bool empty() const { return masked_chunks().begin().done(); }

    /// Whether `archetypes()` would yield it: it has entities, and its types let them match.
    [[nodiscard]] bool matches(archetype_view candidate) const {
        return self().with_filter([&](const world_state& state, const filter& wanted) {
            return admits(wanted, state, candidate);
        });
    }
    /// Whether the entity is alive and matches.
    [[nodiscard]] bool matches(entity candidate) const {
        return self().with_filter([&](const world_state& state, const filter& wanted) {
            const location at = state.locate(candidate);
            return at.home != nullptr && wanted.matches(state, at);
        });
    }

private:
    friend Query;
    query_layers() = default;

    [[nodiscard]] const Query& self() const noexcept { return static_cast<const Query&>(*this); }
    [[nodiscard]] auto bottom() const { return self().archetypes(); }
};

} // namespace tessera::detail
