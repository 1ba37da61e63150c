// The types that the tests of scene files share.
#pragma once

#include <tessera/text.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace scenes {

namespace ts = tessera;

struct position {
    float x = 0;
    float y = 0;
};
struct health {
    int points = 0;
    int most = 100;
};
struct guard {
    ts::entity post;
};
struct rules {
    std::vector<int> waves;
};
struct frozen {};
struct flying {};
struct member_of {};
struct follows {};
struct likes {
    int amount = 1;
};

enum class mood : std::uint8_t { calm, angry = 9 };
struct slot {
    std::uint8_t count = 1;
    std::optional<ts::entity> owner;
};
/// A field of each kind.
struct sundry {
    bool flag = false;
    std::int64_t low = 0;
    std::uint64_t high = 0;
    double real = 0;
    mood feeling = mood::calm;
    std::string text;
    std::array<float, 2> pair{};
    std::vector<slot> slots;
    std::unordered_map<std::string, int> stock;
    std::map<int, bool> steps;
    std::map<ts::entity, int> grudges;
};

} // namespace scenes

template <>
struct tessera::relation_traits<scenes::follows> {
    static constexpr bool exclusive = true;
    static constexpr bool acyclic = true;
};
template <>
struct tessera::component_traits<scenes::frozen> {
    static constexpr auto storage = tessera::storage::sparse;
};
template <>
struct tessera::component_traits<scenes::flying> {
    static scenes::position needs() { return {0, 50}; }
};

namespace scenes {

inline const ts::schema& types() {
    static const ts::schema all = [] {
        ts::schema made;
        made.add_fields<position>("position").add_fields<health>("health");
        made.add_fields<guard>("guard").add_fields<rules>("rules").add_fields<sundry>("sundry");
        made.add<frozen>("frozen").add_fields<flying>("flying");
        made.add_relation<member_of>("member_of").add_relation<follows>("follows");
        made.add_relation<likes>("likes").add_fields<likes>("likes");
        return made;
    }();
    return all;
}

} // namespace scenes
