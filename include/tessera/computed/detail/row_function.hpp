// A function of one entity, whose parameters say which entities and what else it needs.
#pragma once

#include <tessera/query/access_query.hpp>
#include <tessera/query/detail/far_loops.hpp>
#include <tessera/schedule/detail/job_signature.hpp>

namespace tessera::detail {

template <class... Terms>
row_loops<data_terms<Terms...>> loops_of(type_list<Terms...>);

/// The parameters mean what they do in a per-entity system.
template <class Function, class List = typename signature<Function>::parameters>
struct row_function;

template <class Function, class... Parameters>
struct row_function<Function, type_list<Parameters...>> {
    using shape = job_signature<type_list<Parameters...>>;
    using matches = unpacked<query, typename shape::terms>;
    using result = std::remove_cvref_t<typename signature<Function>::result>;
    /// The parameters that are the same for every entity, such as resources.
    using shared = unpacked<parameter_list, typename shape::shared>;

    static_assert(only_reads(entries_of<access_set<matches>>()) && !shape::takes_batches,
                  "tessera: the function of a group reads one entity; take its components as "
                  "const T&");

    /// Calls `function` for the rows of one chunk, each given by its number.
    template <class... Shared>
    [[nodiscard]] static auto over_rows(Function& function, const query_core& core, chunk_ref home,
                                        const matched_rows& chosen, Shared&... given) {
        bindings bound;
        core.bind(home, chosen, 0, bound.each);
        return [&function, &given..., bound,
                handles = home.entities().data()](std::size_t row) -> result {
            return call(function, {handles, bound.each, row},
                        std::index_sequence_for<Parameters...>{}, given...);
        };
    }

    static constexpr bool reads_others = ((is_far_term<std::remove_cvref_t<Parameters>> &&
                                           job_argument<Parameters>::kind == argument_kind::data) ||
                                          ...);

    /// For a function that `reads_others`. The callable takes a row's number and a receiver, which
    /// it gives the result of each of the row's visits.
    template <class... Shared>
    [[nodiscard]] static auto over_visits(Function& function, const query_core& core,
                                          chunk_ref home, const matched_rows& chosen,
                                          Shared&... given) {
        using loops = decltype(loops_of(typename shape::terms{}));
        bindings bound;
        core.bind(home, chosen, 0, bound.each);
        return [&function, &given..., bound, handles = home.entities().data()](std::size_t row,
                                                                               auto receive) {
            const chunk_visits& visits = loops::visits_of(bound.each);
            const visit_range range = loops::range_of(visits, row);
            for (std::size_t visit = range.first; visit < range.first + range.count; ++visit) {
                loops::with_visit(
                    bound.each, visits.values + visit * loops::far_width, [&](const binding* own) {
                        receive(call(function, {handles, own, row},
                                     std::index_sequence_for<Parameters...>{}, given...));
                    });
            }
        };
    }

private:
    struct bindings {
        binding each[sizeof...(Parameters) + 1];
    };
    struct place {
        const entity* handles;
        const binding* bound;
        std::size_t row;
    };

    template <class Term>
    TESSERA_DETAIL_INLINE static decltype(auto) fetch_only(type_list<Term> /*term*/,
                                                           const binding& from, std::size_t row) {
        return fetch<Term>(from, row);
    }

    template <class Parameter, std::size_t Rank, class... Shared>
    TESSERA_DETAIL_INLINE static decltype(auto) argument([[maybe_unused]] place at,
                                                         [[maybe_unused]] Shared&... given) {
        using described = job_argument<Parameter>;
        if constexpr (described::kind == argument_kind::data) {
            return fetch_only(typename described::terms{}, at.bound[Rank], at.row);
        } else if constexpr (described::kind == argument_kind::shared) {
            return nth<Rank>(given...);
        } else if constexpr (described::kind == argument_kind::handle) {
            return at.handles[at.row];
        } else {
            return std::remove_cvref_t<Parameter>{};
        }
    }

    template <std::size_t... Is, class... Shared>
    TESSERA_DETAIL_INLINE static result call(Function& function, [[maybe_unused]] place at,
                                             std::index_sequence<Is...> /*positions*/,
                                             [[maybe_unused]] Shared&... given) {
        return function(argument<Parameters, shape::rank(Is)>(at, given...)...);
    }
};

} // namespace tessera::detail
