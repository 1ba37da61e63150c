// See inside a running game from a browser. It needs cpp-httplib and nlohmann/json.
#pragma once

#include <tessera/explorer/explorer.hpp>
#include <tessera/fields.hpp>
