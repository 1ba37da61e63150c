// A sum over entities that is the same on any number of threads.
#pragma once

#include <tessera/schedule/resource.hpp>

#include <vector>

namespace tessera {

/// A parameter of per-entity systems and jobs: a partial result to add to. Each fixed group of rows
/// has its own, which starts as `Total{}`. After the pass they are joined with `+=` in row order,
/// and the result replaces the resource `Total`.
template <class Total>
class reduction {
public:
    /// Borrows `partial`, so that a test can call a system directly.
    explicit reduction(Total& partial) noexcept : partial_{detail::address_of(partial)} {}

    /// The partial result for the rows that are being visited.
    [[nodiscard]] TESSERA_DETAIL_INLINE Total& operator*() const noexcept { return *partial_; }
    /// Reaches a member of the partial result.
    [[nodiscard]] TESSERA_DETAIL_INLINE Total* operator->() const noexcept { return partial_; }

private:
    Total* partial_;
};

template <class Total>
struct system_parameter<reduction<Total>> {
    static_assert(
        requires(Total total) { total += Total{}; },
        "tessera: a reduction's type starts as T{} and is joined with +=");

    using access = access_set<resource<Total>>;
    static constexpr bool splittable = true;
    static constexpr bool fetched_by_slice = true;

    explicit system_parameter(world& source)
        : result_{source, detail::type_of<Total>}, partials_{&detail::state_of(source).memory} {
        if (source.try_resource<const Total>() == nullptr) { source.set_resource(Total{}); }
    }

    [[nodiscard]] reduction<Total> get() { return reduction<Total>{partials_.emplace_back()}; }

    void merge(system_parameter& later) {
        for (Total& partial : later.partials_) { partials_.push_back(std::move(partial)); }
        later.discard();
    }
    void finish() {
        Total total{};
        for (Total& partial : partials_) { total += std::move(partial); }
        discard();
        *static_cast<Total*>(result_.reach(true)) = std::move(total);
    }
    void discard() noexcept { partials_.clear(); }

private:
    detail::resource_link result_;
    std::pmr::vector<Total> partials_;
};

} // namespace tessera
