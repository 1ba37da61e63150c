// A strategy game's leaderboard, team totals and low-health group.
//
// The battle changes something in every frame, but the interface is drawn only now and then. Each
// derived value is refreshed when it is drawn, and the program prints what that saved.
#include <tessera/computed.hpp>

#include <fmt/format.h>

#include <array>
#include <random>

namespace ts = tessera;

namespace {

struct team {
    std::size_t id;
};
struct health {
    int points;
};
struct score {
    int points;
};

constexpr std::array team_names{"red", "green", "blue"};
using team_scores = std::array<int, team_names.size()>;

/// The engine is specified by the standard, so every platform fights the same battle.
class battle {
public:
    battle(ts::world& world, std::size_t size) : world_{world}, units_(size) {
        world.create_with(units_, [](std::size_t i) {
            return ts::bundle{team{i % team_names.size()}, health{100}, score{0}};
        });
    }

    void fight() {
        for (int blow = 0; blow < 20; ++blow) {
            const ts::entity attacker = units_[dice_() % units_.size()];
            const ts::entity target = units_[dice_() % units_.size()];
            if (!world_.alive(attacker) || !world_.alive(target)) { continue; }
            const int damage = 1 + static_cast<int>(dice_() % 40);
            world_.get<score>(attacker).points += damage;
            int& left = world_.get<health>(target).points;
            left -= damage;
            if (left <= 0) { world_.destroy(target); }
        }
    }

private:
    ts::world& world_;
    std::vector<ts::entity> units_;
    std::mt19937 dice_{2};
};

team_scores score_for_team(const team& side, const score& earned) {
    team_scores one{};
    one[side.id] = earned.points;
    return one;
}

team_scores add_scores(team_scores a, const team_scores& b) {
    for (std::size_t i = 0; i < a.size(); ++i) { a[i] += b[i]; }
    return a;
}

/// What the interface shows. Nothing here is told when to update.
struct overview {
    explicit overview(ts::world& world)
        : leaders{world, [](const score& earned) { return earned.points; }},
          totals{ts::aggregate(world, score_for_team, ts::fold{team_scores{}, add_scores})},
          wounded{world, [](const health& left) { return left.points < 25; }},
          wounded_by_team{wounded, [](const team& side) { return side.id; }} {}

    void draw(const ts::world& world) const {
        for (const ts::entity unit : leaders.top(3)) {
            fmt::print("  unit {:<4} {:<5} {:>6}\n", unit.index(),
                       team_names[world.get<team>(unit).id], world.get<score>(unit).points);
        }
        for (std::size_t id = 0; id < team_names.size(); ++id) {
            fmt::print("  team      {:<5} {:>6}, {} low on health\n", team_names[id],
                       totals.value()[id], wounded_by_team.find(id).size());
        }
    }

    ts::sorted_group<int, std::greater<>> leaders;
    ts::computed<team_scores> totals;
    ts::entity_group wounded;
    ts::value_index<std::size_t> wounded_by_team;
};

/// Counts refreshes: after the first, each follows one `on_dirty`.
struct refresh_counter {
    explicit refresh_counter(overview& of)
        : leaders{of.leaders.on_dirty([this] { ++count; })},
          totals{of.totals.on_dirty([this] { ++count; })},
          wounded{of.wounded.on_dirty([this] { ++count; })} {}

    int count = 3;
    ts::subscription leaders, totals, wounded;
};

} // namespace

int main() {
    ts::world world;
    battle war{world, 3'000};

    overview lazy{world};
    const refresh_counter lazy_refreshes{lazy};

    // The same values again, kept up to date whether or not anybody looks.
    overview eager{world};
    const refresh_counter eager_refreshes{eager};
    eager.leaders.set_eager();
    eager.totals.set_eager();
    eager.wounded.set_eager();

    for (int frame = 1; frame <= 300; ++frame) {
        war.fight();
        ts::notify_computeds(world);
        if (frame % 100 == 0) {
            fmt::print("frame {}: {} units\n", frame, world.size());
            lazy.draw(world);
        }
    }
    fmt::print("refreshes: {} eager, {} lazy, {} saved\n", eager_refreshes.count,
               lazy_refreshes.count, eager_refreshes.count - lazy_refreshes.count);
}
