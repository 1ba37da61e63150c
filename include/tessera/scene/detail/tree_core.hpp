// A tree query with its types erased: when its order is stale, and which subtrees have changed.
#pragma once

#include <tessera/query/detail/delta.hpp>
#include <tessera/query/detail/parallel_pass.hpp>
#include <tessera/scene/detail/tree_split.hpp>

namespace tessera::detail {

struct node_commons;

/// What the typed loop of one pass needs.
struct tree_pass {
    const visit_order& route;
    slice<const visit_order::run> runs; ///< those of `route` that are to be visited
    const world_state& state;
    /// By chunk index: a binding for each data term, and the first term's data alone.
    const binding* bindings;
    void* const* inherited;
};

using tree_visitor = function_ref<void(const tree_pass&)>;

struct tree_pass_options {
    bool only_changed = false;
    bool parallel = false; ///< the visitor may be called on several threads at once
};

class tree_core : pinned {
public:
    tree_core(world_state& state, slice<const term_entry> terms, query_options options);
    ~tree_core();

    [[nodiscard]] const query_core& query() const noexcept { return matches_.core(); }

    void pass(tree_pass_options how, tree_visitor visit);

private:
    /// What a node's result depends on besides its values, by the entity's index.
    struct seen_node {
        entity handle;
        entity parent;
        std::uint64_t optional_terms; ///< a hash of which it has
        std::uint64_t last_build;     ///< the latest that it was in
        std::uint64_t first_build;    ///< the earliest since which it has been as it is
    };

    void forget() noexcept {
        is_built_ = false;
        ++build_; // no node was in the last build, so all are new
    }

    /// With a stamp for each block, a write to the root's neighbour would make the whole tree due.
    /// Stamps for each row slow every writer, so they wait for the first `each_changed`.
    void ask_for_row_stamps(world_state& state);

    void stamp_rows(world_state& state);

    void refresh(world_state& state);

    void compare(const world_state& state, const tree_order::node& now) const;

    void mark_due(const tree_order::node& changed) const noexcept {
        due_[changed.turn / 64] |= bit_of(changed.turn);
    }

    /// A child's turn comes after its parent's, so one scan reaches every descendant.
    void plan_changed();

    void bind(chunk_ref home, const matched_rows& chosen, stamp when) const noexcept {
        binding* const own = &bindings_[home.index() * query().data().size()];
        query().bind(home, chosen, when, own);
        inherited_[home.index()] = own->data;
        for (std::size_t at = 0; at < query().data().size(); ++at) {
            own[at].site.unreported = when;
        }
    }

    void bind_all(stamp when) const;

    /// Stamps only the rows that will be visited.
    void bind_changed(const world_state& state, stamp when) const;

    void visit_in_parallel(world_state& state, bool only_changed, tree_visitor visit);

    void visit_runs(const visit_order& route, slice<const visit_order::run> runs,
                    tree_visitor visit) const {
        visit({route, runs, query().state(), bindings_.data(), inherited_.data()});
    }

    query_delta matches_;
    tree_order order_;
    visit_order changed_;
    buffer<std::uint32_t> changed_nodes_;
    tree_split split_;
    buffer<seen_node> seen_;
    buffer<std::uint64_t> due_; ///< a bit for each turn
    buffer<binding> bindings_;
    buffer<void*> inherited_;
    watcher_list links_;
    watcher_list values_;
    node_commons& commons_;
    subscription restored_;
    subscription settled_;
    stamp built_at_ = 0;
    stamp since_ = 0;
    std::uint64_t build_ = 0;
    std::uint64_t clean_build_ = 0;  ///< that of the last complete pass
    std::uint32_t split_pieces_ = 0; ///< zero unless `split_` has the whole of this build
    std::uint32_t passes_ = 0;
    bool is_built_ = false;
    bool stamps_rows_ = false;
};

} // namespace tessera::detail

#if !defined(TESSERA_COMPILED)
#include <tessera/scene/detail/tree_core.ipp>
#endif
