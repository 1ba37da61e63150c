// The typed loops of a query that hands out values of other entities.
//
// The `term` of a far term with data has the `value` that it reaches, says whether it can lead to
// `several`, and has a `fetch` for a binding whose `data` is that value.
#pragma once

#include <tessera/query/detail/mismatch.hpp>
#include <tessera/query/detail/query_iterator.hpp>

namespace tessera::detail {

/// Stands for a far term in a loop that has found its value already.
template <class Term>
struct found_term {};
template <class Term>
struct term<found_term<Term>> : term<Term> {
    static constexpr role kind = role::data;
};

template <class Term>
inline constexpr bool is_far_data = term<Term>::kind == role::far_data;
template <class Term>
inline constexpr bool leads_to_several = requires { requires term<Term>::several; };

/// `bound` has a `chunk_visits` for each far term.
template <class... Data, std::size_t... Is>
    requires(is_far_data<Data> || ...)
struct row_loops<type_list<Data...>, std::index_sequence<Is...>>
    : row_loops<type_list<std::conditional_t<is_far_data<Data>, found_term<Data>, Data>...>> {
    /// The same loops for bindings that have the far values of one visit.
    using found =
        row_loops<type_list<std::conditional_t<is_far_data<Data>, found_term<Data>, Data>...>>;

    static constexpr bool has_several = (leads_to_several<Data> || ...);

    /// How many of the terms before a position are far.
    static constexpr std::size_t far_before(std::size_t position) noexcept {
        return ((Is < position && is_far_data<Data> ? 1U : 0U) + ...);
    }
    static constexpr std::size_t far_width = far_before(sizeof...(Data));
    static constexpr std::size_t last_far =
        ((is_far_data<Data> && far_before(Is) + 1 == far_width ? Is : 0) + ...);

    /// Where a term is among those with data, or `width` if it is not.
    template <class Term>
    static constexpr std::size_t position_of =
        sizeof...(Data) - ((std::is_same_v<Term, Data> ? sizeof...(Data) - Is : 0) + ...);

    [[nodiscard]] TESSERA_DETAIL_INLINE static const chunk_visits&
    visits_of(const binding* bound) noexcept {
        return *static_cast<const chunk_visits*>(bound[last_far].data);
    }
    [[nodiscard]] TESSERA_DETAIL_INLINE static visit_range range_of(const chunk_visits& visits,
                                                                    std::size_t row) noexcept {
        return has_several ? visits.rows[row] : visit_range{static_cast<std::uint32_t>(row), 1};
    }

    /// The binding of one term, given the far `values` of a visit.
    template <std::size_t Position>
    [[nodiscard]] TESSERA_DETAIL_INLINE static binding
    in_visit(const binding* bound, const void* const* values) noexcept {
        if constexpr (far_before(Position + 1) != far_before(Position)) {
            constexpr std::size_t rank = far_before(Position);
            binding reached;
            reached.data = const_cast<void*>(values[rank]); // a far term only reads
            return reached;
        } else {
            return bound[Position];
        }
    }

    /// Calls `use` with the bindings of one visit, and returns what that does.
    template <class Use>
    TESSERA_DETAIL_INLINE static decltype(auto) with_visit(const binding* bound,
                                                           const void* const* values, Use use) {
        const binding own[] = {in_visit<Is>(bound, values)...};
        return use(+own);
    }

    /// `leading` are passed ahead of the entity.
    template <class Function, class... Leading>
    static void each(chunk_ref home, const matched_rows& chosen, const binding* bound,
                     Function& function, Leading&... leading) {
        const binding own[] = {bound[Is]...};
        const chunk_visits visits = visits_of(bound);
        const entity* const entities = home.entities().data();
        for (row_range run = chosen.run_from(chosen.rows.first); !run.empty();
             run = chosen.run_from(run.last)) {
            const std::size_t last = run.last;
            for (std::size_t at = run.first; at < last; ++at) {
                const std::size_t first = has_several ? visits.rows[at].first : at;
                const std::size_t count = has_several ? visits.rows[at].count : 1;
                for (std::size_t visit = 0; visit < count; ++visit) {
                    const void* const* const values = visits.values + (first + visit) * far_width;
                    call_for(function, entities[at], fetch<Data>(in_visit<Is>(own, values), at)...,
                             leading...);
                }
            }
        }
    }

    template <class Function, class... Leading>
    TESSERA_DETAIL_INLINE static void call_for(Function& function, const entity& handle,
                                               typename term<Data>::argument... fetched,
                                               Leading&... leading) {
        if constexpr (found::template accepts<Function, Leading&...>) {
            found::call(function, fetched..., leading...);
        } else if constexpr (found::template accepts<Function, Leading&..., const entity&>) {
            found::call(function, fetched..., leading..., handle);
        } else {
            static_assert(found::template accepts<Function, Leading&...>,
                          "tessera: each calls its callable with an optional entity, then what "
                          "each term hands out, in the query's order: an entity for target, const "
                          "T& for via and up, and a pointer for maybe");
        }
    }

    /// Null if the entity does not match, or the term finds nothing.
    template <class Term>
    [[nodiscard]] static auto* first_value(const query_core& core, entity handle) {
        static_assert(position_of<Term> < sizeof...(Data),
                      "tessera: this query does not have that term; spell it as the query does");
        const location at = core.find(handle);
        TESSERA_DETAIL_DEBUG_CHECK(core.check_terms(core.state()));
        const join& joined = *core.wanted().far_terms;
        return static_cast<typename term<Term>::value*>(
            at.home != nullptr ? joined.first_value({at.home, at.row}, position_of<Term>)
                               : nullptr);
    }
    template <class Term>
    [[noreturn]] static void refuse_absent(const query_core& core, entity handle) {
        refuse_mismatch(core.state(), core.wanted(), handle,
                        type_of<std::remove_const_t<typename term<Term>::value>>, true);
    }

    /// How many visits a pass would make.
    [[nodiscard]] static std::size_t count(const query_core& core) {
        std::size_t total = 0;
        core.peek([&](chunk_ref home, const matched_rows& chosen) {
            const chunk_visits& visits = *core.wanted().far_terms->visits_in(home, last_far);
            chosen.for_each_row([&](row_index row) { total += range_of(visits, row).count; });
        });
        return total;
    }
};

/// Loops whose row is only its place.
template <std::size_t Width>
struct row_places {
    static constexpr std::size_t width = Width;
    struct row {
        const entity* entities;
        const binding* bound;
        std::size_t at;
    };
    static row row_at(const entity* entities, const binding* bound, std::size_t at) noexcept {
        return {entities, bound, at};
    }
};

/// Range-for over the visits of each row. It locks the world until it reaches the end or is
/// destroyed.
template <class Loops>
    requires(Loops::far_width != 0)
class query_iterator<Loops> {
public:
    using value_type = typename Loops::row;
    using difference_type = std::ptrdiff_t;

    query_iterator() = default;
    explicit query_iterator(const query_core& core) : rows_{core} {}

    value_type operator*() const noexcept {
        const auto place = *rows_;
        const chunk_visits& visits = Loops::visits_of(place.bound);
        const std::size_t visit = Loops::range_of(visits, place.at).first + passed_;
        return Loops::with_visit(
            place.bound, visits.values + visit * Loops::far_width,
            [&](const binding* own) { return Loops::row_at(place.entities, own, place.at); });
    }

    query_iterator& operator++() {
        const auto place = *rows_;
        if (++passed_ == Loops::range_of(Loops::visits_of(place.bound), place.at).count) {
            passed_ = 0;
            ++rows_;
        }
        return *this;
    }
    query_iterator operator++(int) {
        const query_iterator before = *this;
        ++*this;
        return before;
    }

    friend bool operator==(const query_iterator& at, range_end end) noexcept {
        return at.rows_ == end;
    }
    friend bool operator==(const query_iterator& a, const query_iterator& b) noexcept = default;

private:
    query_iterator<row_places<Loops::width>> rows_;
    std::size_t passed_ = 0; ///< visits of the row
};

} // namespace tessera::detail
