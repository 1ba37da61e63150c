// Keeps the visits of some relation terms up to date, by following links back from what changed.
#pragma once

#include <tessera/query/detail/row_history.hpp>
#include <tessera/scene/detail/link_paths.hpp>
#include <tessera/world/detail/watchers.hpp>

namespace tessera::detail {

/// Every entity that has changed leads back to some *suspects*. Each of those follows its links
/// again, and the table finds out whether that made a difference.
template <class Lazy>
class basic_path_cache : pinned {
public:
    basic_path_cache(world_state& state, const link_paths& followed, query_options options);
    ~basic_path_cache();

    /// From now on, a refresh looks only at what a change can reach. With `values`, a row whose far
    /// value is written counts as changed too.
    void watch(bool values);

    /// `rows` has no far and no `changed` terms, and is the same in each call. `for_values` says
    /// that they are about to be read.
    void refresh(const filter& rows, stamp news, bool for_values);

    visit_table table;

private:
    struct followed_relation {
        const relation_type* type;
        component_id link;
        component_id incoming;
    };

    void watch_values(const component_type& type);
    void watch_links(const relation_type* relation);
    [[nodiscard]] bool is_stale() const noexcept;
    void forget_climbs();

    void suspect_members(const filter& rows, bool is_all_new);
    void suspect_written();
    /// `is_source` is false if the rows cannot be matches themselves.
    void suspect_rows(chunk_ref home, block_index block, std::uint64_t rows, bool is_source);
    void suspect_by_targets();
    void suspect_reaching(const relation_type& relation, entity changed);
    void suspect_sources(std::uint32_t hop, entity reached);
    void suspect_below(const link_paths::question& asked, entity top);
    void for_each_source(const relation_type& relation, entity target,
                         function_ref<void(entity)> visit);

    void follow(path_search& search, row_ref at, const visit_table::round& stamps);
    void follow_suspects(path_search& search, const filter& rows, const visit_table::round& stamps);
    void follow_all(path_search& search, const filter& rows, const visit_table::round& stamps);

    world_state& state_;
    const link_paths& paths_;
    query_options options_;
    watcher_list watchers_;
    row_history members_;
    buffer<component_id> watched_; ///< for their values
    buffer<followed_relation> relations_;
    buffer<climb_memory*> climbs_;
    buffer<entity> suspects_;
    buffer<entity> targets_; ///< that have changed, and whose sources are yet to be suspected
    buffer<entity> to_descend_;
    std::size_t rows_ = 0; ///< how many the last `follow_all` looked at
    /// The steps that are left for finding suspects. At zero, following every row costs less.
    std::size_t budget_ = 0;
    stamp seen_ = 0;
    bool is_built_ = false;
    bool is_watching_ = false;
    bool notes_writes_ = false;
};
using path_cache = basic_path_cache<lazy>;

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/path_cache.ipp>
#endif
