// Passes over more memory than a cache holds, which read ahead and go a block at a time.
#include "support/world_fixture.hpp"

#include <tessera/core.hpp>
#include <tessera/schedule.hpp>

#include <algorithm>

namespace test::large_pass_tests {

namespace ts = tessera;

/// A cache line, so that few entities make a large pass.
template <int Number>
struct line {
    int value = 0;
    char padding[60] = {};
};

/// Three archetypes, none a whole number of blocks. Only the middle one has health, and one row in
/// a thousand is switched off.
struct large_world : world_fixture {
    static constexpr std::size_t share = 40'001;

    large_world() {
        const std::span<ts::entity> handles{all};
        world.create_many(handles.first(share), line<0>{}, line<1>{1}, line<2>{2});
        world.create_many(handles.subspan(share, share), line<0>{}, line<1>{1}, line<2>{2},
                          health{10});
        world.create_many(handles.last(share), line<0>{}, line<1>{1}, line<2>{2}, frozen{});
        for (std::size_t i = 0; i < all.size(); i += 1000) { world.enable(all[i], false); }
        REQUIRE(ts::detail::query_access::core(sums).is_worth_reading_ahead());
    }

    /// How many entities lack the sum of some passes of `add_up`.
    [[nodiscard]] std::size_t wrong_after(int passes) const {
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < all.size(); ++i) {
            const int each_pass = i % 1000 == 0 ? 0 : i / share == 1 ? 13 : 3;
            wrong += world.get<line<0>>(all[i]).value != each_pass * passes ? 1U : 0U;
        }
        return wrong;
    }

    entities all = entities(3 * share);
    ts::query<line<0>, const line<1>, const line<2>, ts::maybe<const health>> sums{world};
};

constexpr auto add_up = [](line<0>& sum, const line<1>& a, const line<2>& b, const health* more) {
    sum.value += a.value + b.value + (more != nullptr ? more->value : 0);
};

TEST_CASE_METHOD(large_world, "a large pass visits each match once, however it is run") {
    sums.each(add_up);
    CHECK(wrong_after(1) == 0);

    ts::schedule frame{world, {.fuse = false}};
    frame.add("alone", add_up);
    frame.add("twice", ts::multiplex(add_up, add_up));
    frame.run();
    CHECK(wrong_after(4) == 0);

    ts::thread_pool threads{3};
    frame.run(threads);
    CHECK(wrong_after(7) == 0);
}

TEST_CASE_METHOD(large_world, "the batches of a large pass are not cut to blocks") {
    std::size_t longest = 0;
    const auto measure = [&](std::span<const line<0>> batch, std::span<const line<1>> /*a*/,
                             std::span<const line<2>> /*b*/) {
        longest = std::max(longest, batch.size());
    };
    ts::query<const line<0>, const line<1>, const line<2>>{world}.each_batch(measure);
    CHECK(longest == 999);

    longest = 0;
    ts::schedule frame{world};
    frame.add("measure", measure);
    frame.run();
    CHECK(longest == 999);
}

} // namespace test::large_pass_tests
