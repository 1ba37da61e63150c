// For scripts and editors: components, cached queries and access that are known only at run time.
#pragma once

#include <tessera/core.hpp>
#include <tessera/query/runtime_query.hpp>
#include <tessera/query/runtime_view.hpp>
#include <tessera/world/runtime_components.hpp>
