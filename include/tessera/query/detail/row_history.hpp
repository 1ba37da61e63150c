// Which single rows have changed their members, where stamps tell only the block.
#pragma once

#include <tessera/query/detail/matcher.hpp>

namespace tessera::detail {

/// Keeps each row's entity, and whether it shows some components, to compare them in the next
/// round.
template <class Lazy>
class basic_row_history : pinned {
public:
    basic_row_history(memory_resource& memory, bool ignore_enable_bits) noexcept
        : ids_{memory}, chunks_{memory}, ignore_enable_bits_{ignore_enable_bits} {}
    ~basic_row_history();

    /// A round that forgets has to follow.
    void include(id_span ids);

    /// A chunk that is left out of a round is new in the next. With `forget`, all are, and
    /// the components of `wanted` are included.
    void begin_round(bool forget, const filter& wanted, std::size_t chunk_limit);

    /// Finds the rows that have another entity than in the last round, which was at `since`, or
    /// that were switched, or gained or lost one of the components. Returns the blocks that have
    /// any, and sets only those of `changed`. Threads may compare different chunks at once.
    std::uint64_t compare(chunk_ref home, stamp since, row_mask& changed);

private:
    struct of_chunk {
        explicit of_chunk(memory_resource& memory) noexcept : entities{memory}, shown{memory} {}

        buffer<entity> entities;
        buffer<std::uint64_t> shown; ///< by block, a word for the rows and one for each component
        std::uint64_t archetype_hash = 0;
        std::uint64_t round = 0;
    };

    /// Forgets the chunk's rows unless it was in the last round.
    of_chunk& enter(chunk_ref home);

    buffer<component_id> ids_;
    buffer<of_chunk*> chunks_;
    std::uint64_t round_ = 1;
    bool ignore_enable_bits_;
};
using row_history = basic_row_history<lazy>;

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/query/detail/row_history.ipp>
#endif
