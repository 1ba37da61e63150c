// A query that visits parents before their children.
#pragma once

#include <tessera/query/access_set.hpp>
#include <tessera/query/detail/row_loops.hpp>
#include <tessera/scene/detail/tree_core.hpp>

namespace tessera {
namespace detail {

/// Starts to load a row of a table column, and does nothing for other terms.
template <class Term>
TESSERA_DETAIL_INLINE void prefetch_row([[maybe_unused]] void* data,
                                        [[maybe_unused]] std::size_t row) noexcept {
    using plain = std::remove_const_t<component_of<Term>>;
    if constexpr (!is_optional<Term> && !is_sparse<plain> && !is_tag<plain>) {
        TESSERA_DETAIL_PREFETCH(value_at<plain>(data, row));
    }
}

template <class List, class Indexes = void>
struct tree_loop;

template <class... Data>
struct tree_loop<type_list<Data...>, void>
    : tree_loop<type_list<Data...>, std::index_sequence_for<Data...>> {};

template <class... Data, std::size_t... Is>
struct tree_loop<type_list<Data...>, std::index_sequence<Is...>> {
    static_assert(are_distinct<std::remove_const_t<component_of<Data>>...>,
                  "tessera: a query hands out one component twice");

    /// Unfiltered, since finding what changed reads stamps that neighbouring rows share.
    using access = access_set<component_of<Data>..., const link<child_of>>;

    template <class Inherited, class Function>
    static void run(const tree_pass& pass, Function& function) {
        constexpr bool plain =
            std::is_invocable_v<Function&, const Inherited*, typename term<Data>::argument...>;
        if constexpr (!plain) {
            static_assert(std::is_invocable_v<Function&, entity, const Inherited*,
                                              typename term<Data>::argument...>,
                          "tessera: a tree_query calls its callable with an optional entity, a "
                          "pointer to the parent's first term, and then the terms as a query does");
        }
        const std::uint16_t* const rows = pass.route.rows.data();
        const packed_row* const parents = pass.route.parents.data();
        void* const* const inherited = pass.inherited;
        // With small values the extra instructions cost more than the misses that they hide.
        constexpr bool prefetches = sizeof(Inherited) >= cache_line / 2;
        constexpr std::size_t lookahead = 8;
        std::size_t at = 0;
        for (const visit_order::run each : pass.route.runs) {
            const binding bound[] = {pass.bindings[each.home * sizeof...(Data) + Is]...};
            [[maybe_unused]] const entity* const entities =
                chunk_at(pass.state, each.home).entities().data();
            for (; at < each.last; ++at) {
                if (prefetches && at + lookahead < each.last) {
                    (prefetch_row<Data>(bound[Is].data, rows[at + lookahead]), ...);
                    if (const packed_row soon = parents[at + lookahead]; soon != no_packed_row) {
                        prefetch_row<Inherited>(inherited[soon >> row_bits], soon % most_rows);
                    }
                }
                const packed_row above = parents[at];
                const Inherited* parent = nullptr;
                if (above != no_packed_row) [[likely]] {
                    parent =
                        value_at<const Inherited>(inherited[above >> row_bits], above % most_rows);
                    TESSERA_DETAIL_ASSUME(parent != nullptr);
                }
                const std::size_t row = rows[at];
                if constexpr (plain) {
                    function(parent, fetch<Data>(bound[Is], row)...);
                } else {
                    function(entities[row], parent, fetch<Data>(bound[Is], row)...);
                }
            }
        }
    }
};

template <class... Terms>
struct tree_loop_of : tree_loop<data_terms<Terms...>> {};

} // namespace detail

/// Matches as `query<Inherited, Terms...>` does, and visits each match after its *parent*: here,
/// the nearest ancestor that matches too. It borrows the world, keeps its order until the matches
/// or the hierarchy change, and can be a parameter of a system.
template <class Inherited, class... Terms>
class tree_query {
    static_assert(detail::term<Inherited>::kind == detail::role::data,
                  "tessera: a tree_query's first term is the component that children inherit");
    static_assert(((detail::term<Terms>::kind != detail::role::changed &&
                    detail::term<Terms>::kind != detail::role::added) &&
                   ...),
                  "tessera: a tree_query takes no changed or added term; call each_changed");

public:
    /// The options are those of a `query`.
    explicit tree_query(world& over, query_options options = {})
        : world_{detail::state_of(over)},
          core_{detail::make<detail::tree_core>(
              detail::state_of(over).memory, detail::state_of(over),
              detail::table_of<Inherited, Terms...>.view(), options)} {}
    tree_query(tree_query&& other) noexcept
        : world_{std::move(other.world_)}, core_{std::exchange(other.core_, nullptr)} {}
    tree_query& operator=(tree_query&& other) noexcept {
        std::swap(world_, other.world_);
        std::swap(core_, other.core_);
        return *this;
    }
    ~tree_query() {
        if (core_ != nullptr) { detail::unmake(world_.unchecked()->memory, core_); }
    }

    /// Calls `function(parent, inherited, terms...)` for each match. `parent` points to the
    /// parent's `Inherited`, or is null. It may take the entity first. Siblings come in no stated
    /// order.
    template <class Function>
    void each(Function&& function) const {
        pass(false, function);
    }

    /// Calls `function` as `each` does, but only for the subtrees at whose top something has
    /// changed since the last complete pass: the entity began to match, has another parent, or had
    /// a term's value written, added or removed by other code. From the first call on, writes to
    /// the terms are stamped row by row, for 8 bytes a row. After a restore it visits everything.
    template <class Function>
    void each_changed(Function&& function) const {
        pass(true, function);
    }

private:
    template <class Function>
    void pass(bool only_changed, Function& function) const {
        using loop = detail::tree_loop_of<Inherited, Terms...>;
        static_cast<void>(world_.state("a tree_query"));
        core_->pass(only_changed, [&](const detail::tree_pass& planned) {
            loop::template run<std::remove_const_t<Inherited>>(planned, function);
        });
    }

    detail::world_link world_;
    detail::tree_core* core_;
};

template <class... Terms>
struct system_parameter<tree_query<Terms...>> {
    using access = typename detail::tree_loop_of<Terms...>::access;

    explicit system_parameter(world& over) : matches_{over} {}
    tree_query<Terms...>& get() noexcept { return matches_; }

private:
    tree_query<Terms...> matches_;
};

} // namespace tessera
