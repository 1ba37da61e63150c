// The types in format_2.save, which the tests and the fuzzer load: as they were when it was
// written, and as a later build has them. Neither `then` nor the file may change.
#pragma once

#include <tessera/fields.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace format_2 {

namespace ts = tessera;

namespace then {

enum class stance : std::uint8_t { idle, guard, charge };
enum class gear : std::uint8_t { none = 0, sword = 1, shield = 2 };

struct place {
    float x = 0;
    float y = 0;
};
struct health {
    bool is_hurt = false;
    std::int16_t points = 0;
    std::uint8_t luck = 0;
};
struct stop {
    ts::entity at;
    float wait = 0;
};
struct squad {
    std::string motto;
    stance mood = stance::idle;
    gear carried = gear::none;
    std::vector<stop> route;
    std::optional<place> goal;
    std::map<std::string, std::int32_t> stock;
    std::int32_t pouches[2] = {};
    std::vector<std::string> diary;
    std::int32_t reach = 0;
};
struct tree {
    std::int8_t value = 0;
    std::vector<tree> branches;
};
struct asleep {};

inline ts::schema types() {
    ts::schema all;
    all.add_fields<place>("place").add_fields<health>("health").add_fields<squad>("squad");
    return all.add_fields<tree>("tree").add_fields<asleep>("asleep");
}

/// What the file was saved from.
inline void populate(ts::world& world) {
    const ts::entity camp = world.create(place{1.5F, -2}, ts::name{"camp"}, asleep{});
    world.create(health{true, -300, 7}, squad{"onward",
                                              stance::charge,
                                              gear{3},
                                              {{camp, 0.5F}},
                                              place{3, 4},
                                              {{"iron", 5}, {"wood", -6}},
                                              {8, 9},
                                              {"day one"},
                                              12});
    world.set_resource(tree{1, {{2, {}}, {3, {{4, {}}}}}});
}

} // namespace then

namespace now {

enum class stance : std::int32_t { charge = -1, flee, idle, guard };
enum class gear : std::uint16_t { none = 0, bow = 1, shield = 4, sword = 512 };

using then::place;
struct place_3d {
    double z = 10;
    double y = 0;
    double x = 0;
};
struct health {
    std::int64_t points = 0;
    std::int32_t most = 100;
    bool is_hurt = false;
};
struct stop {
    std::string note = "new";
    std::optional<double> wait;
    ts::entity at;
};
struct squad {
    std::int32_t range = 0;
    std::int32_t reach = -1; ///< another field than the one that had this name
    gear carried = gear::none;
    stance mood = stance::idle;
    std::vector<stop> route{{}, {}, {}};
    std::optional<place_3d> goal;
    std::map<std::string, double> stock{{"gold", 1}};
    std::array<std::int64_t, 3> pouches{1, 2, 3};
    std::string motto;
    place_3d home{5, 6, 7};
    int unsaved = 42;
};
struct tree {
    std::vector<tree> branches;
    float value = 0;
};
struct asleep {
    std::int32_t turns = 3;
};

} // namespace now
} // namespace format_2

template <>
struct tessera::reflect<format_2::now::squad> {
    using squad = format_2::now::squad;
    static constexpr auto fields =
        tessera::fields(field("reach", &squad::reach), field("range", &squad::range).was("reach"),
                        field("carried", &squad::carried), field("mood", &squad::mood),
                        field("route", &squad::route), field("goal", &squad::goal),
                        field("stock", &squad::stock), field("pouches", &squad::pouches),
                        field("motto", &squad::motto), field("home", &squad::home));
};

namespace format_2::now {

inline ts::schema types() {
    ts::schema all;
    all.add_fields<place>("place").add_fields<health>("health").add_fields<squad>("squad");
    return all.add_fields<tree>("tree").add_fields<asleep>("asleep");
}

} // namespace format_2::now
