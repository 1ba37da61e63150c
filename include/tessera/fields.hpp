// Components that know their fields: saves that survive a changed struct, and access for tools.
#pragma once

#include <tessera/fields/access.hpp>
#include <tessera/fields/describe.hpp>
#include <tessera/fields/detail/saved_by_field.hpp>
#include <tessera/fields/detail/values.hpp>

#if !defined(TESSERA_DETAIL_SINGLE_HEADER)
#include <tessera/tessera.hpp>
#endif
