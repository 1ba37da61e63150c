// Decides which archetypes and which rows a query matches.
#pragma once

#include <tessera/query/detail/join.hpp>
#include <tessera/world/detail/staleness.hpp>

namespace tessera::detail {

/// Some rows of one chunk: all of `rows`, or those of them that `mask` has.
struct matched_rows {
    row_range rows;
    bool masked = false;
    row_mask mask;

    /// Leaves the mask unset.
    TESSERA_DETAIL_INLINE matched_rows() noexcept {} // NOLINT(modernize-use-equals-default)
    TESSERA_DETAIL_INLINE matched_rows(const matched_rows& other) noexcept { *this = other; }
    TESSERA_DETAIL_INLINE matched_rows& operator=(const matched_rows& other) noexcept {
        if (this == &other) { return *this; }
        rows = other.rows;
        masked = other.masked;
        for (block_index block = rows.first_block(); masked && block < rows.last_block(); ++block) {
            mask.words[block] = other.mask.words[block];
        }
        return *this;
    }
    ~matched_rows() = default;

    [[nodiscard]] const row_mask* mask_or_null() const noexcept { return masked ? &mask : nullptr; }
    [[nodiscard]] row_index count() const noexcept {
        return masked ? mask.count(rows) : rows.size();
    }
    [[nodiscard]] bool empty() const noexcept {
        return masked ? mask.find(true, rows) == rows.last : rows.empty();
    }
    /// The first unbroken run of selected rows from `row` on; empty if there is none.
    [[nodiscard]] TESSERA_DETAIL_INLINE row_range run_from(row_index row) const noexcept {
        return masked ? mask.first_run({row, rows.last}) : row_range{row, rows.last};
    }

    [[nodiscard]] std::uint64_t bits_in(block_index block) const noexcept {
        return masked ? mask.words[block] : rows.bits_in(block);
    }

    template <class Visitor>
    void for_each_run(Visitor visit) const {
        for (row_range run = run_from(rows.first); !run.empty(); run = run_from(run.last)) {
            visit(run);
        }
    }
    template <class Visitor>
    void for_each_row(Visitor visit) const {
        for_each_run([&](row_range run) {
            for (row_index row = run.first; row < run.last; ++row) { visit(row); }
        });
    }

    /// Drops the rows for which `wanted(row)` is false.
    template <class Predicate>
    void keep_if(Predicate wanted) {
        keep([&](block_index block, std::uint64_t bits) {
            for_each_bit(bits, [&](row_index bit) {
                if (!wanted(block * block_rows + bit)) { bits &= ~bit_of(bit); }
            });
            return bits;
        });
    }
    /// Replaces the bits of each block by `narrow(block, bits)`.
    template <class Narrow>
    void keep(Narrow narrow) {
        for (block_index block = rows.first_block(); block < rows.last_block(); ++block) {
            mask.words[block] = narrow(block, bits_in(block));
        }
        masked = true;
    }
};

/// The rows in which a column counts as present.
struct presence {
    const row_mask* present = nullptr;  ///< null for all
    const row_mask* disabled = nullptr; ///< null for none

    presence() = default;
    presence(column_ref values, bool ignore_enable_bits) noexcept
        : present{values.present_rows()},
          disabled{ignore_enable_bits ? nullptr : values.disabled_rows()} {}

    [[nodiscard]] TESSERA_DETAIL_INLINE bool is_total() const noexcept {
        return present == nullptr && disabled == nullptr;
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE std::uint64_t bits(block_index block) const noexcept {
        return (present != nullptr ? present->words[block] : whole_block) &
               ~(disabled != nullptr ? disabled->words[block] : 0);
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE bool test(row_index row) const noexcept {
        return (bits(row / block_rows) & bit_of(row)) != 0;
    }
};

enum class verdict : std::uint8_t {
    never,    ///< no entity of the archetype can ever match
    excluded, ///< one matches only while an excluded component of it is disabled
    possible,
};

/// What a query asks for. It borrows its ids, which may repeat, and may be `no_component`.
struct filter {
    id_span all;
    id_span none;
    slice<const id_span> any;      ///< each group needs one of its members
    id_span changed;               ///< these are in `all` too
    id_span added;                 ///< and so are these
    stamp since[stamp_kinds] = {}; ///< for `changed`, and for `added`
    query_options options;
    join* far_terms = nullptr; ///< null if no term reads other entities

    // `prepare` works these out.
    std::uint64_t signature = 0;
    bool has_sparse = false; ///< or far terms: either way, each row has to be looked at
    bool has_change_terms = false;

    /// Call it once the ids are set.
    void prepare(const component_registry& components) noexcept;

    /// The shortest list that holds every archetype that can match, in iteration order.
    [[nodiscard]] slice<const archetype_entry> candidates(const store& data) const noexcept {
        slice<const archetype_entry> shortest = data.listed.all();
        for (const component_id id : all) {
            if (!data.components.knows(id)) { return {}; }
            if (!data.components.is_sparse(id) && data.listed.having(id).size() < shortest.size()) {
                shortest = data.listed.having(id);
            }
        }
        return shortest;
    }

    /// It depends on the archetype's types alone, so it can be cached.
    [[nodiscard]] verdict judge(const store& data, const archetype_entry& entry) const noexcept {
        return (entry.signature & signature) != signature ? verdict::never
                                                          : judge_types(data, *entry.type);
    }

    /// Whether the archetype's chunks are worth looking at now.
    [[nodiscard]] TESSERA_DETAIL_INLINE static bool admits(verdict found,
                                                           const archetype& type) noexcept {
        return type.used != 0 &&
               (found == verdict::possible || (found == verdict::excluded && type.has_metadata));
    }

    [[nodiscard]] TESSERA_DETAIL_INLINE bool tracks_changes() const noexcept {
        return has_change_terms;
    }

    /// Whether every row of an admitted archetype matches, with no need to look.
    [[nodiscard]] TESSERA_DETAIL_INLINE bool takes_whole(const archetype& type) const noexcept {
        return !type.has_metadata && !has_sparse && !tracks_changes();
    }

    /// Whether a `changed` or `added` term rules out every row of the world.
    [[nodiscard]] bool is_quiet(const store& data) const noexcept {
        bool quiet = false;
        for (const component_id id : changed) {
            quiet = quiet || !is_stale(data, id, since[stamp_written]);
        }
        for (const component_id id : added) {
            quiet = quiet || !is_stale(data, id, since[stamp_added], stamp_added);
        }
        return quiet;
    }

    /// Finds the matches among some rows of an admitted archetype. Returns whether there are any.
    TESSERA_DETAIL_INLINE bool select(chunk_ref home, row_range rows,
                                      matched_rows& out) const noexcept {
        out.rows = rows;
        out.masked = false;
        return (takes_whole(*home.raw().owner) || narrow(home.raw(), out)) && !out.empty();
    }
    /// The same among all the rows of a chunk.
    TESSERA_DETAIL_INLINE bool select(chunk_ref home, matched_rows& out) const noexcept {
        return select(home, home.rows(), out);
    }

    /// Whether the living entity at `at` matches.
    [[nodiscard]] bool matches(const store& data, location at) const noexcept;
    /// The same, leaving the far terms aside.
    [[nodiscard]] bool matches_own_terms(const store& data, row_ref at) const noexcept;

    /// The part of it that only a structural change or a switch can affect.
    [[nodiscard]] filter by_structure() const noexcept {
        filter rest = *this;
        rest.changed = rest.added = {};
        rest.far_terms = nullptr;
        rest.has_change_terms = false;
        return rest;
    }

private:
    [[nodiscard]] verdict judge_types(const store& data, const archetype& type) const noexcept {
        const auto may_have = [&](component_id id) {
            return type.has(id) || (has_sparse && data.components.is_sparse(id));
        };
        if (type.hidden && !options.include_prefabs) { return verdict::never; }
        for (const component_id id : all) {
            if (!may_have(id)) { return verdict::never; }
        }
        for (const id_span group : any) {
            bool found = false;
            for (const component_id id : group) { found = found || may_have(id); }
            if (!found) { return verdict::never; }
        }
        for (const component_id id : none) {
            if (type.has(id)) {
                return options.ignore_enable_bits ? verdict::never : verdict::excluded;
            }
        }
        return verdict::possible;
    }

    /// Each of these returns false as soon as it is plain that no row matches.
    bool narrow(const chunk& home, matched_rows& out, bool by_far_terms = true) const noexcept;

    bool keep_any(const chunk& home, id_span group, matched_rows& out) const noexcept;

    bool keep_newer(const chunk& home, id_span ids, stamp_kind which,
                    matched_rows& out) const noexcept;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/matcher.ipp>
#endif
