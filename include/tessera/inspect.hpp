// Seeing inside a world and a frame. It needs fmt 9 or later.
#pragma once

#include <tessera/inspect/describe.hpp>
#include <tessera/inspect/format.hpp>
#include <tessera/inspect/memory_report.hpp>
#include <tessera/inspect/trace.hpp>
#include <tessera/inspect/why_not.hpp>
