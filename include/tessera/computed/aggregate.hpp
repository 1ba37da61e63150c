// One value folded from many entities, with a partial result for each block.
#pragma once

#include <tessera/computed/detail/aggregate_node.hpp>

namespace tessera {

/// A user's way to aggregate. `combine(T, T)` is associative, and need not be commutative: values
/// come in the order in which a query visits them, after `start`.
template <class T, class Combine>
struct fold {
    T start;         ///< the result for no entities
    Combine combine; ///< joins two values, the earlier first
};
/// Deduces the types from the starting value and the function.
template <class T, class Combine>
fold(T, Combine) -> fold<T, Combine>;

/// The folds that `aggregate` knows.
namespace folds {
/// Adds with `+`. Of no entities, the value-initialised type.
inline constexpr detail::sum_fold sum;
/// How many entities the function returns true for.
inline constexpr detail::count_fold count;
/// The least by `<`, as a `std::optional`.
inline constexpr detail::extreme_fold<false> minimum;
/// The greatest by `<`, as a `std::optional`.
inline constexpr detail::extreme_fold<true> maximum;
} // namespace folds

/// A `computed` that folds one value from each entity, and on a refresh looks only at the blocks
/// that changed. `source` is a world, a query, or an entity or component group. `value` takes what
/// it needs of one entity, as the predicate of an `entity_group` does. `how` is one of `folds`, or
/// a `fold`.
template <class Function, class Fold, class... Inputs>
[[nodiscard]] auto aggregate(const detail::group_source& source, Function value, Fold how,
                             Inputs&&... inputs) {
    using single = typename detail::row_function<Function>::result;
    return detail::handle_access::adopt<computed<typename detail::folding<Fold, single>::result>>(
        detail::make_group<detail::aggregate_node<Fold, single>>(source, std::move(value),
                                                                 std::move(how), inputs...));
}

} // namespace tessera
