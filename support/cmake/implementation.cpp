// The one source file of `tessera::compiled`.
#include <tessera/implementation.hpp>
