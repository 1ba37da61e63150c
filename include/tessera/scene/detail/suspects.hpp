// Follows links back from the rows that have changed, to those that may have to look again.
#pragma once

#include <tessera/scene/detail/link_paths.hpp>

namespace tessera::detail {

struct followed_relation {
    const relation_type* type;
    component_id link;
    component_id incoming;
};

/// Every entity that has changed leads back to some *suspects*, whose visits may differ. It only
/// reads the world, so each thread can have one.
template <class Lazy>
class basic_suspect_finder : pinned {
public:
    basic_suspect_finder(const link_paths& paths, query_options options) noexcept
        : state_{paths.state()}, paths_{paths}, options_{options}, suspects_{state_.memory},
          targets_{state_.memory}, to_descend_{state_.memory}, dealt_{state_.memory},
          ends_{state_.memory} {}

    /// `relations` are all those on the paths. It gives up after `budget` steps.
    void begin(slice<const followed_relation> relations, std::size_t budget) noexcept;
    /// Takes some changed rows of a block. `is_source` is false if they cannot be matches
    /// themselves.
    void add_rows(chunk_ref home, block_index block, std::uint64_t rows, bool is_source);
    /// Finds the rest.
    void finish();
    /// Deals them out so that all those of a chunk are in one share. Until then there is one.
    void deal(std::uint32_t shares);

    /// Zero if it has given up.
    [[nodiscard]] std::size_t steps_left() const noexcept { return budget_; }
    /// An entity may be there several times.
    [[nodiscard]] entity_span share(std::uint32_t which) const noexcept;

private:
    void suspect_reaching(const relation_type& relation, entity changed);
    void suspect_sources(std::uint32_t hop, entity reached);
    void suspect_below(const link_paths::question& asked, entity top);
    void for_each_source(const relation_type& relation, entity target,
                         function_ref<void(entity)> visit);

    const world_state& state_;
    const link_paths& paths_;
    query_options options_;
    slice<const followed_relation> relations_;
    buffer<entity> suspects_;
    buffer<entity> targets_; ///< that have changed, and whose sources are yet to be suspected
    buffer<entity> to_descend_;
    buffer<entity> dealt_;
    buffer<std::size_t> ends_; ///< of each share in `dealt_`; empty if there is one share
    std::size_t budget_ = 0;
};
using suspect_finder = basic_suspect_finder<lazy>;

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/suspects.ipp>
#endif
