// Whether what a computed read has changed since.
#pragma once

#include <tessera/query/detail/access_entry.hpp>
#include <tessera/query/detail/delta.hpp>

namespace tessera::detail {

/// The queries and resources that a function's parameters reach.
class input_list : pinned {
public:
    explicit input_list(world_state& state) noexcept
        : state_{state}, queries_{state.memory}, resources_{state.memory} {}
    ~input_list();

    void add_query(slice<const term_entry> terms, query_options options = {});

    /// Which entities there are, and which components they have.
    void add_structure() { add_query({}, every_row); }

    /// For a parameter of which only the access is known: it may read any entity.
    void add_reads(access_span reads);

    [[nodiscard]] bool empty() const noexcept { return queries_.empty() && resources_.empty(); }

    [[nodiscard]] bool has_changed();

    void mark_seen(stamp now, bool anew);

private:
    world_state& state_;
    buffer<query_delta*> queries_;
    buffer<const resource_slot*> resources_;
    stamp seen_ = 0;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/computed/detail/inputs.ipp>
#endif
