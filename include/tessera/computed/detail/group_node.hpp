// Finds the blocks of rows that a group or an aggregate has to look at again.
#pragma once

#include <tessera/computed/detail/row_function.hpp>
#include <tessera/computed/handle.hpp>

namespace tessera::detail {

/// The rows of each chunk that a group has let in.
class member_rows {
public:
    struct of_chunk {
        row_mask mask{};
        stamp_track changes; ///< when each block's mask last changed
    };

    explicit member_rows(memory_resource& memory) noexcept : chunks_{memory} {}
    member_rows(member_rows&&) = delete;
    ~member_rows() {
        for (of_chunk*& each : chunks_) { unmake(chunks_.memory(), each); }
    }

    /// Null if the chunk has never had a member.
    [[nodiscard]] const of_chunk* find(chunk_index index) const noexcept {
        return index < chunks_.size() ? chunks_[index] : nullptr;
    }

    void set(chunk_index index, block_index block, std::uint64_t bits, stamp when) {
        if (find(index) == nullptr) {
            if (bits == 0) { return; }
            chunks_.pad_to(index + 1, nullptr);
            chunks_[index] = make<of_chunk>(chunks_.memory());
        }
        if (std::exchange(chunks_[index]->mask.words[block], bits) != bits) {
            chunks_[index]->changes.put(block * block_rows, when);
        }
    }

    /// Narrows a selection to the members. Returns whether any is left.
    bool keep(const chunk& home, matched_rows& chosen) const noexcept {
        const of_chunk* const found = find(home.index);
        if (found == nullptr) { return false; }
        chosen.keep(
            [&](block_index block, std::uint64_t bits) { return bits & found->mask.words[block]; });
        return !chosen.empty();
    }

private:
    buffer<of_chunk*> chunks_;
};

/// Where a group draws its entities from: a world, a query, or an entity or component group.
class group_source {
public:
    group_source(world& all) : state{state_of(all)} {}
    template <class... Terms>
    group_source(const query<Terms...>& matches) : group_source{query_access::core(matches)} {}
    template <computed_handle Group>
        requires requires(const Group& group) { handle_access::source(group); }
    group_source(const Group& members) : group_source{handle_access::source(members)} {}

    explicit group_source(const query_core& core, computed_node* group = nullptr,
                          const member_rows* rows = nullptr)
        : state{core.state()}, terms{core.terms()}, options{core.wanted().options}, parent{group},
          parent_rows{rows} {}

    /// Its terms as filters, and then `more`.
    [[nodiscard]] buffer<term_entry> joined_with(std::span<const term_entry> more) const {
        buffer<term_entry> all{state.memory};
        for (term_entry each : terms) {
            if (each.kind == role::data) { each = {each.type, role::with}; }
            if (each.kind != role::optional) { all.push_back(each); }
        }
        all.append(more);
        for (const term_entry& each : all) {
            if (each.kind != role::changed && each.kind != role::added) { continue; }
            fail({"a group was given a changed or added term for ", each.type->name},
                 "Use tessera::with: a group finds its own changes, and on_added tells of them.");
        }
        return all;
    }

    world_state& state;
    std::span<const term_entry> terms;
    query_options options;
    computed_node* parent = nullptr;
    const member_rows* parent_rows = nullptr;
};

/// Some blocks of one chunk, whose rows may differ from what they were.
struct stale_blocks {
    chunk_index index;
    std::uint64_t blocks;
    /// The rows that the source offers now. Null if there are none, or the chunk has gone.
    const matched_rows* offered = nullptr;
    const chunk* home = nullptr; ///< set with `offered`

    [[nodiscard]] std::uint64_t rows_in(block_index block) const noexcept {
        return offered != nullptr && block < offered->rows.last_block() ? bits_of(*offered, block)
                                                                        : 0;
    }
};

/// `Base` is a `computed_node`. The classes above this keep what they know by chunk index and
/// block.
template <class Base>
class sweeping_node : public Base {
protected:
    /// `terms` are those of the function that is called for each row.
    sweeping_node(world_state& state, const group_source& source, std::span<const term_entry> terms)
        : Base{state}, rows_{state, source.joined_with(terms).view(), source.options},
          parent_rows_{source.parent_rows}, known_{state.memory}, order_{state.memory},
          earlier_{state.memory}, to_visit_{state.memory} {
        this->set_incremental();
        this->add_reads(terms);
        if (source.parent != nullptr) { this->depend_on(*source.parent, dependency::parent); }
    }
    ~sweeping_node() = default;

    [[nodiscard]] const query_core& core() const noexcept { return rows_.core(); }
    /// The chunks that may hold a match, in the order in which a query visits them.
    [[nodiscard]] std::span<const chunk_index> order() const noexcept { return order_.view(); }

    [[nodiscard]] bool rows_changed() override { return rows_.has_changed(); }

    /// Shows `visit` every block that may have changed since the last sweep.
    void sweep(refresh_request request, function_ref<void(const stale_blocks&)> visit) {
        const pass_lock lock{this->state()};
        rows_.mark_seen(request.now, request.everything);
        ++sweeps_;
        earlier_.swap(order_);
        order_.clear();
        to_visit_.clear();
        if (request.failed) { // the list was left half made
            earlier_.clear();
            for (chunk_index at = 0; at < known_.size(); ++at) { earlier_.push_back(at); }
        }
        known_.pad_to(this->state().chunks.all().size(), {});
        for (const cached_match& each : core().refresh()) {
            if (!filter::admits(each.found, *each.type)) { continue; }
            for (const chunk* home : each.type->used_chunks()) {
                find_stale(*home, request.everything);
            }
        }
        for (const stale_chunk& each : to_visit_) { revisit(*each.home, each.blocks, visit); }
        for (const chunk_index index : earlier_) {
            known_chunk& gone = known_[index];
            if (gone.sweep == sweeps_ || gone.size == 0) { continue; }
            visit({index, blocks_of({0, gone.size})});
            gone.size = 0;
        }
        swept_ = request.now;
    }

private:
    struct known_chunk {
        std::uint64_t sweep = 0;
        row_index size = 0;
    };
    struct stale_chunk {
        const chunk* home;
        std::uint64_t blocks;
    };

    [[nodiscard]] static std::uint64_t blocks_of(row_range rows) noexcept {
        return rows.empty() ? 0 : row_range{rows.first_block(), rows.last_block()}.bits_in(0);
    }

    /// All are found before any is visited, so that their cache misses overlap.
    void find_stale(const chunk& home, bool everything) {
        order_.push_back(home.index);
        known_chunk& known = known_[home.index];
        known.sweep = sweeps_;
        const row_range resized{everything ? 0 : smaller(known.size, home.size),
                                larger(known.size, home.size)};
        std::uint64_t blocks = rows_.newer_blocks(home, swept_);
        if (const auto* above =
                parent_rows_ != nullptr ? parent_rows_->find(home.index) : nullptr) {
            blocks |= above->changes.newer_blocks(home.size, swept_);
        }
        if (blocks != 0) { rows_.prefetch(home, blocks); }
        blocks |= blocks_of(resized);
        if (blocks != 0) { to_visit_.push_back({&home, blocks}); }
    }

    void revisit(const chunk& home, std::uint64_t blocks,
                 function_ref<void(const stale_blocks&)> visit) {
        stale_blocks stale{home.index, blocks};
        known_chunk& known = known_[home.index];
        matched_rows chosen;
        if (core().wanted().select(home, home.rows(), chosen) &&
            (parent_rows_ == nullptr || parent_rows_->keep(home, chosen))) {
            stale.offered = &chosen;
            stale.home = &home;
        }
        known.size = larger(known.size, home.size); // in case `visit` throws
        visit(stale);
        known.size = home.size;
    }

    query_input rows_;
    const member_rows* parent_rows_;
    buffer<known_chunk> known_;
    buffer<chunk_index> order_;
    buffer<chunk_index> earlier_;
    buffer<stale_chunk> to_visit_;
    std::uint64_t sweeps_ = 0;
    stamp swept_ = 0;
};

/// Gives a sweeping node its function. `Base::revise(request, rows_of)` does the work, where
/// `rows_of(stale_blocks)` gives a callable from a row's number to the function's result.
template <class Base, class Function>
class group_node final : public node_with<Base, typename row_function<Function>::shared> {
    using rows = row_function<Function>;

public:
    /// `options` go to `Base`, and `inputs` to the function's parameters.
    template <class Options, class... Inputs>
    group_node(world_state& state, const group_source& source, Function function, Options options,
               Inputs&... inputs)
        : group_node::node_with{state,
                                std::tuple{
                                    source,
                                    entries_of_query(static_cast<typename rows::matches*>(nullptr)),
                                    std::move(options)},
                                inputs...},
          function_{std::move(function)} {
        this->set_function(function_);
        check_arguments<typename rows::shared, Inputs...>();
    }

private:
    bool recompute(refresh_request request) override {
        return this->call([&](auto&&... given) {
            return this->revise(request, [&](const stale_blocks& stale) {
                return rows::over_rows(function_, this->core(), *stale.home, *stale.offered,
                                       given...);
            });
        });
    }

    Function function_;
};

template <class Base, class Function, class... Rest>
[[nodiscard]] node_ref make_group(const group_source& source, Function function, Rest&&... rest) {
    static_assert(has_signature<Function>,
                  "tessera: a group finds its inputs in its function's parameters, so write their "
                  "types and not auto");
    return computed_node::create<group_node<Base, Function>>(
        source.state, source, std::move(function), std::forward<Rest>(rest)...);
}

} // namespace tessera::detail
