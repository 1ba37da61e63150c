// What a query reaches, and the query as a system parameter.
#pragma once

#include <tessera/query/detail/term_access.hpp>

namespace tessera {

template <class... Terms>
struct system_parameter<query<Terms...>> {
    using access = access_set<detail::matching<Terms...>>;
    static constexpr bool splittable =
        detail::only_reads(detail::entries_of<access>()) && !detail::has_change_terms<Terms...>;

    explicit system_parameter(world& source) : query_{source} {}

    [[nodiscard]] query<Terms...>& get() noexcept {
        if constexpr (detail::has_change_terms<Terms...>) {
            detail::query_access::core(query_).begin_run();
        }
        return query_;
    }
    void finish()
        requires detail::has_change_terms<Terms...>
    {
        detail::query_access::core(query_).end_run();
    }

private:
    query<Terms...> query_;
};

} // namespace tessera
