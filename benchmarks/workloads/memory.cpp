// Heap use, counted at `operator new` for every side alike.
#include "contenders/iterate.hpp"
#include "contenders/tags.hpp"
#include "harness/heap.hpp"

#include <optional>

namespace bench::memory_rows {
namespace {

/// What a population holds after one-by-one creation, without the caller's list of handles.
template <class Population>
struct heap_bytes {
    std::size_t size;
    std::optional<Population> made;
    std::size_t bytes = 0;

    explicit heap_bytes(std::size_t count) : size{count} {}

    double measure() {
        made.reset();
        const heap_meter meter;
        made.emplace(size);
        bytes = meter.live_bytes() - made->handles.capacity() * sizeof(made->handles.front());
        return static_cast<double>(bytes);
    }

    void check(result_check& result) {
        expect_intact(result, *made);
        result.expect(bytes >= size * (sizeof(position) + sizeof(velocity)),
                      "the meter saw at least the components");
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT
template <class Handle>
using entt_heap_bytes = heap_bytes<entt_population<Handle, plain_shape>>;
#endif

/// A whole world of archetypes with four entities each: a position, a velocity and some tags.
struct small_archetypes {
    static constexpr std::size_t tag_count = 14;
    static constexpr std::size_t entities_each = 4;

    std::size_t archetypes;
    std::optional<ts::world> world;
    std::size_t bytes = 0;

    explicit small_archetypes(std::size_t count) : archetypes{count} {}

    double measure() {
        world.reset();
        const heap_meter meter;
        world.emplace();
        // Highest mask first: an entity then passes only through archetypes that are still empty,
        // and never makes one hold a fifth.
        for (std::size_t mask = archetypes; mask-- > 0;) {
            for (std::size_t i = 0; i < entities_each; ++i) {
                add_tags<tag_count>(*world, world->create(position{}, velocity{}), mask);
            }
        }
        bytes = meter.live_bytes();
        return static_cast<double>(bytes);
    }

    void check(result_check& result) {
        std::size_t batches_of_four = 0;
        ts::query<const position>{*world}.each_batch([&](std::span<const position> batch) {
            if (batch.size() == entities_each) { ++batches_of_four; }
        });
        result.expect_equal(batches_of_four, archetypes, "the number of archetypes of four");
        result.expect(bytes >= world->size() * (sizeof(position) + sizeof(velocity)),
                      "the meter saw at least the components");
    }
};

/// Frames that iterate, and replace one entity in a hundred through commands.
struct steady_frames : tessera_population<plain_shape> {
    using tessera_population::tessera_population;

    static constexpr std::size_t warm_up_frames = 10;
    static constexpr std::size_t counted_frames = 100;

    ts::query<position, const velocity> moving{world};
    ts::commands later{world};
    std::size_t replaced = 0;

    void frame() {
        std::size_t visited = 0;
        moving.each([&](ts::entity entity, position& place, const velocity& speed) {
            advance{}(place, speed);
            if (++visited % 100 != 0) { return; }
            later.destroy(entity);
            later.create(position{}, velocity{speed});
            ++replaced;
        });
        later.apply();
    }

    double measure() {
        for (std::size_t i = 0; i < warm_up_frames; ++i) { frame(); }
        const heap_meter meter;
        for (std::size_t i = 0; i < counted_frames; ++i) { frame(); }
        return static_cast<double>(meter.allocations());
    }

    void check(result_check& result) {
        const std::size_t frames = (warm_up_frames + counted_frames) * result.runs();
        result.expect_equal(replaced, frames * (handles.size() / 100), "the number replaced");
        result.expect_equal(world.size(), handles.size(), "the number of entities");
        result.expect(std::any_of(handles.begin(), handles.end(),
                                  [&](ts::entity entity) { return !world.alive(entity); }),
                      "some of the first entities are gone");
    }
};

const add_rows rows{
    {.name = "memory/entity",
     .size = 1'000'000,
     .unit = unit::bytes,
     .target = 0.9,
     .ours = contender_of<heap_bytes<tessera_population<plain_shape>>>(),
     .baseline = TESSERA_BENCH_ENTT("EnTT", entt_heap_bytes)},
    {.name = "memory/archetype_of_four",
     .size = 1'000,
     .max_size = std::size_t{1} << small_archetypes::tag_count,
     .per = "archetype",
     .unit = unit::bytes,
     .limit = 1'500,
     .ours = contender_of<small_archetypes>()},
    {.name = "memory/steady_frames",
     .per = "",
     .unit = unit::allocations,
     .limit = 0,
     .ours = contender_of<steady_frames>()},
};

} // namespace
} // namespace bench::memory_rows
