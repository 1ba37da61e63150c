// The world, queries and commands.
#pragma once

#include <tessera/base/version.hpp>
#include <tessera/command/commands.hpp>
#include <tessera/query/changed_rows.hpp>
#include <tessera/query/query.hpp>
#include <tessera/query/temp_query.hpp>
