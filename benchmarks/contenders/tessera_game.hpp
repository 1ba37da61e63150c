// The game's frame in a bare world.
#pragma once

#include "contenders/game.hpp"

namespace bench {

inline constexpr auto no_damage = [](int /*frames_left*/) { return 0; };

struct tessera_game {
    ts::world world;
    ts::schedule frame;
    std::size_t size;

    explicit tessera_game(std::size_t count, bool fuse = false)
        : frame{world, {.fuse = fuse}}, size{count} {
        populate(size, [&](auto... values) { world.create(values...); });
        add_six_systems(frame);
        frame.add("age", [](ts::entity self, lifetime& age, ts::commands& later) {
            if (--age.frames_left != 0) [[likely]] { return; }
            later.destroy(self);
            spawn({life_span, age.number}, [&](auto... values) { later.create(values...); });
        });
    }

    void run() { frame.run(); }
    void check(result_check& result) {
        expect_played(result, size, result.runs(), totals_of(world), no_damage);
    }
};

} // namespace bench
