// The library's version. The CMake package and the Conan recipe read it from here.
#pragma once

/// The first number of the version: 1 in 1.2.3.
#define TESSERA_VERSION_MAJOR 0
/// The second number of the version: 2 in 1.2.3.
#define TESSERA_VERSION_MINOR 1
/// The third number of the version: 3 in 1.2.3.
#define TESSERA_VERSION_PATCH 0
