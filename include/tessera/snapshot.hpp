// Rollback, copies of worlds, checksums and save files.
#pragma once

#include <tessera/snapshot/checksum.hpp>
#include <tessera/snapshot/diff.hpp>
#include <tessera/snapshot/files.hpp>
#include <tessera/snapshot/snapshot.hpp>
#include <tessera/snapshot/snapshot_ring.hpp>
#include <tessera/snapshot/transfer.hpp>
