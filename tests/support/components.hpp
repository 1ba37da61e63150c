// Component types for tests: a few plain ones, and the kinds that storage gets wrong.
#pragma once

#include "support/fuse.hpp"

#include <tessera/storage/component_traits.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>

namespace test {

struct position {
    int x = 0;
    int y = 0;
    bool operator==(const position&) const = default;
};
struct velocity {
    int x = 0;
    int y = 0;
    bool operator==(const velocity&) const = default;
};
struct health {
    int value = 0;
};
/// A tag.
struct frozen {};
/// Sparse.
struct burning {
    int value = 0;
};
/// A sparse tag.
struct selected {};
/// Tracked for each row.
struct exact {
    int value = 0;
};

/// As many distinct types as a test needs.
template <int N>
struct numbered {
    int value = 0;
};

struct move_only {
    explicit move_only(int number) : value{std::make_unique<int>(number)} {}
    std::unique_ptr<int> value;
};

/// Counts how often it has been moved.
struct traveller {
    traveller() = default;
    traveller(traveller&& other) noexcept : moves{other.moves + 1} {}
    int moves = 0;
};

struct alignas(256) over_aligned {
    int value = 0;
};

/// So large that a chunk holds only 64 rows.
struct huge {
    int value = 0;
    char padding[100'000] = {};
};

/// What `constructor_failure` throws.
struct constructor_error : std::exception {};

/// Counts the copies of every `counted` type, and the moves of `fragile`.
inline fuse constructor_failure;

/// How many values of all the `counted` types exist.
inline std::atomic<std::ptrdiff_t> living_values{0};

enum class counted_kind : std::uint8_t { table, sparse, throwing_move };

/// Has no default constructor, points into itself, counts its instances and can throw. It aborts if
/// it is used after being copied as bytes or destroyed. A move leaves `moved_from` behind.
template <counted_kind Kind>
class basic_counted {
    static constexpr bool safe_move = Kind != counted_kind::throwing_move;

public:
    static constexpr int moved_from = -1;

    explicit basic_counted(int number) noexcept : value{number} { ++living_values; }
    basic_counted(const basic_counted& other) : value{other.read(true)} { ++living_values; }
    // NOLINTNEXTLINE(performance-noexcept-move-constructor)
    basic_counted(basic_counted&& other) noexcept(safe_move) : value{other.take()} {
        ++living_values;
    }
    basic_counted& operator=(const basic_counted& other) { // NOLINT(*-unhandled-self-assignment)
        check();
        value = other.read(true);
        return *this;
    }
    // NOLINTNEXTLINE(performance-noexcept-move-constructor)
    basic_counted& operator=(basic_counted&& other) noexcept(safe_move) {
        check();
        value = other.take();
        return *this;
    }
    ~basic_counted() {
        check();
        self_ = nullptr;
        --living_values;
    }

    int value;

private:
    void check() const noexcept {
        if (self_ == this) { return; }
        std::fputs("a counted value was copied as bytes, never built, or destroyed\n", stderr);
        std::abort();
    }
    [[nodiscard]] int read(bool may_throw) const {
        check();
        if (may_throw && constructor_failure.blows()) { throw constructor_error{}; }
        return value;
    }
    int take() {
        const int taken = read(!safe_move);
        value = moved_from;
        return taken;
    }

    const void* volatile self_ = this;
};

using counted = basic_counted<counted_kind::table>;
using sparse_counted = basic_counted<counted_kind::sparse>;
/// Its move constructor may throw, which makes it sparse.
using fragile = basic_counted<counted_kind::throwing_move>;

struct stored_sparse {
    static constexpr auto storage = tessera::storage::sparse;
};

} // namespace test

template <>
struct tessera::component_traits<test::burning> : test::stored_sparse {};
template <>
struct tessera::component_traits<test::selected> : test::stored_sparse {};
template <>
struct tessera::component_traits<test::sparse_counted> : test::stored_sparse {};
template <>
struct tessera::component_traits<test::exact> {
    static constexpr bool exact_changes = true;
};
