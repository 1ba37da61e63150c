// Scene files: levels as JSON that people edit. It needs nlohmann/json, which `tessera::text`
// links.
#pragma once

#include <tessera/fields.hpp>
#include <tessera/text/scene_file.hpp>
