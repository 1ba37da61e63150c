// One line of an access set, and the rule for when two sets conflict.
#pragma once

#include <tessera/base/detail/slice.hpp>
#include <tessera/storage/detail/component_type.hpp>

#include <span>

namespace tessera::detail {

enum class access_kind : std::uint8_t { component, resource, events, world };

/// The first three reach data. `with` and `without` only say which entities their clause can reach.
enum class access_mode : std::uint8_t { write, read, read_stamps, with, without };

/// The entries of one query share a clause. Clause zero is unfiltered.
struct access_entry {
    const component_type* type = nullptr;
    access_kind kind = access_kind::component;
    access_mode mode = access_mode::read;
    std::uint32_t clause = 0;

    [[nodiscard]] constexpr bool reaches() const noexcept { return mode < access_mode::with; }
    [[nodiscard]] constexpr bool writes() const noexcept { return mode == access_mode::write; }

    [[nodiscard]] constexpr bool names(access_kind other_kind,
                                       const component_type& other) const noexcept {
        if (kind != other_kind || type->identity.digest.family != other.identity.digest.family) {
            return false;
        }
        if (!std::is_constant_evaluated()) { return is_same_type(*type, other); }
        // Under its sanitizers, g++ cannot tell at compile time that two addresses differ.
        return type->name == other.name && type == &other;
    }
};

using access_span = slice<const access_entry>;

[[nodiscard]] constexpr bool claims_world(access_span set) noexcept {
    for (const access_entry& entry : set) {
        if (entry.kind == access_kind::world) { return true; }
    }
    return false;
}

[[nodiscard]] constexpr bool only_reads(access_span set) noexcept {
    for (const access_entry& entry : set) {
        if (entry.writes()) { return false; }
    }
    return true;
}

/// Whether `set` may read a type, or write it. With `everywhere`, on any entity at all.
[[nodiscard]] constexpr bool grants(access_span set, access_kind kind, const component_type& type,
                                    bool write, bool everywhere = false) noexcept {
    for (const access_entry& entry : set) {
        if (entry.kind == access_kind::world ||
            (entry.names(kind, type) && (write ? entry.writes() : entry.reaches()) &&
             (!everywhere || entry.clause == 0))) {
            return true;
        }
    }
    return false;
}

/// Whether `set` may do all that `used` does, filters aside.
[[nodiscard]] constexpr bool covers(access_span set, access_span used) noexcept {
    for (const access_entry& entry : used) {
        if (entry.reaches() && !grants(set, entry.kind, *entry.type, entry.writes())) {
            return false;
        }
    }
    return true;
}

/// Whether no entity passes the filters of both entries.
[[nodiscard]] constexpr bool are_disjoint(access_span left, const access_entry& a,
                                          access_span right, const access_entry& b) noexcept {
    for (const access_entry& x : left) {
        if (x.clause != a.clause || x.reaches()) { continue; }
        for (const access_entry& y : right) {
            if (y.clause == b.clause && !y.reaches() && y.mode != x.mode &&
                y.names(x.kind, *x.type)) {
                return true;
            }
        }
    }
    return false;
}

/// The first pair of entries that keeps two sets apart.
struct access_conflict {
    bool found = false;
    access_entry left{};
    access_entry right{};

    constexpr explicit operator bool() const noexcept { return found; }
};

[[nodiscard]] constexpr access_conflict find_conflict(access_span left,
                                                      access_span right) noexcept {
    if (claims_world(left) || claims_world(right)) { return {true, {.kind = access_kind::world}}; }
    for (const access_entry& a : left) {
        for (const access_entry& b : right) {
            if (a.reaches() && b.reaches() && (a.writes() || b.writes()) &&
                a.names(b.kind, *b.type) && !are_disjoint(left, a, right, b)) {
                return {true, a, b};
            }
        }
    }
    return {};
}

} // namespace tessera::detail
