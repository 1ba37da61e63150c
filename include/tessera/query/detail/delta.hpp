// The delta seam: what has happened to a query's matches since a consumer last looked.
//
// Stamps belong to rows and not to entities, so a consumer that must know who left keeps its own
// members. A restore stamps what differs, like any other change.
#pragma once

#include <tessera/query/detail/query_core.hpp>

namespace tessera::detail {

/// Which entities match some terms, and the values that those terms hand out.
class query_delta : pinned {
public:
    /// `changed` and `added` among the terms count as `with`.
    query_delta(world_state& state, slice<const term_entry> terms, query_options options = {});

    [[nodiscard]] const query_core& core() const noexcept { return core_; }

    /// Whether a match has come, gone or moved, or had a value written, since `mark_seen`. It takes
    /// constant time unless a watched type, or any entity's structure, has changed.
    [[nodiscard]] bool has_changed();
    /// The same, but for the values.
    [[nodiscard]] bool has_moved() { return differs(false); }

    /// `now` is a tick of the world's clock. With `anew`, it trusts no stamp.
    void mark_seen(stamp now, bool anew);

    /// The blocks of a chunk in which a value was written or a row came, went or was switched.
    [[nodiscard]] std::uint64_t stale_blocks_in(chunk_ref home, stamp since) const noexcept;

    /// The blocks of a chunk in which a row now reaches other entities, or values that were
    /// written.
    [[nodiscard]] std::uint64_t far_stale_blocks_in(chunk_ref home, stamp since) const noexcept {
        const join* const joined = core_.wanted().far_terms;
        return joined != nullptr ? joined->stale_blocks_in(home, since) : 0;
    }

    /// Visits the matches whose values were written. A chunk comes once for each such component.
    void for_each_written(stamp since, chunk_visitor visit) const;

    /// Asks for the start of each block's values, if the blocks are too few to stream.
    void prefetch(chunk_ref home, std::uint64_t blocks) const noexcept;

private:
    /// What can change with no stamp on a match: one leaves the last row, or a restore puts the
    /// archetypes in another order.
    struct outline {
        std::size_t count = 0;
        std::uint64_t order = 0; ///< a hash

        friend bool operator==(outline, outline) noexcept = default;
    };

    [[nodiscard]] bool differs(bool values_are_stale);
    [[nodiscard]] bool may_have_moved() const;
    [[nodiscard]] outline take_outline() const;

    query_core core_;
    buffer<component_id> values_;
    watcher_list watchers_;
    stamp seen_ = 0;
    std::uint64_t replacements_ = 0; ///< the world's count at `seen_`
    outline outline_;
};

/// A set of rows that a feature chooses, with a stamp on each block for when it last changed.
class stamped_rows : pinned {
public:
    explicit stamped_rows(memory_resource& memory) noexcept : chunks_{memory} {}
    ~stamped_rows();

    void set(chunk_index index, block_index block, std::uint64_t bits, stamp when);

    /// Null if the chunk has never had one of them.
    [[nodiscard]] const row_mask* mask_of(chunk_index index) const noexcept {
        return index < chunks_.size() && chunks_[index] != nullptr ? &chunks_[index]->mask
                                                                   : nullptr;
    }
    [[nodiscard]] std::uint64_t stale_blocks_in(chunk_ref home, stamp since) const noexcept;

    /// Narrows `chosen` to these rows. Returns whether any is left.
    bool keep(chunk_ref home, matched_rows& chosen) const noexcept;

private:
    struct of_chunk {
        row_mask mask{};
        stamp_track changes;
    };

    buffer<of_chunk*> chunks_;
};

/// Some blocks of one chunk, whose rows may differ from what they were.
struct stale_blocks {
    chunk_index index;
    std::uint64_t blocks;
    /// The rows that match now. Null if there are none, or the chunk has vanished.
    const matched_rows* offered = nullptr;
    chunk_ref home{}; ///< set with `offered`
    /// Those of `blocks` that are stale only for what some of their rows reach on other entities.
    std::uint64_t far_blocks = 0;
    const join* far_terms = nullptr;
    stamp since = 0;

    /// Those of `rows_in` one of `blocks` that may differ from what they were.
    [[nodiscard]] std::uint64_t stale_rows_in(block_index block) const noexcept {
        const bool is_whole = (far_blocks & bit_of(block)) == 0;
        return rows_in(block) &
               (is_whole ? whole_block : far_terms->stale_rows_in(home, block, since));
    }

    [[nodiscard]] std::uint64_t rows_in(block_index block) const noexcept {
        return offered != nullptr && block < offered->rows.last_block() ? offered->bits_in(block)
                                                                        : 0;
    }
};

/// For a consumer that keeps something for each block of a query's matches, by chunk index.
class block_sweep : pinned {
public:
    /// Only the rows in `among` count as matches, unless it is null.
    block_sweep(world_state& state, slice<const term_entry> terms, query_options options,
                const stamped_rows* among);

    query_delta matches;

    /// The chunks that may hold a match as of the last sweep, in the order that a query takes.
    [[nodiscard]] std::span<const chunk_index> order() const noexcept { return order_.view(); }

    /// Shows `visit` the blocks that are stale since the last sweep, or `everything`, and then the
    /// chunks that have vanished. `now` is a tick of the world's clock. If `visit` throws, ask for
    /// everything next time.
    void sweep(stamp now, bool everything, function_ref<void(const stale_blocks&)> visit);

private:
    struct known_chunk {
        std::uint64_t sweep = 0; ///< the last that met it
        row_index size = 0;
    };
    struct stale_chunk {
        chunk_ref home;
        std::uint64_t blocks;
        std::uint64_t far_blocks;
    };

    void find_stale(chunk_ref home, bool everything);
    void revisit(stale_chunk found, function_ref<void(const stale_blocks&)> visit);

    const stamped_rows* among_;
    buffer<known_chunk> known_;
    buffer<chunk_index> order_;
    buffer<chunk_index> earlier_;
    buffer<stale_chunk> to_visit_;
    std::uint64_t sweeps_ = 0;
    stamp swept_ = 0;
    bool is_unfinished_ = false;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/delta.ipp>
#endif
