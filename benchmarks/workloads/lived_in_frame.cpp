// The lived-in game's frame: against EnTT, on each number of threads, and how much of it no number
// of threads can share.
#include "contenders/lived_in_game_entt.hpp"
#include "harness/host.hpp"

#include <tessera/computed.hpp>
#include <tessera/scene.hpp>

#include <set>

namespace bench::lived_in_frame_rows {
namespace {

/// `changes` is a world or its commands.
void bear(auto& changes, lifetime age) {
    ts::entity self;
    spawn(age, [&](auto... values) { self = changes.create(values...); });
    if (is_burning(age.frames_left)) { changes.add(self, burning{1}); }
    if (has_child(age)) { ts::set_parent(changes, changes.create(new_attachment), self); }
    if (has_rank(age)) { changes.add(self, rank_of(age)); }
    if (has_team(age)) { changes.add(self, team_of(age)); }
}

constexpr auto follow = [](attachment& child, ts::via<ts::child_of, const position> parent) {
    child.placed = place_of(child, *parent);
};

constexpr auto grow_older = [](ts::entity self, lifetime& age, ts::commands& later) {
    if (--age.frames_left == 0) [[unlikely]] {
        later.destroy(self);
        bear(later, {life_span, age.number});
    } else if (catches_fire(age.frames_left)) [[unlikely]] {
        later.add(self, burning{1});
        if (has_rank(age)) { later.add(self, rank_of(age)); }
    } else if (stops_burning(age.frames_left)) [[unlikely]] {
        later.remove<burning>(self);
    }
};

struct tessera_game {
    ts::world world;
    ts::sorted_group<int> ranking{world, [](const rank& own) { return own.points; }};
    ts::value_index<int> teams{world, [](const team& own) { return own.id; }};
    ts::subscription counting;
    ts::thread_pool pool;
    ts::schedule frame{world};
    std::size_t actors;
    std::size_t heard = 0;
    std::size_t shown = 0;

    explicit tessera_game(std::size_t size, std::size_t threads = 1)
        : pool{threads}, actors{actors_among(size)} {
        for (const std::uint32_t index : shuffled_indexes(actors)) {
            bear(world, first_life(index));
        }
        counting = world.on_add<burning>([this](ts::entity /*lit*/) { ++heard; });
        add_six_systems(frame);
        frame.add("burn", burn);
        frame.add("follow", follow);
        frame.add("age", grow_older);
        const auto show = [this](const ts::sorted_group<int>& best,
                                 const ts::value_index<int>& by_team) {
            for (const ts::entity entity : best.top(ranks_shown)) { shown += entity.index(); }
            shown += by_team.find(static_cast<int>(shown % team_count)).size();
        };
        frame.add("show", show, ranking, teams);
    }

    void run() { frame.run(pool); }
    void check(result_check& result) { check_after(result, result.runs()); }

    void check_after(result_check& result, std::size_t frames) {
        game_state found{.sums = totals_of(world),
                         .fires_heard = heard,
                         .burning_now = ts::query<const burning>{world}.count()};
        const ts::hierarchy tree{world};
        ts::query<const attachment>{world}.each([&](ts::entity self, const attachment& child) {
            const ts::entity parent = tree.parent(self);
            found.add_child(child, world.get<const position>(parent),
                            world.get<const lifetime>(parent));
        });
        for (const ts::entity entity : ranking.entities()) {
            found.ranks.push_back(world.get<const rank>(entity).points);
        }
        for (int id = 0; id < team_count; ++id) {
            found.team_sizes.push_back(teams.find(id).size());
        }
        expect_lived(result, actors, frames, found);
    }
};

/// Adds up the time, on one thread, of the systems that the plan would cut into pieces. "follow"
/// first follows the changed links again, which is cut into pieces too.
class split_time final : public ts::profiler {
public:
    explicit split_time(const ts::plan& plan) {
        for (const ts::plan::step& step : plan.steps) {
            if (std::count(step.notes.begin(), step.notes.end(), "splits") != 0) {
                splitting_.insert(step.systems.front());
            }
        }
    }

    void begin(std::string_view name) noexcept override {
        if (splitting_.contains(name)) { watch_ = {}; }
    }
    void end(std::string_view name) noexcept override {
        if (splitting_.contains(name)) { seconds += watch_.seconds(); }
    }

    double seconds = 0;

private:
    std::set<std::string, std::less<>> splitting_;
    stopwatch watch_;
};

enum class part { unsplit, whole };

/// The unsplit part is all but the splitting systems: commands, observers, groups, links and the
/// schedule's own work. That overstates it a little, since groups can refresh beside other systems.
struct timed_part : tessera_game {
    static constexpr std::size_t frames = 5;

    part timed;
    split_time split{frame.plan()};

    timed_part(std::size_t size, part which) : tessera_game{size}, timed{which} {
        for (std::size_t i = 0; i < frames; ++i) { run(); }
    }

    double measure() {
        split.seconds = 0;
        frame.set_profiler(&split);
        const stopwatch watch;
        for (std::size_t i = 0; i < frames; ++i) { run(); }
        const double seconds = watch.seconds() - (timed == part::unsplit ? split.seconds : 0);
        frame.set_profiler(nullptr);
        return seconds / frames;
    }

    void check(result_check& result) {
        result.expect(split.seconds > 0, "some system splits");
        check_after(result, frames * (result.runs() + 1));
    }
};

std::vector<row> frame_rows() {
    constexpr std::size_t size = 1'000'000;
    std::vector<row> rows{{.name = "frame/lived_in",
                           .size = size,
                           .target = 0.4,
                           .least_rounds = 3,
                           .ours = contender_of<tessera_game>(),
                           .baseline = TESSERA_BENCH_ENTT("EnTT", entt_lived_in_game)},
                          {.name = "frame/lived_in/share_on_one_thread",
                           .size = size,
                           .target = 0.1,
                           .least_rounds = 5,
                           .ours = contender_of<timed_part>("Tessera", part::unsplit),
                           .baseline = contender_of<timed_part>("whole frame", part::whole)}};
    for (std::size_t threads = 2; threads <= hardware_threads(); ++threads) {
        rows.push_back({.name = "threads/lived_in_frame/" + std::to_string(threads),
                        .size = size,
                        .ours = contender_of<tessera_game>("Tessera", threads),
                        .baseline = contender_of<tessera_game>("one thread")});
    }
    return rows;
}

const add_rows rows{frame_rows()};

} // namespace
} // namespace bench::lived_in_frame_rows
