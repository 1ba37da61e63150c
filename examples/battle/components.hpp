// The game's data. Each type's name in files and in the explorer is given once, in `make_schema`.
#pragma once

#include <tessera/fields.hpp>
#include <tessera/tessera.hpp>

#include <array>
#include <string>

namespace ts = tessera;

namespace battle {

enum class mode { fighting, truce };
enum class banner { red, blue };

struct position {
    float x = 0;
    float y = 0;
};
struct velocity {
    float x = 0;
    float y = 0;
};
struct health {
    int points = 100;
    int most = 100;
};
struct weapon {
    float range = 2;
    int damage = 10;
    int reload = 20; ///< steps between two blows
    int ready_in = 0;
};
struct legs {
    float speed = 10;
};

/// On an army. Its units find it with `up`.
struct team {
    banner colour = banner::red;
    std::string motto;
};
/// On a wing: how it is divided into squads, which are its children.
struct wing {
    ts::entity pattern; ///< the prefab of its units
    int squads = 1;
};
/// On a squad, whose units are its children.
struct squad {
    ts::entity pattern;
    int number = 0;
};

/// From a unit to its foe.
struct attacks {};
/// From a wing to the one that it faces, and from a squad to the one that it fights.
struct faces {};

// Resources.

struct rules {
    int squad_size = 100;
    int kills_to_win = 300'000;
    int truce_steps = 60;
    bool reinforcements = true;
};
struct score {
    std::array<int, 2> losses{}; ///< by banner
    int truce_left = 0;
};

/// An event.
struct blow {
    ts::entity victim;
    int damage = 0;
};

} // namespace battle

template <>
struct ts::relation_traits<battle::attacks> {
    static constexpr bool exclusive = true;
};
template <>
struct ts::relation_traits<battle::faces> {
    static constexpr bool exclusive = true;
};

namespace battle {

inline ts::schema make_schema() {
    ts::schema types;
    types.add_fields<position>("position").add_fields<velocity>("velocity");
    types.add_fields<health>("health").add_fields<weapon>("weapon").add_fields<legs>("legs");
    types.add_fields<team>("team").add_fields<wing>("wing").add_fields<squad>("squad");
    types.add_fields<rules>("rules").add_fields<score>("score");
    types.add_relation<attacks>("attacks").add_relation<faces>("faces");
    return types;
}

} // namespace battle
