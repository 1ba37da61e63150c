#include "systems.hpp"

#include "support/random.hpp"

#include <cmath>
#include <vector>

namespace battle {
namespace {

/// Fills each wing of the level with empty squads, which go when the fighting ends.
void deploy(ts::world& world) {
    std::vector<ts::entity> wings;
    ts::query<const wing>{world}.each([&](ts::entity self, const wing&) { wings.push_back(self); });
    for (const ts::entity each : wings) {
        const wing plan = world.get<const wing>(each);
        const position at = world.get<const position>(each);
        for (int n = 1; n <= plan.squads; ++n) {
            const ts::entity made = world.create(
                ts::name{"squad " + std::to_string(n)}, squad{plan.pattern, n},
                position{at.x + static_cast<float>(n % 40), at.y + static_cast<float>(n) * 10},
                ts::during{mode::fighting});
            ts::set_parent(world, made, each);
        }
    }
    world.set_resource(score{});
}

/// Each squad fights the one of its own number in the wing opposite.
void face_off(ts::entity self, const squad& ours, ts::unrelated<faces>,
              ts::via<ts::child_of, ts::target<faces>> opposite, ts::hierarchy& tree,
              ts::commands& later) {
    if (const ts::entity theirs = tree.find(opposite, "squad " + std::to_string(ours.number))) {
        ts::relate<faces>(later, self, theirs);
    }
}

void reinforce(ts::entity self, const squad& ours, const position& camp, ts::hierarchy& tree,
               ts::resource<const rules> rule, ts::frame_clock clock, ts::commands& later) {
    const auto size = static_cast<int>(tree.children(self).size());
    if (size != 0 && !rule->reinforcements) { return; }
    example::random dice{self.bits() ^ (clock.tick() << 20U)};
    for (int n = size; n < rule->squad_size; ++n) {
        const position at{camp.x + dice.between(-15, 15), camp.y + dice.between(-4, 4)};
        ts::set_parent(later, ts::instantiate(later, ours.pattern, at), self);
    }
}

void pick_foe(ts::entity self, const weapon&, ts::unrelated<attacks>,
              ts::via<ts::child_of, ts::target<faces>> enemy, ts::hierarchy& tree,
              ts::commands& later) {
    auto choice = self.index() % 32; // so that a squad does not fall on one unit
    ts::entity foe;
    for (const ts::entity each : tree.children(enemy)) {
        foe = each;
        if (choice-- == 0) { break; }
    }
    if (foe) { ts::relate<attacks>(later, self, foe); }
}

float distance(const position& a, const position& b) {
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

void steer(velocity& heading, const position& at, const legs& pace, const weapon& arms,
           ts::via<attacks, const position> foe) {
    const float far = distance(at, *foe);
    const float scale = far > arms.range && far > 0 ? pace.speed / far : 0;
    heading = {(foe->x - at.x) * scale, (foe->y - at.y) * scale};
}

void march(position& at, const velocity& heading, ts::frame_clock clock) {
    at = {at.x + heading.x * clock.seconds(), at.y + heading.y * clock.seconds()};
}

void strike(weapon& arms, const position& at, ts::target<attacks> victim,
            ts::via<attacks, const position> foe, ts::event_writer<blow> blows) {
    if (arms.ready_in > 0) {
        --arms.ready_in;
    } else if (distance(at, *foe) <= arms.range) {
        blows.send({victim, arms.damage});
        arms.ready_in = arms.reload;
    }
}

void wound(ts::event_reader<blow> blows, ts::query<health>& living) {
    for (const blow& each : blows) {
        if (living.contains(each.victim)) { living.get<health>(each.victim).points -= each.damage; }
    }
}

void bury(ts::query<const health>& units, ts::query<ts::up<const team>>& enlisted,
          ts::resource<score> tally, ts::commands& later) {
    units.each([&](ts::entity self, const health& life) {
        if (life.points > 0) { return; }
        later.destroy(self);
        if (enlisted.contains(self)) {
            ++tally->losses[enlisted.get<ts::up<const team>>(self).colour == banner::red ? 0 : 1];
        }
    });
}

void judge(ts::resource<score> tally, ts::resource<const rules> rule, ts::commands& later) {
    if (std::max(tally->losses[0], tally->losses[1]) >= rule->kills_to_win) {
        tally->truce_left = rule->truce_steps;
        ts::set_state(later, mode::truce);
    }
}

void wait_out_truce(ts::resource<score> tally, ts::commands& later) {
    if (--tally->truce_left <= 0) { ts::set_state(later, mode::fighting); }
}

} // namespace

void add_systems(ts::schedule& frame) {
    frame.add_phase("main").every(step);
    frame.add("deploy", deploy).on_enter(mode::fighting);
    frame.add("truce", wait_out_truce).run_if(ts::in_state(mode::truce));

    frame.set("combat").run_if(ts::in_state(mode::fighting));
    frame.add("face off", face_off).in_set("combat");
    frame.add("reinforce", reinforce).in_set("combat");
    frame.add("pick foe", pick_foe).in_set("combat");
    frame.add("steer", steer).in_set("combat");
    frame.add("march", march).in_set("combat");
    frame.add("strike", strike).in_set("combat");
    frame.add("wound", wound).in_set("combat");
    frame.add("bury", bury).in_set("combat");
    frame.add("judge", judge).in_set("combat");
}

} // namespace battle
