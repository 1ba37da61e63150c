// The world as a system parameter: limited to an access set, or whole.
#pragma once

#include <tessera/query/access_query.hpp>
#include <tessera/query/temp_query.hpp>
#include <tessera/schedule/resource.hpp>

namespace tessera {

/// A system parameter that reaches any entity, but only the components and resources among `Items`,
/// which are those of an `access_set`. Its calls mean what the world's do.
template <class... Items>
class world_view {
public:
    /// What it may reach.
    using access = access_set<Items...>;

    /// Borrows `source`, so that a test can call a system directly.
    explicit world_view(world& source) noexcept : world_{&source} {}

    /// A declared component. It is refused if the entity is dead or lacks it.
    template <class T>
    [[nodiscard]] T& get(entity handle) const {
        require_declared<T>(kind<detail::access_kind::component>{});
        return world_->get<T>(handle);
    }
    /// Several declared components, as a `std::tuple` of what `get` returns for each.
    template <class A, class B, class... Rest>
    [[nodiscard]] auto get(entity handle) const {
        return detail::get_each<A, B, Rest...>(*this, handle);
    }
    /// A declared component, or null.
    template <class T>
    [[nodiscard]] T* try_get(entity handle) const {
        require_declared<T>(kind<detail::access_kind::component>{});
        return world_->try_get<T>(handle);
    }
    /// A component that is declared for writing, as a `mut`. It is refused if the entity is dead or
    /// lacks it.
    template <detail::any_mut T>
    [[nodiscard]] T get(entity handle) const {
        require_declared<detail::mut_component<T>>(kind<detail::access_kind::component>{});
        return world_->get<T>(handle);
    }
    /// A component that is declared for writing, as a `mut` that is false if there is none.
    template <detail::any_mut T>
    [[nodiscard]] T try_get(entity handle) const {
        require_declared<detail::mut_component<T>>(kind<detail::access_kind::component>{});
        return world_->try_get<T>(handle);
    }
    /// A declared resource. It is refused if it is not set.
    template <class T>
    [[nodiscard]] T& resource() const {
        require_declared<T>(kind<detail::access_kind::resource>{});
        return world_->resource<T>();
    }
    /// A declared resource, or null.
    template <class T>
    [[nodiscard]] T* try_resource() const {
        require_declared<T>(kind<detail::access_kind::resource>{});
        return world_->try_resource<T>();
    }

    /// A new query, all of whose components are declared. A query parameter costs less, since it
    /// is built once.
    template <class... Terms>
    [[nodiscard]] tessera::query<Terms...> query() const {
        static_assert(!detail::has_change_terms<Terms...>,
                      "tessera: changed and added need a query that lasts; take it as a parameter");
        (require_term<Terms>(typename detail::term<Terms>::components{}), ...);
        return tessera::query<Terms...>{*world_};
    }

    // The structure stands still while systems run, so these need no access.

    /// Whether the entity has all these components.
    template <class T, class... Ts>
    [[nodiscard]] bool has(entity handle) const {
        return world_->has<T, Ts...>(handle);
    }
    /// A temp query over any components.
    [[nodiscard]] temp_query query(const query_description& wanted) const {
        return {*world_, wanted};
    }
    /// Whether the handle names a living entity.
    [[nodiscard]] bool alive(entity handle) const { return world_->alive(handle); }
    /// How many entities there are.
    [[nodiscard]] std::size_t size() const { return world_->size(); }

private:
    template <detail::access_kind Kind>
    using kind = std::integral_constant<detail::access_kind, Kind>;

    template <class T, detail::access_kind Kind>
    static constexpr void require_declared(kind<Kind> /*of*/) noexcept {
        constexpr auto entries = detail::entries_of<access>();
        constexpr auto& type = detail::type_of<std::remove_const_t<T>>;
        constexpr bool reads = detail::grants(entries, Kind, type, false, true);
        static_assert(reads, "tessera: the system has not declared this type; add it to the "
                             "system's access_set or world_view");
        static_assert(!reads || detail::grants(entries, Kind, type, !std::is_const_v<T>, true),
                      "tessera: the system declared this type const; ask for const T, or declare "
                      "the write");
    }

    template <class Term, class... Ts>
    static constexpr void require_term(detail::type_list<Ts...> /*components*/) noexcept {
        (require_declared<std::conditional_t<detail::term<Term>::has_data, Ts, const Ts>>(
             kind<detail::access_kind::component>{}),
         ...);
    }

    world* world_;
};

template <class... Items>
struct system_parameter<world_view<Items...>> {
    using access = access_set<Items...>;
    static constexpr bool splittable = detail::only_reads(detail::entries_of<access>());

    explicit system_parameter(world& source) : link_{detail::state_of(source)} {}
    [[nodiscard]] world_view<Items...> get() const {
        return world_view<Items...>{*link_.state("a world_view").owner};
    }

private:
    detail::world_link link_;
};

template <>
struct system_parameter<world> {
    using access = access_set<detail::reaching<detail::access_kind::world, detail::entity_column>>;

    explicit system_parameter(world& source) : link_{detail::state_of(source)} {}
    [[nodiscard]] world& get() const { return *link_.state("a world parameter").owner; }

private:
    detail::world_link link_;
};

} // namespace tessera
