// A query as a value: what to match, said with types or with ids.
#pragma once

#include <tessera/query/terms.hpp>
#include <tessera/world/detail/typed_changes.hpp>

namespace tessera {

/// Names some component types, as in `type_pack<position, velocity>{}`.
template <class... Ts>
struct type_pack {};

class component_set;

namespace detail {

inline constexpr std::size_t most_kept_ids = 64;

/// Ids, or types and what a world calls them.
class set_members {
public:
    set_members() noexcept {} // NOLINT(modernize-use-equals-default): it leaves the array unset
    set_members(const component_type* const* types, std::size_t count) noexcept
        : types_{types}, size_{count} {
        for (std::size_t i = 0; i < count; ++i) { kept_[i] = no_component; }
    }
    set_members(id_span ids, bool is_temporary) : size_{ids.size()} {
        if (size_ <= most_kept_ids) {
            keep(ids);
        } else if (is_temporary) {
            fail({"a component_set was given a temporary list of ", size_, " ids"},
                 "It copies up to 64 and borrows a longer list: keep that in a variable.");
        } else {
            borrowed_ = ids.data();
        }
    }
    set_members(const set_members& other) noexcept { *this = other; }
    set_members& operator=(const set_members& other) noexcept {
        if (this == &other) { return *this; }
        types_ = other.types_;
        borrowed_ = other.borrowed_;
        size_ = other.size_;
        if (borrowed_ == nullptr) { keep(other.ids()); }
        return *this;
    }
    ~set_members() = default;

    /// A type is `no_component` until `resolve` has found it.
    [[nodiscard]] id_span ids() const noexcept {
        return {borrowed_ != nullptr ? borrowed_ : kept_, size_};
    }
    /// Null if it was given ids.
    [[nodiscard]] const component_type* const* types() const noexcept { return types_; }

    /// Refuses the ids that a world does not know, and looks up the types not found so far.
    void resolve(const world_state& state) {
        for (std::size_t i = 0; i < size_; ++i) {
            if (ids()[i] != no_component) {
                require_known(state, ids()[i]);
            } else if (types_ != nullptr) {
                kept_[i] = state.components.find(*types_[i]);
            }
        }
    }

private:
    void keep(id_span ids) noexcept {
        for (std::size_t i = 0; i < ids.size(); ++i) { kept_[i] = ids[i]; }
    }

    const component_type* const* types_ = nullptr;
    const component_id* borrowed_ = nullptr;
    std::size_t size_ = 0;
    component_id kept_[most_kept_ids];
};

[[nodiscard]] inline const set_members& members_of(const component_set& set) noexcept;

} // namespace detail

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

inline const detail::set_members& detail::members_of(const component_set& set) noexcept {
    return set.members_;
}

/// What a `temp_query` or a `runtime_query` matches. An empty set asks for nothing.
struct query_description {
    component_set all{};     ///< the entity has every one of these
    component_set any{};     ///< at least one of these
    component_set none{};    ///< and none of these
    query_options options{}; ///< as for a typed query
};

} // namespace tessera
