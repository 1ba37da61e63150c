// For scripts, editors and plug-ins: components, queries and access known only at run time.
#pragma once

#include <tessera/core.hpp>
#include <tessera/query/runtime_query.hpp>
#include <tessera/query/runtime_view.hpp>
#include <tessera/world/plugin.hpp>
#include <tessera/world/runtime_components.hpp>
