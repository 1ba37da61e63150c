// The typed loop of a tree query.
#pragma once

#include <tessera/query/access_set.hpp>
#include <tessera/query/detail/row_loops.hpp>
#include <tessera/scene/detail/tree_core.hpp>

namespace tessera::detail {

/// Starts to load a row of a table column, and does nothing for other terms.
template <class Term>
TESSERA_DETAIL_INLINE void prefetch_row([[maybe_unused]] void* data,
                                        [[maybe_unused]] std::size_t row) noexcept {
    using plain = std::remove_const_t<component_of<Term>>;
    if constexpr (!is_optional<Term> && !is_sparse<plain> && !is_tag<plain>) {
        TESSERA_DETAIL_PREFETCH(value_at<plain>(data, row));
    }
}

template <class Loops>
struct tree_loop;

template <class... Data, std::size_t... Is>
struct tree_loop<row_loops<type_list<Data...>, std::index_sequence<Is...>>> {
    using loops = row_loops<type_list<Data...>>;

    /// Unfiltered, since finding what changed reads stamps that neighbouring rows share.
    using access = access_set<component_of<Data>..., const link<child_of>>;

    template <class Inherited, class Function>
    static void run(const tree_pass& pass, Function& function) {
        constexpr bool plain = loops::template accepts<Function, const Inherited*>;
        if constexpr (!plain) {
            static_assert(loops::template accepts<Function, entity, const Inherited*>,
                          "tessera: a tree_query calls its callable with an optional entity, a "
                          "pointer to the parent's first term, and then the terms as a query does");
        }
        const std::uint16_t* const rows = pass.route.rows.data();
        const packed_row* const parents = pass.route.parents.data();
        void* const* const inherited = pass.inherited;
        // With small values the extra instructions cost more than the misses that they hide.
        constexpr bool prefetches = sizeof(Inherited) >= cache_line / 2;
        constexpr std::size_t lookahead = 8;
        for (const visit_order::run each : pass.runs) {
            const binding bound[] = {pass.bindings[each.home * loops::width + Is]...};
            [[maybe_unused]] const entity* const entities =
                chunk_at(pass.state, each.home).entities().data();
            for (std::size_t at = each.first; at < each.last; ++at) {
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
                    loops::call(function, fetch<Data>(bound[Is], row)..., parent);
                } else {
                    loops::call(function, fetch<Data>(bound[Is], row)..., entities[row], parent);
                }
            }
        }
    }
};

template <class... Terms>
struct tree_loop_of : tree_loop<row_loops<data_terms<Terms...>>> {};

} // namespace tessera::detail
