// Queries and groups that follow links.
#include "contenders/components.hpp"
#include "harness/workload.hpp"

#include <tessera/computed.hpp>
#include <tessera/scene.hpp>

namespace bench::relations_rows {
struct attacks {};
} // namespace bench::relations_rows

template <>
struct tessera::relation_traits<bench::relations_rows::attacks> {
    static constexpr bool exclusive = true;
};

namespace bench::relations_rows {
namespace {

namespace ts = tessera;

constexpr std::size_t target_count = 1'000;
using goal = ts::via<attacks, const position>;

/// Which target each source has. Neighbours have different ones.
std::vector<std::uint32_t> choose_targets(std::size_t sources) {
    std::vector<std::uint32_t> chosen = shuffled_indexes(sources);
    for (std::uint32_t& each : chosen) { each %= target_count; }
    return chosen;
}

void steer(velocity& heading, const position& at, const position& to) {
    heading = {to.x - at.x, to.y - at.y, to.z - at.z};
}

template <class HeadingOf>
void expect_steered(result_check& result, const std::vector<std::uint32_t>& chosen,
                    const HeadingOf& heading_of) {
    const auto is_steered = [&](std::size_t i) {
        return heading_of(i).key() == key_at(chosen[i]) - key_at(i) && heading_of(i).y == 0;
    };
    result.expect_equal(count_indexes(chosen.size(), is_steered), chosen.size(),
                        "the number of sources that head for their target");
}

struct battle {
    explicit battle(std::size_t size) : chosen{choose_targets(size)}, sources(size) {
        world.create_with(targets, [](std::size_t i) { return std::tuple{position_at(i)}; });
        world.create_with(sources, [](std::size_t i) {
            return std::tuple{position_at(i), velocity::from_key(0)};
        });
        for (std::size_t i = 0; i < size; ++i) {
            ts::relate<attacks>(world, sources[i], targets[chosen[i]]);
        }
    }

    ts::world world;
    std::vector<std::uint32_t> chosen;
    std::vector<ts::entity> sources;
    std::vector<ts::entity> targets = std::vector<ts::entity>(target_count);
};

struct chase_via : battle {
    explicit chase_via(std::size_t size) : battle{size} { run(); }

    ts::query<velocity, const position, goal> chasers{world};

    void run() {
        chasers.each([](velocity& heading, const position& at, const position& to) {
            steer(heading, at, to);
        });
    }
    void check(result_check& result) {
        expect_steered(result, chosen,
                       [&](std::size_t i) { return world.get<const velocity>(sources[i]); });
    }
};

struct chase_in_arrays {
    explicit chase_in_arrays(std::size_t size)
        : chosen{choose_targets(size)}, headings(size, velocity::from_key(0)) {
        for (std::size_t i = 0; i < size; ++i) { places.push_back(position_at(i)); }
        for (std::size_t i = 0; i < target_count; ++i) { targets.push_back(position_at(i)); }
    }

    std::vector<std::uint32_t> chosen;
    std::vector<velocity> headings;
    std::vector<position> places;
    std::vector<position> targets;

    void run() {
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            steer(headings[i], places[i], targets[chosen[i]]);
        }
    }
    void check(result_check& result) {
        expect_steered(result, chosen, [&](std::size_t i) { return headings[i]; });
    }
};

/// Every source has a link, and 100 of them, spread evenly, lead to the target that is asked for.
template <std::size_t Divisor>
struct sum_where {
    explicit sum_where(std::size_t size) {
        std::vector<ts::entity> sources(std::max<std::size_t>(size / Divisor, 100));
        std::vector<ts::entity> targets(sources.size() / 100);
        world.create_many(targets, position{});
        world.create_with(sources, [](std::size_t i) { return std::tuple{health{key_at(i)}}; });
        for (std::size_t i = 0; i < sources.size(); ++i) {
            ts::relate<attacks>(world, sources[i], targets[i % targets.size()]);
            expected += i % targets.size() == 0 ? key_at(i) : 0;
        }
        asked = targets[0];
    }

    ts::world world;
    ts::query<const health, ts::related<attacks>> attackers{world};
    ts::entity asked;
    int expected = 0;
    int total = 0;

    void run() {
        total = 0;
        attackers.where<attacks>(asked).each([&](const health& each) { total += each.points; });
    }
    void check(result_check& result) { result.expect_equal(total, expected, "the sum"); }
};

template <bool Incremental>
struct group_after_write : battle {
    explicit group_after_write(std::size_t size) : battle{size} { run(); }

    ts::entity_group in_range{world, [](const position& at, goal to) { return to->x - at.x < 5; }};
    std::mt19937 random{1};
    std::size_t members = 0;

    void prepare() {
        world.get<position>(targets[random() % target_count]).x = static_cast<float>(random() % 13);
    }
    void run() {
        if constexpr (!Incremental) { in_range.mark_dirty(); }
        members = in_range.size();
    }
    void check(result_check& result) {
        const auto is_near = [&](std::size_t i) {
            return world.get<const position>(targets[chosen[i]]).x - position_at(i).x < 5;
        };
        result.expect_equal(members, count_indexes(chosen.size(), is_near), "the group's size");
    }
};

const add_rows rows{
    {.name = "relations/via",
     .max_size = 2'000'000,
     .target = 2,
     .ours = contender_of<chase_via>(),
     .baseline = contender_of<chase_in_arrays>("arrays")},
    {.name = "relations/where",
     .size = 1'000'000,
     .max_size = 10'000'000,
     .per = "",
     .target = 2,
     .ours = contender_of<sum_where<1>>(),
     .baseline = contender_of<sum_where<1'000>>("1,000 entities")},
    {.name = "relations/group_over_via",
     .max_size = 2'000'000,
     .per = "",
     .target = 0.1,
     .ours = contender_of<group_after_write<true>>(),
     .baseline = contender_of<group_after_write<false>>("rebuild")},
};

} // namespace
} // namespace bench::relations_rows
