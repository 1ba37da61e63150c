// Replication: packets that bring a server's world to its clients.
#pragma once

#include <tessera/fields.hpp>
#include <tessera/replicate/replica.hpp>
#include <tessera/replicate/replicator.hpp>
