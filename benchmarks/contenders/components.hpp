// The components that the workloads share, and the orders in which they visit entities.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace bench {

struct position {
    float x, y, z;
};

struct health {
    int points;
};

template <std::size_t Index>
struct tag {};

/// A number for the entity at an index, small enough that a float holds a million times it exactly.
[[nodiscard]] constexpr int key_at(std::size_t index) { return static_cast<int>(index % 13); }

[[nodiscard]] constexpr position position_at(std::size_t index) {
    return {static_cast<float>(key_at(index)), 0, 0};
}

// A payload is an entity's second component. It is made from a key and gives the key back, so
// that a check can tell whose value it holds.

struct velocity {
    float x, y, z;

    [[nodiscard]] static velocity from_key(int key) { return {static_cast<float>(key), 2, -1}; }
    [[nodiscard]] int key() const { return static_cast<int>(x); }
};

/// Two cache lines of plain data.
struct wide_payload {
    std::array<int, 32> values;

    [[nodiscard]] static wide_payload from_key(int key) {
        wide_payload made{};
        made.values.fill(key);
        return made;
    }
    [[nodiscard]] int key() const { return values.back(); }
};

/// Cannot be moved by copying its bytes. The string is short, so `malloc` is not what is timed.
struct string_payload {
    std::string name;

    [[nodiscard]] static string_payload from_key(int key) {
        return {{static_cast<char>('a' + key), 'x', 'y', 'z'}};
    }
    [[nodiscard]] int key() const { return name[0] - 'a'; }
};

/// The items in a random order that is the same for every contender.
template <class T>
[[nodiscard]] std::vector<T> shuffled(std::vector<T> items) {
    std::shuffle(items.begin(), items.end(), std::mt19937{1});
    return items;
}

[[nodiscard]] inline std::vector<std::uint32_t> shuffled_indexes(std::size_t size) {
    std::vector<std::uint32_t> indexes(size);
    std::iota(indexes.begin(), indexes.end(), 0U);
    return shuffled(std::move(indexes));
}

/// How many of the indexes below `size` satisfy the predicate.
template <class Predicate>
[[nodiscard]] std::size_t count_indexes(std::size_t size, const Predicate& holds) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < size; ++index) {
        if (holds(index)) { ++count; }
    }
    return count;
}

} // namespace bench
