// Finds the blocks of rows that a group or an aggregate has to look at again.
#pragma once

#include <tessera/computed/detail/node_with.hpp>
#include <tessera/computed/detail/row_function.hpp>

namespace tessera::detail {

template <class Loops>
class linked_query;

/// Where a group draws its entities from: a world, a query, what its `where` returns, or an entity
/// or component group.
class group_source {
public:
    group_source(world& all) : state{state_of(all)} {}
    template <class... Terms>
    group_source(const query<Terms...>& matches) : group_source{query_access::core(matches)} {}
    template <computed_handle Group>
        requires requires(const Group& group) { handle_access::source(group); }
    group_source(const Group& members) : group_source{handle_access::source(members)} {}
    template <class Loops>
    group_source(const linked_query<Loops>& sources) : group_source{*sources.core_} {
        chosen_link = sources.as_term();
    }

    explicit group_source(const query_core& core, computed_node* group = nullptr,
                          const stamped_rows* rows = nullptr)
        : state{core.state()}, terms{core.terms()}, options{core.wanted().options}, parent{group},
          parent_rows{rows} {}

    /// Its terms as filters, and then `more`.
    [[nodiscard]] buffer<term_entry> joined_with(slice<const term_entry> more) const;

    world_state& state;
    slice<const term_entry> terms;
    term_entry chosen_link; ///< that of a `where`, if it has a path
    query_options options;
    computed_node* parent = nullptr;
    const stamped_rows* parent_rows = nullptr;
};

/// `Base` is a `computed_node`. The classes above this keep what they know by chunk index and
/// block.
template <class Base>
class sweeping_node : public Base {
protected:
    /// `terms` are those of the function that is called for each row.
    sweeping_node(world_state& state, const group_source& source, slice<const term_entry> terms)
        : Base{state},
          blocks_{state, source.joined_with(terms).view(), source.options, source.parent_rows} {
        this->set_incremental();
        this->add_reads(terms);
        if (source.parent != nullptr) { this->depend_on(*source.parent, dependency::parent); }
    }
    ~sweeping_node() = default;

    [[nodiscard]] const query_core& core() const noexcept { return blocks_.matches.core(); }
    /// The chunks that may hold a match, in the order in which a query visits them.
    [[nodiscard]] std::span<const chunk_index> order() const noexcept { return blocks_.order(); }

    [[nodiscard]] bool rows_changed() override { return blocks_.matches.has_changed(); }

    /// Shows `visit` every block that may have changed since the last sweep.
    void sweep(refresh_request request, function_ref<void(const stale_blocks&)> visit) {
        blocks_.sweep(request.now, request.everything, visit);
    }

private:
    block_sweep blocks_;
};

struct nothing_kept {
    explicit nothing_kept(memory_resource& /*memory*/) noexcept {}
};

/// Gives a sweeping node its function. `Base::revise(request, rows_of)` does the work, where
/// `rows_of(stale_blocks)` gives a callable from a row's number to the function's result. If the
/// function reads other entities, it also gets a `Base::kept_visits` to keep results by the row.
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
                                    entries_of_list(static_cast<typename rows::matches*>(nullptr)),
                                    std::move(options)},
                                inputs...},
          function_{std::move(function)}, kept_{state.memory} {
        this->set_function(function_);
        check_arguments<typename rows::shared, Inputs...>();
    }

private:
    bool recompute(refresh_request request) override {
        return this->call([&](auto&&... given) {
            if constexpr (rows::reads_others) {
                const auto visits_of = [&](const stale_blocks& stale) {
                    return rows::over_visits(function_, this->core(), stale.home, *stale.offered,
                                             given...);
                };
                return this->revise(request, visits_of, kept_);
            } else {
                return this->revise(request, [&](const stale_blocks& stale) {
                    return rows::over_rows(function_, this->core(), stale.home, *stale.offered,
                                           given...);
                });
            }
        });
    }

    Function function_;
    std::conditional_t<rows::reads_others, typename Base::kept_visits, nothing_kept> kept_;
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

#if !defined(TESSERA_COMPILED)
#include <tessera/computed/detail/group_node.ipp>
#endif
