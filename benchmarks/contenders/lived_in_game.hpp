// What the lived-in game adds to the rules of game.hpp:
//
// - In each frame 2% of the actors catch fire and 2% stop burning. An observer counts the fires.
// - One actor in four has a child that follows it and dies with it.
// - One in eight has a rank, which changes with each fire, and the best ten are shown.
// - One in four is in one of 1,000 teams, and the size of a team is shown.
#pragma once

#include "contenders/game.hpp"

namespace bench {

struct burning {
    int damage;
};
struct attachment {
    position offset;
    position placed;
};
struct rank {
    int points;
};
struct team {
    int id;
};

constexpr int team_count = 1000;
constexpr std::size_t ranks_shown = 10;
constexpr attachment new_attachment{{0, 1, 0}, {}};

/// The children make up the rest of a world's entities.
constexpr std::size_t actors_among(std::size_t entities) { return entities / 5 * 4; }

constexpr bool catches_fire(int frames_left) { return frames_left % 50 == 40; }
constexpr bool stops_burning(int frames_left) { return frames_left % 50 == 30; }
constexpr bool is_burning(int frames_left) {
    return frames_left % 50 > 30 && frames_left % 50 <= 40;
}

inline bool has_child(lifetime age) { return age.kind() >= 6; }
inline bool has_rank(lifetime age) { return age.kind() == 4; }
inline bool has_team(lifetime age) { return age.kind() == 2 || age.kind() == 3; }

inline team team_of(lifetime age) { return {age.number / kinds % team_count}; }

inline rank rank_of(lifetime age) {
    const bool between_fires = age.frames_left > 40 && age.frames_left <= 90;
    const auto seed = static_cast<std::uint32_t>(age.number * 2 + (between_fires ? 1 : 0));
    return {static_cast<int>(seed * 2654435761U >> 8U)};
}

inline constexpr auto burn = [](health& life, const burning& fire) { life.points -= fire.damage; };

inline position place_of(const attachment& child, const position& parent) {
    return {parent.x + child.offset.x, parent.y + child.offset.y, parent.z + child.offset.z};
}

/// What a contender has after some frames.
struct game_state {
    totals sums{};
    std::size_t fires_heard = 0;
    std::size_t burning_now = 0;
    std::size_t children = 0;
    std::size_t children_astray = 0;
    std::vector<int> ranks{}; ///< in the order that the contender keeps
    std::vector<std::size_t> team_sizes{};

    /// A child that was born in the last frame has not been placed yet.
    void add_child(const attachment& child, const position& parent, lifetime age) {
        const position wanted = place_of(child, parent);
        const bool is_placed = child.placed.x == wanted.x && child.placed.y == wanted.y;
        ++children;
        children_astray += is_placed || age.frames_left == life_span ? 0U : 1U;
    }
};

inline void expect_lived(result_check& result, std::size_t actors, std::size_t frames,
                         const game_state& found) {
    expect_played(result, actors, frames, found.sums,
                  [](int frames_left) { return is_burning(frames_left) ? 1 : 0; });

    game_state wanted{.team_sizes = std::vector<std::size_t>(team_count)};
    for (std::size_t number = 0; number < actors; ++number) {
        const lifetime age = life_after(number, frames).first;
        for (std::size_t frame = 1; frame <= frames; ++frame) {
            wanted.fires_heard +=
                catches_fire(life_after(number, frame).first.frames_left) ? 1U : 0U;
        }
        wanted.burning_now += is_burning(age.frames_left) ? 1U : 0U;
        wanted.children += has_child(age) ? 1U : 0U;
        if (has_rank(age)) { wanted.ranks.push_back(rank_of(age).points); }
        if (has_team(age)) { ++wanted.team_sizes[static_cast<std::size_t>(team_of(age).id)]; }
    }
    std::sort(wanted.ranks.begin(), wanted.ranks.end());
    result.expect_equal(found.fires_heard, wanted.fires_heard, "the number of fires heard of");
    result.expect_equal(found.burning_now, wanted.burning_now, "the number burning");
    result.expect_equal(found.children, wanted.children, "the number of children");
    result.expect_equal(found.children_astray, 0, "the number of children astray");
    result.expect(found.ranks == wanted.ranks, "the ranks are in order");
    result.expect(found.team_sizes == wanted.team_sizes, "each team has its members");
}

} // namespace bench
