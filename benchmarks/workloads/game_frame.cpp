// The game's frame in a bare world, on one thread: against EnTT, and fused against not fused.
#include "contenders/tessera_game.hpp"
#include "harness/heap.hpp"
#include "harness/table.hpp"

namespace bench::game_frame_rows {
namespace {

/// Counts the allocations of whole frames on two threads, once the buffers have grown.
struct steady_game : tessera_game {
    using tessera_game::tessera_game;

    ts::thread_pool pool{2};
    std::size_t frames = 0;

    void play(int count) {
        for (int i = 0; i < count; ++i, ++frames) { frame.run(pool); }
    }
    double measure() {
        play(2 * life_span);
        const heap_meter meter;
        play(life_span);
        return static_cast<double>(meter.allocations());
    }
    void check(result_check& result) {
        expect_played(result, size, frames, totals_of(world), no_damage);
    }
};

#ifdef TESSERA_BENCH_HAS_ENTT

template <class Handle>
struct entt_game : entt_stage<Handle> {
    std::vector<std::pair<Handle, int>> dying;
    std::size_t size;

    auto maker() {
        return [this](auto... values) { this->create(values...); };
    }

    explicit entt_game(std::size_t count) : size{count} { populate(size, maker()); }

    void run() {
        this->run_six_systems();
        this->registry.template view<lifetime>().each([&](Handle self, lifetime& age) {
            if (--age.frames_left == 0) [[unlikely]] { dying.emplace_back(self, age.number); }
        });
        for (const auto& [self, number] : dying) {
            this->registry.destroy(self);
            spawn({life_span, number}, maker());
        }
        dying.clear();
    }

    void check(result_check& result) {
        expect_played(result, size, result.runs(), this->sum(), no_damage);
    }
};

#endif

row fused_row(std::size_t size) {
    return {.name = "frame/fused/" + format_count(size),
            .size = size,
            .target = 1.03,
            .ours = contender_of<tessera_game>("Tessera", true),
            .baseline = contender_of<tessera_game>("not fused")};
}

const add_rows rows{
    {.name = "frame/game",
     .size = 1'000'000,
     .target = 0.4,
     .ours = contender_of<tessera_game>(),
     .baseline = TESSERA_BENCH_ENTT("EnTT", entt_game)},
    {.name = "frame/game/allocations",
     .max_size = 1'000'000,
     .per = "",
     .unit = unit::allocations,
     .limit = 0,
     .ours = contender_of<steady_game>()},
    fused_row(1'000),
    fused_row(16'000),
    fused_row(64'000),
    fused_row(256'000),
    fused_row(1'000'000),
};

} // namespace
} // namespace bench::game_frame_rows
