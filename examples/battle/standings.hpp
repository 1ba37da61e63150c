// What is derived from the battle. Nothing here is computed until somebody reads it.
#pragma once

#include "components.hpp"

namespace battle {

struct standings {
    explicit standings(ts::world& world)
        : units{ts::query<const health>{world}},
          wounded{units, [](const health& life) { return life.points < life.most / 2; }},
          strength{ts::aggregate(
              units, [](const health& life) { return life.points; }, ts::folds::sum)},
          summary{world,
                  [](const ts::entity_group& all, const ts::entity_group& hurt,
                     const ts::computed<int>& points, ts::resource<const score> tally) {
                      return std::to_string(all.size()) + " units with " +
                             std::to_string(points.value()) + " health, " +
                             std::to_string(hurt.size()) + " wounded; red has lost " +
                             std::to_string(tally->losses[0]) + " and blue " +
                             std::to_string(tally->losses[1]);
                  },
                  units, wounded, strength} {}

    ts::entity_group units;
    ts::entity_group wounded;
    ts::computed<int> strength;
    ts::computed<std::string> summary;
};

} // namespace battle
