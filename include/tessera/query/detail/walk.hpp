// The walk seam: going through a query's archetypes, chunks and rows.
//
// A walk selects the rows that match, and stamps them if asked. It locks nothing, so its caller
// keeps the world from changing.
#pragma once

#include <tessera/query/detail/matcher.hpp>
#include <tessera/world/detail/bulk_changes.hpp>
#include <tessera/world/detail/write_site.hpp>

namespace tessera::detail {

/// Where one chunk keeps the values of one `data_term`.
struct binding {
    void* data = nullptr; ///< null if the chunk lacks an optional component
    presence rows;        ///< set for optional terms only
    write_site site;      ///< set for `mut` terms only

    /// For an optional term.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool has(std::size_t row) const noexcept {
        return data != nullptr && rows.test(static_cast<row_index>(row));
    }
};

/// What a `binding` has as its `data`.
[[nodiscard]] inline void* data_of(column_ref values) noexcept { return values.raw().data; }

using chunk_visitor = function_ref<void(chunk_ref, const matched_rows&)>;

/// What a pass hands to its callable. Only one by rows can cut a chunk up with no effect that
/// shows.
enum class pass_unit : std::uint8_t { rows, batches };

struct cached_match {
    archetype* type;
    verdict found;
};

/// A chunk among those of a query's archetypes, skipping the archetypes that cannot match now.
class walk_position {
public:
    walk_position() = default;
    TESSERA_DETAIL_INLINE explicit walk_position(slice<const cached_match> matches) noexcept
        : match_{matches.data()}, last_{matches.data() + matches.size()} {
        skip();
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE bool done() const noexcept { return match_ == last_; }
    [[nodiscard]] TESSERA_DETAIL_INLINE const cached_match& match() const noexcept {
        return *match_;
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE chunk_ref home() const noexcept {
        return *match_->type->chunks[chunk_];
    }

    TESSERA_DETAIL_INLINE void next_chunk() noexcept {
        if (++chunk_ >= match_->type->used) { next_archetype(); }
    }
    TESSERA_DETAIL_INLINE void next_archetype() noexcept {
        ++match_;
        chunk_ = 0;
        skip();
    }

private:
    TESSERA_DETAIL_INLINE void skip() noexcept {
        while (!done() && !filter::admits(match_->found, *match_->type)) { ++match_; }
    }

    const cached_match* match_ = nullptr;
    const cached_match* last_ = nullptr;
    std::uint32_t chunk_ = 0;
};

/// Where range-for stands: a run of matching rows, and where to look for the next. It holds one
/// block's mask and not a chunk's, so that it fits in registers.
struct run_position : walk_position {
    row_index searched = 0; ///< the chunk's rows before this one have been looked at
    row_range run{};
    std::uint64_t later = 0; ///< the matches after `run` in its block
};

/// What a query asks for, and the archetypes that it has found.
class query_walk {
public:
    query_walk(world_state& state, slice<const term_entry> terms, query_options options);

    filter wanted;

    [[nodiscard]] slice<const data_term> data() const noexcept { return data_.view(); }
    [[nodiscard]] bool writes() const noexcept { return writes_; }

    /// Looks at the archetypes that are new. A walk that follows a structural change needs it.
    TESSERA_DETAIL_INLINE void refresh() {
        if (!cursor_.is_current(source_->listed)) { catch_up(); }
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE walk_position start() const noexcept {
        return walk_position{
            matches_.view().first(wanted.is_quiet(*source_) ? 0 : matches_.size())};
    }

    /// Calls `visit(archetype, is_whole)` for those that have rows. A whole one matches in every
    /// row, but for the rows that are switched off.
    template <class Visitor>
    void for_each_archetype(Visitor visit) const {
        for (walk_position at = start(); !at.done(); at.next_archetype()) {
            visit(archetype_ref{*at.match().type},
                  at.match().found == verdict::possible && !wanted.has_sparse);
        }
    }

    /// Calls `visit(chunk, next)`, whether or not a row matches. `next` is false for the last.
    template <class Visitor>
    TESSERA_DETAIL_INLINE void for_each_chunk(Visitor visit) const {
        walk_position at = start();
        for (chunk_ref home = at.done() ? chunk_ref{} : at.home(); home;) {
            at.next_chunk();
            const chunk_ref next = at.done() ? chunk_ref{} : at.home();
            visit(home, next);
            home = next;
        }
    }

    /// Visits the matches of each chunk that has any, and stamps nothing.
    void peek(chunk_visitor visit) const;
    /// The same, after `bind` for each chunk.
    void pass(stamp when, binding* bindings, chunk_visitor visit, pass_unit unit) const;

    /// Whether a pass is likely to wait for memory, and to use all that a `read_ahead` brings.
    [[nodiscard]] bool is_worth_reading_ahead() const noexcept {
        return may_outgrow_cache() && reads_past_cache();
    }
    /// False if it surely is not. This needs no `refresh`.
    [[nodiscard]] bool may_outgrow_cache() const noexcept {
        return entity_count(*source_) * row_bytes_ > cached_bytes;
    }

    /// Moves to the next run. If that is in another chunk, it binds the chunk and returns it.
    chunk_ref next_run(run_position& at, stamp when, binding* bindings) const noexcept;

    /// Finds the columns of a chunk, and stamps the rows that are about to be written. `out` may be
    /// null. Threads may call it at once for different rows.
    void bind(chunk_ref home, const matched_rows& chosen, stamp when, binding* out) const noexcept {
        binding unwanted;
        for (const data_term& each : data_) {
            const column* const values = home.raw().find(each.id, each.hint_slot);
            // It is built in place: a copy would wait for the narrower stores that it reads.
            binding& found = out != nullptr ? *out++ : unwanted;
            found = {};
            if (values != nullptr) {
                found.data = values->data;
                if (each.is_mut) {
                    found.site = {values, source_, wanted.tracks_changes() ? when : 0};
                }
                if (values->metadata != nullptr) {
                    bind_metadata(each, *values, chosen, when, found);
                }
            } else if (each.id == no_component && out != nullptr) {
                found.data = wanted.far_terms->visits_in(
                    home, static_cast<std::size_t>(&each - data_.data()));
            }
        }
    }
    /// Stamps all that a pass would, without visiting it.
    void stamp_matches(stamp when) const noexcept;

    [[nodiscard]] std::size_t count() const noexcept;
    /// How many rows match in one of its archetypes.
    [[nodiscard]] std::size_t count_in(archetype_ref type) const noexcept;
    [[nodiscard]] bool empty() const noexcept;
    /// Gathers the matches for a bulk change.
    void select_all(bulk_targets& out) const;

private:
    /// About a last-level cache. The processor's own prefetcher keeps up with what fits there.
    static constexpr std::size_t cached_bytes = std::size_t{20} << 20U;

    void catch_up();
    [[nodiscard]] bool reads_past_cache() const noexcept;
    void bind_metadata(const data_term& bound, const column& values, const matched_rows& chosen,
                       stamp when, binding& out) const noexcept;

    const world_state* source_;
    buffer<component_id> ids_;
    buffer<id_span> groups_;
    buffer<data_term> data_;
    buffer<cached_match> matches_;
    archetype_cursor cursor_;
    std::size_t row_bytes_ = 0; ///< of the values that it hands out
    bool writes_ = false;
};

/// One bit for each query of a `shared_walk`.
using member_set = std::uint64_t;
inline constexpr std::size_t most_members = 64;

/// One walk for several queries, cut into pieces for threads. Pieces follow one another in
/// iteration order and part only between blocks.
class shared_walk {
public:
    explicit shared_walk(const store& source) noexcept
        : source_{source}, members_{source.memory}, types_{source.memory}, cuts_{source.memory} {}

    /// It borrows the filter. All are included before the first `divide`.
    void include(const filter& member) { members_.push_back(&member); }

    /// Returns how many pieces there are, from one to `wanted`.
    std::uint32_t divide(std::size_t wanted);

    /// Calls `visit(chunk, next chunk, rows, members)` in order, with at most `most` rows. The
    /// members are the queries that may match some of those rows.
    template <class Visitor>
    void for_each_batch(std::uint32_t piece, row_index most, Visitor visit) const {
        const cut from = cuts_[piece];
        const cut to = cuts_[piece + 1];
        for (std::size_t at = from.type; at <= to.type && at < types_.size(); ++at) {
            const archetype& type = *types_[at].type;
            const member_set members =
                types_[at].possible | (type.has_metadata ? types_[at].excluded : 0);
            const std::size_t last = at == to.type ? to.row : type.size();
            for (std::size_t row = at == from.type ? from.row : 0; row < last;) {
                const std::size_t position = row / type.full_rows;
                const chunk_ref home = type.chunks[position];
                const auto first = static_cast<row_index>(row % type.full_rows);
                const auto count = static_cast<row_index>(
                    smaller<std::size_t>(last - row, smaller(most, home.size() - first)));
                visit(home, chunk_ref{type.chunk_after(position)}, row_range{first, first + count},
                      members);
                row += count;
            }
        }
    }

private:
    /// An archetype, and the members that gave it each `verdict`.
    struct visited {
        const archetype* type;
        member_set possible = 0;
        member_set excluded = 0;
    };
    struct cut {
        std::size_t type = 0;
        std::size_t row = 0; ///< within the archetype
    };

    void refresh();

    const store& source_;
    buffer<const filter*> members_;
    buffer<visited> types_;
    buffer<cut> cuts_;
    archetype_cursor cursor_;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/walk.ipp>
#endif
