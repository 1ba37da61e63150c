// A tree query with its types erased: when its order is stale, and which subtrees have changed.
#pragma once

#include <tessera/scene/detail/tree_order.hpp>

namespace tessera::detail {

/// What the typed loop of one pass needs.
struct tree_pass {
    const visit_order& route;
    const chunk_directory& chunks;
    /// By chunk index: a binding for each data term, and the first term's data alone.
    const binding* bindings;
    void* const* inherited;
};

class tree_core : pinned {
public:
    TESSERA_DETAIL_NOINLINE tree_core(world_state& state, std::span<const term_entry> terms,
                                      query_options options)
        : core_{state, terms, options}, order_{state.memory}, changed_{state.memory},
          seen_{state.memory}, due_{state.memory}, bindings_{state.memory},
          inherited_{state.memory}, membership_{state, entity_column_id, stamp_written},
          links_{state, id_of(state, type_of<link<child_of>>), stamp_written, stamps_follow::no},
          values_{state}, restored_{state.restored.subscribe([this] { forget(); })} {
        for (const data_term& each : core_.data()) { values_.add({each.id}); }
    }
    ~tree_core() { require_idle(passes_, "a tree_query", "destroyed"); }

    [[nodiscard]] const query_core& query() const noexcept { return core_; }

    TESSERA_DETAIL_NOINLINE void pass(bool only_changed,
                                      function_ref<void(const tree_pass&)> visit) {
        world_state& state = core_.state();
        if (passes_ != 0) {
            fail({"a tree_query was iterated from inside its own pass"},
                 "Use a second tree_query for the inner loop.");
        }
        {
            const scoped_count passing{passes_};
            const pass_lock lock{state};
            static_cast<void>(core_.begin_pass());
            refresh(state);
            // What the pass writes is stamped `when`, which its own next pass takes as seen.
            const stamp when = state.clock.tick();
            const scope_guard done{[&] { core_.end_pass(when + 1, false); }};
            if (only_changed) {
                plan_changed();
                bind_changed(state, when);
            } else {
                bind_all(when);
            }
            visit({only_changed ? changed_ : order_.whole, state.chunks, bindings_.data(),
                   inherited_.data()});
            since_ = when;
            clean_build_ = build_;
        }
        core_.settle_writes();
    }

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

    [[nodiscard]] bool is_stale() const {
        if (!is_built_ || links_.latest() > built_at_) { return true; }
        if (membership_.latest() <= built_at_) { return false; }
        for (const cached_match& each : core_.refresh()) {
            if (each.type->membership.get() > built_at_) { return true; }
        }
        return population() != population_; // an archetype that emptied may have left the list
    }

    [[nodiscard]] std::size_t population() const {
        std::size_t total = 0;
        for (const cached_match& each : core_.refresh()) { total += each.type->size(); }
        return total;
    }

    void refresh(world_state& state) {
        if (!is_stale()) { return; }
        is_built_ = false;
        built_at_ = state.clock.tick();
        population_ = population();
        order_.rebuild(core_);
        seen_.pad_to(state.entities.records.size(), {});
        due_.pad_to(order_.nodes.size() / 64 + 1, 0);
        bindings_.pad_to(state.chunks.all().size() * core_.data().size(), {});
        inherited_.pad_to(state.chunks.all().size(), nullptr);
        ++build_;
        for (const tree_order::node& each : order_.nodes) { compare(state, each); }
        is_built_ = true;
    }

    void compare(const world_state& state, const tree_order::node& now) const {
        const entity parent =
            now.parent != tree_order::none ? order_.nodes[now.parent].handle : entity{};
        std::uint64_t optional_terms = 0;
        for (const data_term& each : core_.data()) {
            if (!each.optional) { continue; }
            const column* const values = state.chunks[now.at >> row_bits]->find(each.id);
            const bool present = values != nullptr &&
                                 presence{*values, core_.wanted().options.ignore_enable_bits}.test(
                                     now.at % most_rows);
            optional_terms = hash_mix(optional_terms, present ? 1 : 2);
        }
        seen_node& seen = seen_[now.handle.index()];
        const bool same = seen.last_build + 1 == build_ && seen.handle == now.handle &&
                          seen.parent == parent && seen.optional_terms == optional_terms;
        seen = {now.handle, parent, optional_terms, build_, same ? seen.first_build : build_};
    }

    void mark_due(const tree_order::node& changed) const noexcept {
        due_[changed.turn / 64] |= bit_of(changed.turn);
    }

    void mark_written(const chunk& home, const matched_rows& chosen) const {
        for (const data_term& each : core_.data()) {
            const column* const values = home.find(each.id);
            const stamp_track* const track =
                values != nullptr ? values->stamps(stamp_written) : nullptr;
            if (track == nullptr || track->latest.get() <= since_) { continue; }
            const presence present{*values, core_.wanted().options.ignore_enable_bits};
            matched_rows written = chosen;
            written.keep([&](block_index block, std::uint64_t bits) {
                return track->newer(block, bits & present.bits(block), since_);
            });
            for (row_range run = written.run_from(0); !run.empty();
                 run = written.run_from(run.last)) {
                for (row_index row = run.first; row < run.last; ++row) {
                    mark_due(order_.node_of(home.entities()[row]));
                }
            }
        }
    }

    /// A child's turn comes after its parent's, so one scan reaches every descendant.
    void plan_changed() {
        for (std::uint64_t& word : due_) { word = 0; }
        for (const tree_order::node& each :
             order_.nodes.view().first(clean_build_ != build_ ? order_.nodes.size() : 0)) {
            if (seen_[each.handle.index()].first_build > clean_build_) { mark_due(each); }
        }
        core_.peek([&](const chunk& home, const matched_rows& chosen) {
            mark_written(home, chosen);
            inherited_[home.index] = home.find(core_.data().front().id)->data;
        });
        changed_.clear();
        for (std::size_t word = 0; word < due_.size(); ++word) {
            while (due_[word] != 0) {
                const std::size_t turn =
                    word * 64 + static_cast<std::size_t>(std::countr_zero(due_[word]));
                due_[word] &= due_[word] - 1;
                const tree_order::node& visited = order_.nodes[order_.by_turn[turn]];
                order_.append(changed_, visited);
                for (std::uint32_t child = visited.first_child; child != tree_order::none;
                     child = order_.nodes[child].next_sibling) {
                    mark_due(order_.nodes[child]);
                }
            }
        }
    }

    void bind(const chunk& home, const matched_rows& chosen, stamp when) const noexcept {
        binding* const own = &bindings_[home.index * core_.data().size()];
        core_.bind(home, chosen, when, own);
        inherited_[home.index] = own->data;
    }

    void bind_all(stamp when) const {
        core_.peek(
            [&](const chunk& home, const matched_rows& chosen) { bind(home, chosen, when); });
    }

    /// Stamps only the rows that will be visited.
    void bind_changed(const world_state& state, stamp when) const noexcept {
        std::uint32_t first = 0;
        for (const visit_order::run& each : changed_.runs) {
            const auto rows = changed_.rows.view().subspan(first, each.last - first);
            matched_rows chosen;
            chosen.rows = {most_rows, 0};
            for (const row_index row : rows) {
                chosen.rows = {smaller(chosen.rows.first, row), larger(chosen.rows.last, row + 1)};
            }
            chosen.keep(
                [](block_index /*block*/, std::uint64_t /*bits*/) { return std::uint64_t{0}; });
            for (const row_index row : rows) { chosen.mask.words[row / block_rows] |= bit_of(row); }
            bind(*state.chunks[each.home], chosen, when);
            first = each.last;
        }
    }

    query_core core_;
    tree_order order_;
    visit_order changed_;
    buffer<seen_node> seen_;
    buffer<std::uint64_t> due_; ///< a bit for each turn
    buffer<binding> bindings_;
    buffer<void*> inherited_;
    watcher membership_;
    watcher links_;
    watcher_list values_;
    subscription restored_;
    stamp built_at_ = 0;
    stamp since_ = 0;
    std::size_t population_ = 0; ///< of the matched archetypes, at the last build
    std::uint64_t build_ = 0;
    std::uint64_t clean_build_ = 0; ///< that of the last complete pass
    std::uint32_t passes_ = 0;
    bool is_built_ = false;
};

} // namespace tessera::detail
