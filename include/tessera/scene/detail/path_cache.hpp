// Keeps the visits of some relation terms up to date, by following links back from what changed.
#pragma once

#include <tessera/query/detail/parallel_pass.hpp>
#include <tessera/query/detail/row_history.hpp>
#include <tessera/scene/detail/suspects.hpp>
#include <tessera/world/detail/watchers.hpp>

namespace tessera::detail {

/// A refresh has two steps. The first finds the suspects of the chunks that have changed. In the
/// second each of those follows its links again, and the table finds out whether that made a
/// difference. Each step gives a chunk to one piece, so threads can share a large refresh.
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
    /// What one thread uses alone.
    struct piece : pinned {
        piece(const link_paths& paths, query_options options) noexcept
            : finder{paths, options}, columns{paths.state().memory} {}

        suspect_finder finder;
        noted_columns columns; ///< that the table has yet to note
        std::size_t rows = 0;  ///< that it followed in the last `follow_all`
    };
    /// A chunk to look at: its members or, given `values`, what was written there.
    struct listed_chunk {
        chunk_ref home;
        column_ref values{};
        bool has_sources = false;
    };
    using follower = function_ref<void(std::uint32_t, path_search&, const visit_table::round&)>;

    void watch_values(const component_type& type);
    void watch_links(const relation_type* relation);
    [[nodiscard]] bool is_stale() const noexcept;

    /// Chooses how many pieces share the work on about so many rows.
    void divide(std::size_t rows);
    template <class Visitor>
    void for_each_listed(std::uint32_t number, Visitor visit) const;

    /// Returns false if that took more than `budget` steps, when following every row costs less.
    bool find_suspects(const filter& rows, bool is_all_new, std::size_t budget);
    void list_members(const filter& rows, bool is_all_new);
    void list_written();
    void scan(const listed_chunk& listed, suspect_finder& finder);

    void follow_suspects(const filter& rows, visit_table::round stamps);
    void follow_all(const filter& rows, visit_table::round stamps);
    void follow_in_pieces(visit_table::round stamps, follower follow_piece);
    void forget_climbs();
    void follow(path_search& search, row_ref at, const visit_table::round& stamps);

    world_state& state_;
    const link_paths& paths_;
    query_options options_;
    watcher_list watchers_;
    row_history members_;
    buffer<component_id> watched_; ///< for their values
    buffer<followed_relation> relations_;
    buffer<climb_memory*> climbs_; ///< paths that climb have only one piece
    buffer<listed_chunk> listed_;
    buffer<piece*> pieces_;
    std::uint32_t in_use_ = 0; ///< how many of them this step has
    std::size_t rows_ = 0;     ///< how many the last `follow_all` looked at
    std::size_t suspects_ = 0; ///< how many the last `follow_suspects` had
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
