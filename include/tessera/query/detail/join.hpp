// Terms that read other entities, as much of them as a query has to know.
//
// A *far* term leads from the entity in hand to others, by a path that a higher layer defines. Each
// way in which an entity meets all the far terms is a *visit*, so it may have none, one or several.
#pragma once

#include <tessera/query/detail/term_table.hpp>
#include <tessera/world/detail/columns.hpp>

namespace tessera::detail {

class join;
struct filter;
struct matched_rows;

/// The one argument of a class that is a template only so that its bodies are compiled by no
/// program but those that use it.
struct lazy;

/// What a join is made for.
enum class join_use : std::uint8_t {
    one_pass, ///< it watches nothing, so each refresh starts again
    passes,   ///< it looks again only at the rows that a change can reach
    changes,  ///< the same, and it notes the rows whose values were written
};

/// One step on the way to a far term's component.
struct far_path {
    /// Makes the join for all of a query's terms.
    join* (*make)(world_state&, slice<const term_entry>, query_options, join_use);
    const component_type* link; ///< what the step reads to find its way, or null
    const far_path* next;
};

struct visit_range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// What the `binding` of a far term points to.
struct chunk_visits {
    /// By row. If no row can have several visits, a row's visit has the row's number.
    const visit_range* rows = nullptr;
    /// For each visit, a pointer for each far term that has data. It is null for one that is
    /// absent.
    const void* const* values = nullptr;
};

/// The far terms of one query. It keeps a table of each row's visits, for passes to read.
class join : public pinned {
public:
    virtual void destroy() noexcept = 0;

    /// Brings the matches up to date. A row whose visits differ gets the stamp `news`, or a new one
    /// if that is zero.
    virtual void refresh(const filter& wanted, stamp news) = 0;
    /// The same for the values too. Those that the query itself writes are copied, so a pass sees
    /// them as they were when it began, in whatever order it takes the rows.
    virtual void open(const filter& wanted, stamp news) = 0;

    // These read the table.

    /// Narrows `chosen` to the rows that have a visit, and that pass the `changed` terms.
    virtual void keep(chunk_ref home, stamp since, matched_rows& chosen) const noexcept = 0;
    /// `position` counts among all the query's data terms.
    [[nodiscard]] virtual chunk_visits* visits_in(chunk_ref home,
                                                  std::size_t position) const noexcept = 0;
    /// Whether any row's visits have changed.
    [[nodiscard]] virtual bool has_news(stamp since) const noexcept = 0;
    /// One bit for each block that has a row whose visits have changed.
    [[nodiscard]] virtual std::uint64_t stale_blocks_in(chunk_ref home,
                                                        stamp since) const noexcept = 0;
    /// Those rows of a block that have visits, and whose visits have changed.
    [[nodiscard]] virtual std::uint64_t stale_rows_in(chunk_ref home, block_index block,
                                                      stamp since) const noexcept = 0;

    // These look at the world as it is now, and need the table only for `changed` terms.

    [[nodiscard]] virtual bool matches(row_ref at, stamp since) const noexcept = 0;
    /// A data term's value in the row's first visit.
    [[nodiscard]] virtual const void* first_value(row_ref at, std::size_t position) const = 0;

    /// Threads that share a query take it round `refresh` and `open`.
    mutex guard;

protected:
    join() = default;
    ~join() = default;
};

/// Owns the join of some terms, if any of them is far.
class owned_join {
public:
    owned_join() = default;
    /// Adds the far terms to `wanted`, which has been prepared.
    owned_join(world_state& state, slice<const term_entry> terms, join_use use, filter& wanted);
    owned_join(owned_join&& other) noexcept : join_{other.join_} { other.join_ = nullptr; }
    owned_join& operator=(owned_join&& other) noexcept {
        join* const taken = other.join_;
        other.join_ = join_;
        join_ = taken;
        return *this;
    }
    ~owned_join() {
        if (join_ != nullptr) { join_->destroy(); }
    }

private:
    join* join_ = nullptr;
};

/// Makes what `where` returns. The layer that has the relations defines it.
template <class Relation>
struct sources_by;

} // namespace tessera::detail
