// The typed loops over the rows of one chunk.
#pragma once

#include <tessera/query/detail/mut_term.hpp>
#include <tessera/query/detail/query_core.hpp>
#include <tessera/query/enumerators.hpp>

namespace tessera::detail {

template <class Term>
using component_of = typename term<Term>::component;

template <class Term>
inline constexpr bool is_optional = term<Term>::kind == role::optional;

/// Whether the term's values do not lie side by side.
template <class Term>
inline constexpr bool is_scattered = is_sparse<std::remove_const_t<component_of<Term>>> &&
                                     !is_tag<std::remove_const_t<component_of<Term>>>;

template <class Term>
[[nodiscard]] TESSERA_DETAIL_INLINE typename term<Term>::argument fetch(const binding& from,
                                                                        std::size_t row) noexcept {
    if constexpr (fetches_itself<Term>) {
        return term<Term>::fetch(from, row);
    } else if constexpr (is_optional<Term>) {
        return from.has(row) ? value_at<component_of<Term>>(from.data, row) : nullptr;
    } else {
        return *value_at<component_of<Term>>(from.data, row);
    }
}

/// A loop's own copy of a binding. A bare pointer stays in a register whatever the body may write.
template <class Term>
[[nodiscard]] TESSERA_DETAIL_INLINE auto local_copy(const binding& from) noexcept {
    if constexpr (is_optional<Term> || fetches_itself<Term>) {
        return from;
    } else {
        return from.data;
    }
}
template <class Term>
[[nodiscard]] TESSERA_DETAIL_INLINE typename term<Term>::argument fetch(void* data,
                                                                        std::size_t row) noexcept {
    return *value_at<component_of<Term>>(data, row);
}

/// How a callable gets a term. What a term has made itself is an lvalue, so that `auto&` takes it.
template <class Term>
using passed = std::conditional_t<fetches_itself<Term>, typename term<Term>::argument&,
                                  typename term<Term>::argument&&>;

/// Empty for an optional component that the rows lack.
template <class Term>
[[nodiscard]] std::span<component_of<Term>> fetch_span(const binding& from,
                                                       row_range rows) noexcept {
    if constexpr (is_optional<Term>) {
        component_of<Term>* const first = fetch<Term>(from, rows.first);
        return {first, first != nullptr ? rows.size() : 0};
    } else {
        return {value_at<component_of<Term>>(from.data, rows.first), rows.size()};
    }
}

/// Cuts a run short, so that it is one span of the term.
template <class Term>
void fit_run(const binding& from, row_range& run) noexcept {
    if constexpr (is_optional<Term>) {
        if (from.data == nullptr || from.rows.is_total()) { return; }
        const bool present = from.rows.test(run.first);
        row_index last = run.first + 1;
        while (last < run.last && from.rows.test(last) == present &&
               !(present && is_scattered<Term>)) {
            ++last;
        }
        run.last = last;
    } else if constexpr (is_scattered<Term>) {
        run.last = run.first + 1;
    }
}

template <class List, class Indexes = decltype(indexes_of(List{}))>
struct row_loops;

/// `bound` has a binding for each of `Data`.
template <class... Data, std::size_t... Is>
struct row_loops<type_list<Data...>, std::index_sequence<Is...>> {
    static_assert(are_distinct<std::remove_const_t<component_of<Data>>...>,
                  "tessera: a query hands out one component twice");

    static constexpr std::size_t width = sizeof...(Data);
    using row = std::tuple<entity, typename term<Data>::argument...>;

    template <class T>
    static constexpr bool offers =
        ((std::is_same_v<T, component_of<Data>> || std::is_same_v<T, const component_of<Data>>) ||
         ...);

    TESSERA_DETAIL_INLINE static row
    row_at(const entity* entities, [[maybe_unused]] const binding* bound, std::size_t at) noexcept {
        return row{entities[at], fetch<Data>(bound[Is], at)...};
    }

    /// Whether `Function` takes these, and then the terms.
    template <class Function, class... Before>
    static constexpr bool accepts = std::is_invocable_v<Function&, Before..., passed<Data>...>;

    /// `function(before..., fetched...)`.
    template <class Function, class... Before>
    TESSERA_DETAIL_INLINE static void
    call(Function& function, typename term<Data>::argument... fetched, Before&&... before) {
        function(static_cast<Before&&>(before)..., static_cast<passed<Data>>(fetched)...);
    }

    /// `leading` are passed ahead of the entity.
    template <class Function, class... Leading>
    static void each(chunk_ref home, const matched_rows& chosen,
                     [[maybe_unused]] const binding* bound, Function& function,
                     Leading&... leading) {
        constexpr bool plain = accepts<Function, Leading&...>;
        constexpr bool with_entity = takes_entity<Function, plain, Leading&...>();
        static_assert(
            plain || with_entity,
            "tessera: each calls its callable with an optional entity, then T& or const T& for "
            "each component term, mut<T> for each mut and T* for each maybe, in the query's order");
        if constexpr (plain || with_entity) {
            visit_rows<plain>(home.raw().entities(), chosen, function,
                              local_copy<Data>(bound[Is])..., leading...);
        }
    }

    template <class Function>
    static void each_batch(chunk_ref home, const matched_rows& chosen,
                           [[maybe_unused]] const binding* bound, Function& function) {
        static_assert(!(fetches_itself<Data> || ...),
                      "tessera: a batch has spans of plain components and maybe terms only; call "
                      "each, or use a query with T or const T in place of that term");
        constexpr bool plain = std::is_invocable_v<Function&, std::span<component_of<Data>>...>;
        constexpr bool with_entities = takes_entities<Function, plain>();
        static_assert(
            plain || with_entities,
            "tessera: each_batch calls its callable with an optional std::span<const entity>, "
            "then a std::span for each component and maybe term, in the query's order");
        for (row_range run = chosen.run_from(chosen.rows.first); !run.empty();
             run = chosen.run_from(run.last)) {
            for (row_range part = run; !part.empty(); part = {part.last, run.last}) {
                (fit_run<Data>(bound[Is], part), ...);
                if constexpr (plain) {
                    function(fetch_span<Data>(bound[Is], part)...);
                } else if constexpr (with_entities) {
                    function(entity_span{home.raw().entities() + part.first, part.size()},
                             fetch_span<Data>(bound[Is], part)...);
                }
            }
        }
    }

private:
    template <bool Plain, class Function, class... Leading>
    TESSERA_DETAIL_INLINE static void
    visit_rows([[maybe_unused]] const entity* entities, const matched_rows& chosen,
               Function& function, const decltype(local_copy<Data>(binding{}))... local,
               Leading&... leading) {
        for (row_range run = chosen.run_from(chosen.rows.first); !run.empty();
             run = chosen.run_from(run.last)) {
            const std::size_t last = run.last;
            for (std::size_t at = run.first; at < last; ++at) {
                if constexpr (Plain) {
                    call(function, fetch<Data>(local, at)..., leading...);
                } else {
                    call(function, fetch<Data>(local, at)..., leading..., entities[at]);
                }
            }
        }
    }

    // A generic callable is tried with an entity only if it needs one: its body may not compile.
    template <class Function, bool Plain, class... Leading>
    static constexpr bool takes_entity() noexcept {
        if constexpr (Plain) {
            return false;
        } else {
            return accepts<Function, Leading..., const entity&>;
        }
    }
    template <class Function, bool Plain>
    static constexpr bool takes_entities() noexcept {
        if constexpr (Plain) {
            return false;
        } else {
            return std::is_invocable_v<Function&, entity_span, std::span<component_of<Data>>...>;
        }
    }
};

} // namespace tessera::detail
