// What a system reads and writes, as a compile-time value.
#pragma once

#include <tessera/query/access_parameter.hpp>
#include <tessera/query/detail/access_entry.hpp>
#include <tessera/query/detail/term_table.hpp>
#include <tessera/world/detail/write_site.hpp>

namespace tessera {

template <class... Items>
struct access_set;

namespace detail {

/// Counts entries, or stores them.
struct access_writer {
    access_entry* out = nullptr;
    bool stores = false;
    std::size_t size = 0;
    std::uint32_t clauses = 0;

    constexpr void put(access_entry entry) noexcept {
        if (stores) { out[size] = entry; }
        ++size;
    }
};

/// Base of the items that put their own entries.
struct access_item {};

/// Reads `T` if it is const, and else writes it.
template <access_kind Kind, class T>
struct reaching : access_item {
    static constexpr void put(access_writer& out) noexcept {
        out.put({&type_of<std::remove_const_t<T>>, Kind,
                 std::is_const_v<T> ? access_mode::read : access_mode::write});
    }
};

/// The item for the terms of a query. It is defined in term_access.hpp.
template <class... Terms>
struct matching;

template <class T>
inline constexpr bool is_access_set = false;
template <class... Items>
inline constexpr bool is_access_set<access_set<Items...>> = true;

template <class Owner>
struct declared_access {
    using type = access_set<>;
};
template <class Owner>
    requires requires { typename Owner::access; }
struct declared_access<Owner> {
    using type = typename Owner::access;
};

template <class Item>
constexpr void put_item(access_writer& out) noexcept {
    if constexpr (is_access_set<std::remove_const_t<Item>>) {
        [&]<class... Items>(const access_set<Items...>*) {
            (put_item<Items>(out), ...);
        }(static_cast<Item*>(nullptr));
    } else if constexpr (std::is_base_of_v<access_item, Item>) {
        Item::put(out);
    } else if constexpr (any_mut<Item>) {
        put_item<mut_component<Item>>(out);
    } else if constexpr (is_far_term<std::remove_const_t<Item>>) {
        matching<std::remove_const_t<Item>>::put(out);
    } else if constexpr (parameter<Item>) {
        put_item<typename declared_access<state_of_parameter<Item>>::type>(out);
    } else {
        reaching<access_kind::component, Item>::put(out);
    }
}

template <class Set>
inline constexpr std::size_t entry_count = [] {
    access_writer counter;
    put_item<Set>(counter);
    return counter.size;
}();

template <std::size_t Size>
struct entry_array {
    access_entry entries[Size + 1];
};

template <class Set>
TESSERA_DETAIL_PER_MODULE inline constexpr auto entry_table = [] {
    entry_array<entry_count<Set>> table{};
    access_writer writer{.out = table.entries, .stores = true};
    put_item<Set>(writer);
    return table;
}();

template <class Set>
[[nodiscard]] constexpr access_span entries_of() noexcept {
    return {entry_table<Set>.entries, entry_count<Set>};
}

} // namespace detail

/// An item is a component that is written (`T` or `mut<T>`) or read (`const T`), any system
/// parameter such as `resource<const rules>` or `query<...>`, a relation term, or another set.
template <class... Items>
struct access_set {
    /// Whether it reads or writes the component `T`.
    template <class T>
    [[nodiscard]] static constexpr bool reads() noexcept {
        return grants<T>(detail::access_kind::component, false);
    }
    /// Whether it writes the component `T`.
    template <class T>
    [[nodiscard]] static constexpr bool writes() noexcept {
        return grants<T>(detail::access_kind::component, true);
    }
    /// Whether it reads or writes the resource `T`.
    template <class T>
    [[nodiscard]] static constexpr bool reads_resource() noexcept {
        return grants<T>(detail::access_kind::resource, false);
    }
    /// Whether it writes the resource `T`.
    template <class T>
    [[nodiscard]] static constexpr bool writes_resource() noexcept {
        return grants<T>(detail::access_kind::resource, true);
    }

private:
    template <class T>
    static constexpr bool grants(detail::access_kind kind, bool write) noexcept {
        return detail::grants(detail::entries_of<access_set>(), kind,
                              detail::type_of<std::remove_const_t<T>>, write);
    }
};

/// Whether one set writes what the other reaches, on entities that their filters may share.
template <class... Left, class... Right>
[[nodiscard]] constexpr bool conflicts(access_set<Left...> /*left*/,
                                       access_set<Right...> /*right*/) noexcept {
    return detail::find_conflict(detail::entries_of<access_set<Left...>>(),
                                 detail::entries_of<access_set<Right...>>())
        .found;
}

} // namespace tessera
