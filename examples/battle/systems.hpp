// The rules of the battle, as one schedule.
#pragma once

#include "components.hpp"

#include <chrono>

namespace battle {

inline constexpr std::chrono::milliseconds step{33};

/// Adds the systems that simulate one step. They keep all their state in the world, so a step that
/// is rolled back and run again gives the same result.
void add_systems(ts::schedule& frame);

} // namespace battle
