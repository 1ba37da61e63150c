// What the server and the clients both know: the components, and how a player moves.
#pragma once

#include <tessera/replicate.hpp>

#include <cmath>

namespace game {

namespace ts = tessera;

struct position {
    float x = 0;
    float y = 0;
    bool operator==(const position&) const = default;
};

/// How many of a player's moves the server has made. Only that player's client is told.
struct moves_made {
    std::uint32_t count = 0;
};

/// One frame of a player's input.
struct move {
    std::int8_t x = 0;
    std::int8_t y = 0;
};

inline constexpr std::size_t player_count = 2;
inline constexpr float precision = 1.0F / 64;

inline ts::schema types() {
    ts::schema all;
    all.add_fields<position>("position").precision<position>(precision);
    all.add_fields<moves_made>("moves_made").owner_only<moves_made>();
    return all;
}

/// A stride is a whole number of steps of the precision, so a client predicts it exactly.
inline position moved(position from, move by) {
    constexpr float stride = 16 * precision;
    return {from.x + stride * by.x, from.y + stride * by.y};
}

/// Summed over the entities that a client sees, it shows whether the two ends agree.
inline std::uint64_t digest(ts::entity on_server, position at) {
    const auto x = static_cast<std::uint64_t>(std::llround(at.x / precision));
    const auto y = static_cast<std::uint64_t>(std::llround(at.y / precision));
    const std::uint64_t mixed = ((on_server.bits() * 1'000'003 + x) * 1'000'033 + y) * 1'000'037;
    return mixed * (mixed >> 17U | 1U);
}

} // namespace game
