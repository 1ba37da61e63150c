// Forwards from the path that this private header had in release 0.1.
#pragma once

#include <tessera/schedule/detail/job_signature.hpp>
