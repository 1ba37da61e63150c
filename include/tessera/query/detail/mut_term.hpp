// `mut<T>` as a term of a query.
#pragma once

#include <tessera/query/detail/walk.hpp>
#include <tessera/world/mut.hpp>

namespace tessera::detail {

template <role Kind, class T>
struct mut_term : term_of<Kind, T> {
    using component = T;
    using argument = mut<T>;

    static constexpr term_entry* describe(term_entry* out) noexcept {
        term_entry* const next = term_of<Kind, T>::describe(out);
        out->is_mut = true;
        return next;
    }

    TESSERA_DETAIL_INLINE static argument fetch(const binding& from, std::size_t row) noexcept {
        if (Kind == role::optional && !from.has(row)) { return {}; }
        return from.site.refer_to(value_at<T>(from.data, row), row);
    }
};

template <class T>
struct term<mut<T>> : mut_term<role::data, T> {};
template <class T>
struct term<const mut<T>> : term<mut<T>> {};
template <class T>
struct term<maybe<mut<T>>> : mut_term<role::optional, T> {};

} // namespace tessera::detail
