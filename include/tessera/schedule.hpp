// Systems, their parameters, the schedule that runs them, and its executors.
#pragma once

#include <tessera/core.hpp>
#include <tessera/schedule/commands_parameter.hpp>
#include <tessera/schedule/events.hpp>
#include <tessera/schedule/frame_clock.hpp>
#include <tessera/schedule/local.hpp>
#include <tessera/schedule/reduction.hpp>
#include <tessera/schedule/schedule.hpp>
#include <tessera/schedule/states.hpp>
#include <tessera/schedule/thread_pool.hpp>
