#pragma once

#include <tessera/base/shapes.hpp>
