// Component data kept in step with GPU buffers.
#pragma once

#include <tessera/core.hpp>
#include <tessera/mirror/host_device.hpp>
#include <tessera/mirror/mirror.hpp>
