// Includes <fmt/ranges.h>, which uses names that Unreal, Apple's SDKs and <complex.h> make macros.
#pragma once

#pragma push_macro("check")
#pragma push_macro("I")
#undef check
#undef I
#include <fmt/ranges.h>
#pragma pop_macro("I")
#pragma pop_macro("check")
