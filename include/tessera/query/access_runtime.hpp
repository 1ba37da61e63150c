// What a system reads and writes, where that is known only at run time.
#pragma once

#include <tessera/query/access_set.hpp>
#include <tessera/world/world.hpp>

namespace tessera {

class runtime_access;

namespace detail {
[[nodiscard]] inline access_span entries_of(const runtime_access& set) noexcept;
inline void append_entries(runtime_access& set, access_span more);
/// A bit for each computed or group that the set's owner may refresh. Several can share a bit.
[[nodiscard]] inline std::uint64_t& refresh_bits(runtime_access& set) noexcept;
} // namespace detail

/// An access set that is put together from component ids and from other sets. It borrows a world.
class runtime_access {
public:
    /// An empty set.
    explicit runtime_access(world& source) : runtime_access{detail::state_of(source)} {}
    /// A separate set with the same rights, for the same world.
    runtime_access(const runtime_access& other) : runtime_access{other.state()} { add(other); }
    /// Takes over the other's rights.
    runtime_access(runtime_access&&) noexcept = default;
    /// Replaces these rights with the other's.
    runtime_access& operator=(runtime_access other) noexcept {
        std::swap(link_, other.link_);
        entries_.swap(other.entries_);
        std::swap(clauses_, other.clauses_);
        std::swap(refresh_bits_, other.refresh_bits_);
        return *this;
    }
    ~runtime_access() = default;

    /// Adds the reading of a component, on any entity.
    runtime_access& read(component_id id) { return put(id, detail::access_mode::read); }
    /// Adds the reading and writing of a component, on any entity.
    runtime_access& write(component_id id) { return put(id, detail::access_mode::write); }

    /// Adds all of another set, with its filters.
    template <class... Items>
    runtime_access& add(access_set<Items...> /*set*/) {
        return append(detail::entries_of<access_set<Items...>>());
    }
    /// Adds all of another set, which was put together at run time for the same world.
    runtime_access& add(const runtime_access& other) {
        if (&other.state() != &state()) {
            detail::fail({"a runtime_access of another world was given"},
                         "Ids differ between worlds: make it from the world that it is used in.");
        }
        refresh_bits_ |= other.refresh_bits_;
        return this == &other ? *this : append(other.entries_.view());
    }

    /// Whether it reads or writes a component.
    [[nodiscard]] bool reads(component_id id) const { return grants(id, false); }
    /// Whether it writes a component.
    [[nodiscard]] bool writes(component_id id) const { return grants(id, true); }

private:
    friend detail::access_span detail::entries_of(const runtime_access& set) noexcept;
    friend void detail::append_entries(runtime_access& set, detail::access_span more);
    friend std::uint64_t& detail::refresh_bits(runtime_access& set) noexcept;

    explicit runtime_access(detail::world_state& source) : link_{source}, entries_{source.memory} {}

    [[nodiscard]] detail::world_state& state() const { return link_.state("a runtime_access"); }

    runtime_access& append(detail::access_span more) {
        // The world meets each type now, since it cannot once systems are running.
        for (const detail::access_entry& entry : more) {
            if (entry.kind < detail::access_kind::events) { detail::id_of(state(), *entry.type); }
        }
        entries_.make_room(more.size());
        const std::uint32_t earlier_clauses = clauses_;
        for (detail::access_entry entry : more) {
            if (entry.clause != 0) { entry.clause += earlier_clauses; }
            clauses_ = detail::larger(clauses_, entry.clause);
            entries_.push_back(entry);
        }
        return *this;
    }

    runtime_access& put(component_id id, detail::access_mode mode) {
        detail::require_known(state(), id);
        entries_.push_back({.type = state().components[id].type, .mode = mode});
        return *this;
    }

    [[nodiscard]] bool grants(component_id id, bool write) const {
        return state().components.knows(id) &&
               detail::grants(entries_.view(), detail::access_kind::component,
                              *state().components[id].type, write);
    }

    detail::world_link link_;
    detail::buffer<detail::access_entry> entries_;
    std::uint32_t clauses_ = 0;
    std::uint64_t refresh_bits_ = 0;
};

inline detail::access_span detail::entries_of(const runtime_access& set) noexcept {
    return set.entries_.view();
}
inline void detail::append_entries(runtime_access& set, access_span more) { set.append(more); }
inline std::uint64_t& detail::refresh_bits(runtime_access& set) noexcept {
    return set.refresh_bits_;
}

} // namespace tessera
