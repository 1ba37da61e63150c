// Forwards from the path that `sync_report` had in release 0.1.
#pragma once

#include <tessera/mirror/sync_report.hpp>
