// All of Tessera that needs only the standard library.
#pragma once

#include <tessera/computed.hpp>
#include <tessera/core.hpp>
#include <tessera/mirror.hpp>
#include <tessera/runtime.hpp>
#include <tessera/scene.hpp>
#include <tessera/schedule.hpp>
#include <tessera/snapshot.hpp>
