// All of Tessera that needs only the standard library.
#pragma once

#include <tessera/core.hpp>
