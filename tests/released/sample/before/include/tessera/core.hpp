#pragma once

#include <tessera/base/shapes.hpp>
#include <tessera/base/tools.hpp>
