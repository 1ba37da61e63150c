// A query as a value: what to match, said with types or with ids.
#pragma once

#include <tessera/query/detail/set_members.hpp>
#include <tessera/query/terms.hpp>

namespace tessera {

/// Names some component types, as in `type_pack<position, velocity>{}`.
template <class... Ts>
struct type_pack {};

/// Components in any order, repeats allowed. It copies up to 64 ids, and borrows a longer list.
class component_set {
public:
    /// The empty set.
    component_set() noexcept {} // NOLINT(modernize-use-equals-default): that would zero it all

    /// From types, which the world need not have met.
    template <class... Ts>
    component_set(type_pack<Ts...> /*types*/) noexcept
        : members_{detail::types_of<std::remove_cv_t<Ts>...>, sizeof...(Ts)} {
        static_assert(sizeof...(Ts) <= detail::most_kept_ids,
                      "tessera: a type_pack has at most 64 types; pass a span of their ids");
        static_assert(!detail::is_one_of<entity, std::remove_cv_t<Ts>...>,
                      "tessera: an entity is not a component");
    }

    /// From types and relation terms. Of those, `any` and `none` take only `related`.
    template <class... Ts>
        requires(detail::is_far_term<Ts> || ...)
    component_set(type_pack<Ts...> /*types*/) noexcept
        : members_{detail::set_with_far_terms<std::remove_cv_t<Ts>...>::members()} {}

    /// From a span, an array or a vector of ids. No entity has `no_component`.
    template <class Ids>
        requires std::is_convertible_v<Ids&, std::span<const component_id>>
    component_set(Ids&& ids) // NOLINT(bugprone-forwarding-reference-overload)
        : members_{detail::id_span{ids}, !std::is_lvalue_reference_v<Ids> && !is_span<Ids>} {}
    /// From ids in braces.
    component_set(std::initializer_list<component_id> ids)
        : members_{detail::id_span{ids.begin(), ids.size()}, true} {}

private:
    friend const detail::set_members& detail::members_of(const component_set& set) noexcept;

    template <class Ids>
    static constexpr bool is_span = requires { Ids::extent; };

    detail::set_members members_;
};

/// \cond
inline const detail::set_members& detail::members_of(const component_set& set) noexcept {
    return set.members_;
}
/// \endcond

/// What a `temp_query` or a `runtime_query` matches. An empty set asks for nothing.
struct query_description {
    component_set all{};            ///< the entity has every one of these
    component_set any{};            ///< at least one of these
    component_set none{};           ///< and none of these
    query_options options{};        ///< as for a typed query
    detail::borrowed_terms links{}; ///< a `relation_terms`, which the entity meets too
};

} // namespace tessera
