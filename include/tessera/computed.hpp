// Computed values, groups, indexes and aggregates.
#pragma once

#include <tessera/computed/aggregate.hpp>
#include <tessera/computed/component_group.hpp>
#include <tessera/computed/computed.hpp>
#include <tessera/computed/entity_group.hpp>
#include <tessera/computed/over.hpp>
#include <tessera/computed/removed.hpp>
#include <tessera/computed/sorted_group.hpp>
#include <tessera/computed/value_index.hpp>
#include <tessera/schedule.hpp>

#if !defined(TESSERA_COMPILED) // programs written for release 0.1 may count on these
#include <functional>
#include <memory>
#endif
