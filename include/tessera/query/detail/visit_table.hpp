// What each row of a query reaches on other entities, and when that last changed.
#pragma once

#include <tessera/base/detail/arena.hpp>
#include <tessera/query/detail/matcher.hpp>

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
class value_copies : pinned {
public:
    explicit value_copies(memory_resource& memory) noexcept : bytes_{memory}, to_destroy_{memory} {}
    ~value_copies() { clear(); }

    /// Replaces each pointer that has a type in `types` by one to a copy.
    void replace(slice<const component_type* const> types, const void** values);
    void clear() noexcept;

private:
    struct copy {
        const component_type* type;
        void* value;
    };

    arena bytes_;
    buffer<copy> to_destroy_;
};

/// The visits of each row, by chunk index. Only the rows that have been set since they last changed
/// their entity mean anything.
class visit_table : pinned {
public:
    /// A visit has `width` values.
    visit_table(const world_state& state, std::size_t width, bool has_several) noexcept
        : state_{state}, chunks_{state.memory}, columns_{state.memory}, is_noted_{state.memory},
          found_{state.memory}, width_{width}, has_several_{has_several} {}
    ~visit_table();

    /// The stamps of one round of `set`.
    struct round {
        stamp news = 0;
        stamp since = 0; ///< a value that was written after this is news too
        bool is_all_new = false;
    };

    /// Adds a visit for the next `set`.
    void add(slice<const far_value> visit, const round& stamps);
    /// Gives a row the visits that were added since the last call.
    void set(row_ref at, const round& stamps);
    /// Leaves some rows of a block with no visit.
    void clear(chunk_ref home, block_index block, std::uint64_t rows, stamp news) noexcept;

    /// Whether a column that values lie in has moved, which leaves no stamp.
    [[nodiscard]] bool have_columns_moved() const noexcept;
    /// Comes before all the rows are set again.
    void forget_columns() noexcept;

    /// Has a chunk's visits show copies of the values that have a type in `types`.
    void show_copies(chunk_ref home, slice<const component_type* const> types,
                     value_copies& copies);

    /// Null if no row of the chunk has had a visit.
    [[nodiscard]] chunk_visits* visits_in(chunk_ref home) const noexcept { return find(home); }
    [[nodiscard]] std::uint64_t matched(chunk_ref home, block_index block) const noexcept {
        return find(home) != nullptr ? find(home)->matched.words[block] : 0;
    }
    [[nodiscard]] stamp latest() const noexcept { return latest_; }
    [[nodiscard]] std::uint64_t stale_blocks_in(chunk_ref home, stamp since) const noexcept {
        return find(home) != nullptr ? find(home)->news.newer_blocks(home.size(), since) : 0;
    }
    [[nodiscard]] bool is_stale(row_ref at, stamp since) const noexcept {
        const of_chunk* const own = find(at.home);
        return own != nullptr && at.row < own->notes.size() && own->notes[at.row].news > since;
    }

private:
    struct row_note {
        std::uint64_t hash = 0; ///< of the row's entity, and of those that its values are on
        stamp news = 0;
        std::uint32_t room = 0; ///< how many visits fit where its own are
    };
    struct of_chunk : chunk_visits {
        explicit of_chunk(memory_resource& memory) noexcept
            : ranges{memory}, notes{memory}, originals{memory}, shown{memory} {}

        buffer<visit_range> ranges;
        buffer<row_note> notes;
        buffer<const void*> originals;
        buffer<const void*> shown;
        row_mask matched{};
        stamp_track news;
    };
    struct noted_column {
        chunk_index home;
        component_id id;
        const void* data;
    };

    [[nodiscard]] of_chunk* find(chunk_ref home) const noexcept {
        return home.index() < chunks_.size() ? chunks_[home.index()] : nullptr;
    }
    of_chunk& make_room(row_ref at, std::uint32_t visits);
    void note_column(const far_value& found, std::size_t term);
    void note_news(of_chunk& own, row_index row, stamp news) noexcept;

    const world_state& state_;
    buffer<of_chunk*> chunks_;
    buffer<noted_column> columns_;
    buffer<bool> is_noted_; ///< by chunk index and term

    // What `add` has gathered.
    buffer<const void*> found_;
    std::uint32_t found_visits_ = 0;
    std::uint64_t found_hash_ = 0;
    stamp found_written_ = 0;

    std::size_t width_;
    stamp latest_ = 0;
    bool has_several_;
};

/// Visits the chunks in which a filter may match, with no cache of its archetypes.
void for_each_candidate(const store& data, const filter& wanted,
                        function_ref<void(chunk_ref)> visit);

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/visit_table.ipp>
#endif
