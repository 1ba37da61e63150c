// Systems, their parameters, the schedule that runs them, and its executors.
#pragma once

#include <tessera/schedule/dispatcher.hpp>
#include <tessera/schedule/local.hpp>
#include <tessera/schedule/plan.hpp>
#include <tessera/schedule/precedence.hpp>
#include <tessera/schedule/profiler.hpp>
#include <tessera/schedule/reduction.hpp>
#include <tessera/schedule/resource.hpp>
#include <tessera/schedule/routine.hpp>
#include <tessera/schedule/thread_pool.hpp>
