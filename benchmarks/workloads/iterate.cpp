// Iteration against plain arrays: each kind of loop at each size, and less tidy worlds.
#include "contenders/iterate.hpp"
#include "contenders/tags.hpp"
#include "harness/table.hpp"

namespace bench::iterate_rows {
namespace {

template <class Ours, class Shape = plain_shape>
row against_arrays(const std::string& name, double target, std::size_t size = 100'000) {
    return {.name = name,
            .size = size,
            .target = target,
            .ours = contender_of<Ours>(),
            .baseline = contender_of<array_iterate<Shape>>("arrays"),
            .peers = {TESSERA_BENCH_ENTT("EnTT", entt_iterate, Shape)}};
}

template <class Loop>
add_rows at_each_size(const std::string& name, double target) {
    const auto at = [&](std::size_t size) {
        return against_arrays<tessera_iterate<Loop, plain_shape>>(name + "/" + format_count(size),
                                                                  target, size);
    };
    return {at(1'000), at(10'000), at(100'000), at(1'000'000), at(10'000'000)};
}

/// Eight tags in every combination. They leave an EnTT group as it is, so that side has none.
struct over_256_archetypes : plain_shape {
    static void decorate(ts::world& world, const std::vector<ts::entity>& handles) {
        for (std::size_t i = 0; i < handles.size(); ++i) { add_tags<8>(world, handles[i], i); }
    }
};

/// One row in a hundred, scattered at random.
std::vector<bool> choose_disabled(std::size_t size) {
    std::vector<bool> disabled(size);
    const std::vector<std::uint32_t> order = shuffled_indexes(size);
    for (std::size_t i = 0; i < size / 100; ++i) { disabled[order[i]] = true; }
    return disabled;
}

template <class Iterate>
struct with_some_disabled : Iterate {
    using Iterate::Iterate;

    std::vector<bool> disabled = choose_disabled(this->handles.size());

    void check(result_check& result) {
        expect_advanced<velocity>(
            result, disabled.size(), [&](std::size_t i) { return this->position_of(i); },
            [&](std::size_t i) { return disabled[i]; });
    }
};

struct tessera_disabled : with_some_disabled<tessera_iterate<with_each, plain_shape>> {
    explicit tessera_disabled(std::size_t size) : with_some_disabled(size) {
        for (std::size_t i = 0; i < size; ++i) {
            if (disabled[i]) { world.enable<velocity>(handles[i], false); }
        }
    }
};

/// The limit: arrays that hold only the enabled rows.
struct array_disabled : array_iterate<plain_shape> {
    explicit array_disabled(std::size_t size) : array_iterate(size - size / 100) {}
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle>
struct entt_disabled : with_some_disabled<entt_iterate<Handle, plain_shape>> {
    explicit entt_disabled(std::size_t size)
        : with_some_disabled<entt_iterate<Handle, plain_shape>>(size) {
        for (std::size_t i = 0; i < size; ++i) {
            if (this->disabled[i]) { this->registry.template erase<velocity>(this->handles[i]); }
        }
    }
};

#endif

/// The compiler cannot see what a call through this does.
void (*volatile opaque_step)(position&, const velocity&) =
    [](position& place, const velocity& speed) { advance{}(place, speed); };

struct opaque_call {
    void (*step)(position&, const velocity&) = opaque_step;

    void operator()(position& place, const velocity& speed) const { step(place, speed); }
};

struct clobbering {
    void operator()(position& place, const velocity& speed) const {
        advance{}(place, speed);
        benchmark::ClobberMemory();
    }
};

template <class Body>
struct with_each_of {
    static void pass(auto& query) { query.each(Body{}); }
};

/// A body after which the loop can assume nothing about memory.
template <class Body>
row opaque_row(const std::string& name) {
    return {.name = name,
            .target = 1.1,
            .ours = contender_of<tessera_iterate<with_each_of<Body>, plain_shape>>(),
            .baseline = contender_of<array_iterate<plain_shape, Body>>("arrays")};
}

const add_rows each = at_each_size<with_each>("iterate/each", 1.05);
const add_rows each_batch = at_each_size<with_each_batch>("iterate/each_batch", 1.05);
const add_rows range_for = at_each_size<with_range_for>("iterate/range_for", 1.3);

const add_rows variants{
    against_arrays<tessera_iterate<with_each, wide_shape>, wide_shape>("iterate/each/wide", 1.05),
    against_arrays<tessera_iterate<with_each, over_256_archetypes>>("iterate/256_archetypes", 1.3),
    opaque_row<opaque_call>("iterate/each/opaque_call"),
    opaque_row<clobbering>("iterate/each/clobbers_memory"),
    {.name = "iterate/1_percent_disabled",
     .target = 1.5,
     .ours = contender_of<tessera_disabled>(),
     .baseline = contender_of<array_disabled>("arrays"),
     .peers = {TESSERA_BENCH_ENTT("EnTT", entt_disabled)}},
};

} // namespace
} // namespace bench::iterate_rows
