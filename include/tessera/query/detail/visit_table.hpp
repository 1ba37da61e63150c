// What each row of a query reaches on other entities, and when that last changed.
#pragma once

#include <tessera/base/detail/arena.hpp>
#include <tessera/query/detail/matcher.hpp>
#include <tessera/query/detail/noted_columns.hpp>

namespace tessera::detail {

/// Where one far term found its value. `values` is false if it found none.
struct far_value {
    row_ref at;
    column_ref values;

    [[nodiscard]] const void* get() const noexcept {
        return values ? values.value(at.row) : nullptr;
    }
    [[nodiscard]] entity owner() const noexcept {
        return values ? at.home.entities()[at.row] : entity{};
    }
};

using visit_receiver = function_ref<void(slice<const far_value>)>;

/// Copies of component values, which never move.
template <class Lazy>
class basic_value_copies : pinned {
public:
    explicit basic_value_copies(memory_resource& memory) noexcept
        : bytes_{memory}, to_destroy_{memory} {}
    ~basic_value_copies() { clear(); }

    /// Null for null. The type is no tag.
    [[nodiscard]] TESSERA_DETAIL_INLINE const void* of(const component_type& type,
                                                       const void* value) {
        if (value == nullptr) { return nullptr; }
        void* const made = bytes_.allocate(type.size, type.alignment);
        if (type.destroy != nullptr) { to_destroy_.make_room(1); }
        copy_value(type, made, value);
        if (type.destroy != nullptr) { to_destroy_.push_back({&type, made}); }
        return made;
    }
    void clear() noexcept;

private:
    struct copy {
        const component_type* type;
        void* value;
    };

    arena bytes_;
    buffer<copy> to_destroy_;
};
using value_copies = basic_value_copies<lazy>;

/// The visits of each row, by chunk index. Only the rows that have been given theirs since they
/// last changed their entity mean anything. Threads may fill in the rows of different chunks at
/// once.
template <class Lazy>
class basic_visit_table : pinned {
public:
    /// A visit has `width` values.
    basic_visit_table(memory_resource& memory, std::size_t width, bool has_several) noexcept
        : columns{memory}, chunks_{memory}, width_{width}, has_several_{has_several} {}
    ~basic_visit_table();

    /// Those that the values lie in, placed by chunk index and term.
    noted_columns columns;

    /// One thread's part in one refresh.
    struct round {
        stamp news = 0;
        stamp since = 0; ///< a value that was written after this is news too
        bool is_all_new = false;
        noted_columns* met = nullptr; ///< gets those that `columns` lacks
    };

    /// What is known of a row while its visits are being added.
    struct new_visits {
        row_ref at;
        std::uint32_t count = 0;
        std::uint64_t hash = 0;
        stamp written = 0;
    };

    /// Rows can be given visits only in chunks below this.
    void reserve(std::size_t chunk_limit) { chunks_.pad_to(chunk_limit, nullptr); }

    /// Asks for what `add` and `finish` touch. `at` may be false.
    TESSERA_DETAIL_INLINE void prefetch(row_ref at) const noexcept {
        at.prefetch_handle();
        const of_chunk* const own = at ? find(at.home) : nullptr;
        if (own == nullptr || at.row >= own->notes.size()) { return; }
        TESSERA_DETAIL_PREFETCH(&own->notes[at.row]);
        TESSERA_DETAIL_PREFETCH(&own->ranges[at.row]);
        TESSERA_DETAIL_PREFETCH(&own->row_news[at.row]);
        if (!has_several_) { TESSERA_DETAIL_PREFETCH(own->originals.data() + at.row * width_); }
    }

    /// Gives a row one more visit. The first replaces those that it had.
    TESSERA_DETAIL_INLINE void add(new_visits& row, const far_value* visit, const round& stamps) {
        of_chunk* own = find(row.at.home);
        if (own == nullptr || row.at.row >= own->notes.size() ||
            row.count == own->notes[row.at.row].room) [[unlikely]] {
            own = &make_room(row);
        }
        const void** out =
            own->originals.data() + (own->ranges[row.at.row].first + row.count++) * width_;
        for (std::size_t term = 0; term < width_; ++term) {
            const far_value found = visit[term];
            out[term] = found.get();
            row.hash = hash_mix(row.hash + 1, found.owner().bits());
            if (!found.values) { continue; }
            const std::size_t place = found.at.home.index() * width_ + term;
            if (!columns.has(place) && !stamps.met->has(place)) [[unlikely]] {
                stamps.met->add(place, found.at.home, found.values);
            }
            const stamp_track* const track = found.values.raw().stamps(stamp_written);
            if (track != nullptr && track->latest.get() > stamps.since &&
                found.values.id() != entity_column_id) {
                row.written = larger(row.written, track->of(found.at.row));
            }
        }
    }

    /// Follows the last `add`, and finds out whether the row has changed.
    TESSERA_DETAIL_INLINE void finish(const new_visits& row, const round& stamps) noexcept {
        const row_ref at = row.at;
        if (row.count == 0) {
            return clear(at.home, at.row / block_rows, bit_of(at.row), stamps.news);
        }
        of_chunk& own = *find(at.home);
        // If only addresses have changed, another thread may be counting the visits.
        if (own.ranges[at.row].count != row.count) { own.ranges[at.row].count = row.count; }
        const std::uint64_t hash = hash_mix(row.hash, at.home.entities()[at.row].bits());
        if (std::exchange(own.notes[at.row].hash, hash) != hash || !own.matched.test(at.row) ||
            stamps.is_all_new) {
            own.matched.words[at.row / block_rows] |= bit_of(at.row);
            note_news(own, at.row, stamps.news);
        } else if (row.written > stamps.since) {
            // A write keeps its own stamp, so that a pass does not hear of what it wrote itself.
            note_news(own, at.row, row.written);
        }
    }

    /// Leaves some rows of a block with no visit.
    void clear(chunk_ref home, block_index block, std::uint64_t rows, stamp news) noexcept;

    /// Has a chunk's visits show copies of the values that have a type in `types`.
    void show_copies(chunk_ref home, slice<const component_type* const> types,
                     value_copies& copies);

    /// Null if no row of the chunk has had a visit.
    [[nodiscard]] chunk_visits* visits_in(chunk_ref home) const noexcept { return find(home); }
    [[nodiscard]] std::uint64_t matched(chunk_ref home, block_index block) const noexcept {
        return find(home) != nullptr ? find(home)->matched.words[block] : 0;
    }
    [[nodiscard]] stamp latest() const noexcept { return latest_.get(); }
    [[nodiscard]] std::uint64_t stale_blocks_in(chunk_ref home, stamp since) const noexcept {
        return find(home) != nullptr ? find(home)->news.newer_blocks(home.size(), since) : 0;
    }
    /// Those of some rows of a block whose visits have changed.
    [[nodiscard]] std::uint64_t stale_among(chunk_ref home, block_index block, std::uint64_t rows,
                                            stamp since) const noexcept {
        return find(home) != nullptr
                   ? find(home)->news.newer(block, rows & matched(home, block), since)
                   : 0;
    }

private:
    struct row_note {
        std::uint64_t hash = 0; ///< of the row's entity, and of those that its values are on
        std::uint32_t room = 0; ///< how many visits fit where its own are
    };
    struct of_chunk : chunk_visits {
        explicit of_chunk(memory_resource& memory) noexcept
            : ranges{memory}, notes{memory}, row_news{memory}, originals{memory}, shown{memory} {}

        buffer<visit_range> ranges;
        buffer<row_note> notes;
        buffer<stamp> row_news; ///< the `rows` of `news`
        buffer<const void*> originals;
        buffer<const void*> shown;
        row_mask matched{};
        stamp_track news;
    };

    [[nodiscard]] of_chunk* find(chunk_ref home) const noexcept {
        return home.index() < chunks_.size() ? chunks_[home.index()] : nullptr;
    }
    of_chunk& make_room(const new_visits& row);
    void note_news(of_chunk& own, row_index row, stamp news) noexcept {
        own.news.put_alone(row, larger(own.row_news[row], news));
        latest_.raise(news);
    }

    buffer<of_chunk*> chunks_;
    std::size_t width_;
    stamp_cell latest_;
    bool has_several_;
};
using visit_table = basic_visit_table<lazy>;

/// Whether a filter may match in an archetype.
[[nodiscard]] inline bool is_candidate(const store& data, const filter& wanted,
                                       archetype_ref type) noexcept {
    auto& own = const_cast<archetype&>(type.raw()); // an entry cannot point to const
    return filter::admits(wanted.judge(data, {&own, own.signature}), own);
}

/// Visits the chunks in which a filter may match, with no cache of its archetypes.
void for_each_candidate(const store& data, const filter& wanted,
                        function_ref<void(chunk_ref)> visit);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/visit_table.ipp>
#endif
