// What the tests of this folder share, so that few templates are instantiated.
#pragma once

#include "support/world_fixture.hpp"

#include <tessera/computed.hpp>

#include <functional>

namespace computed_tests {

namespace ts = tessera;
using namespace test;

using living = ts::query<const health>;

struct rules {
    int limit = 0;
};

inline entities listed(std::span<const ts::entity> some) { return {some.begin(), some.end()}; }

inline int sum_of(const living& all) {
    int total = 0;
    all.each([&](const health& each) { total += each.value; });
    return total;
}

/// A function of one entity's health that counts its calls.
template <class Result>
struct counting {
    Result operator()(const health& each) const {
        ++*calls;
        return function(each.value);
    }
    int* calls;
    std::function<Result(int)> function;
};

struct fixture : world_fixture {
    ts::computed<int> make_total() {
        return {world, [this](living& all) {
                    ++calls;
                    return sum_of(all);
                }};
    }
    /// Applies `function` to another computed, and counts that in `counter`.
    ts::computed<int> derive(const ts::computed<int>& from, int& counter,
                             std::function<int(int)> function) {
        return {world,
                [&counter, function = std::move(function)](const ts::computed<int>& input) {
                    ++counter;
                    return function(input.value());
                },
                from};
    }
    /// Whatever it depends on, it captures.
    ts::computed<int> from(std::function<int()> function) { return {world, std::move(function)}; }

    counting<bool> below(int limit) {
        return {&calls, [limit](int value) { return value < limit; }};
    }
    counting<int> key(std::function<int(int)> function = std::identity{}) {
        return {&calls, std::move(function)};
    }

    void set(ts::entity e, int value) { world.get<health>(e).value = value; }

    int calls = 0;
};

/// A callback that counts its calls.
struct tally {
    void operator()() const { ++*count; }
    int* count;
};

} // namespace computed_tests
