// Keeps the visits of some relation terms up to date, by following links back from what changed.
#pragma once

#include <tessera/scene/detail/link_paths.hpp>
#include <tessera/world/detail/watchers.hpp>

namespace tessera::detail {

/// Every entity that may have changed leads back to some *suspects*. Each of those follows its
/// links again, and the table finds out whether that made a difference.
class path_cache : pinned {
public:
    path_cache(world_state& state, const link_paths& followed, query_options options);
    ~path_cache();

    /// From now on, a refresh looks only at what a change can reach. With `values`, a row whose far
    /// value is written counts as changed too.
    void watch(bool values);

    /// `rows` has no far and no `changed` terms. `for_values` says that they are about to be read.
    void refresh(const filter& rows, stamp news, bool for_values);

    visit_table table;

private:
    struct followed_relation {
        const relation_type* type;
        component_id link;
        component_id incoming;
    };

    [[nodiscard]] bool is_stale() const noexcept;
    void add_watch(watched_stamp added);

    /// Returns false if it gave up, because looking at every row costs less.
    bool find_suspects();
    void suspect_rows(chunk_ref home, column_ref stamped);
    void suspect_reaching(const relation_type& relation, entity changed);
    void suspect_sources(std::uint32_t hop, entity reached);
    void suspect_below(const link_paths::question& asked, entity top);
    void for_each_source(const relation_type& relation, entity target,
                         function_ref<void(entity)> visit);
    [[nodiscard]] bool spend() noexcept { return budget_ != 0 && --budget_ != 0; }

    /// Follows the links of every row of a chunk, or of those whose block has other members.
    void follow_blocks(const filter& rows, chunk_ref home, bool everything, stamp news,
                       function_ref<void(row_ref)> follow);

    world_state& state_;
    const link_paths& paths_;
    query_options options_;
    watcher_list watchers_;
    buffer<component_id> watched_;
    buffer<followed_relation> relations_;
    buffer<climb_memory*> climbs_;
    buffer<entity> suspects_;
    buffer<entity> to_descend_;
    std::size_t rows_ = 0;   ///< how many the last full refresh looked at
    std::size_t budget_ = 0; ///< the steps that are left before it gives up on suspects
    std::uint64_t replacements_ = 0;
    stamp seen_ = 0;
    bool is_built_ = false;
    bool notes_writes_ = false;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/path_cache.ipp>
#endif
