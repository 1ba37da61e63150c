// `std::chrono::duration`, at the least cost in compile time.
#pragma once

#include <cstddef> // tells which standard library this is

// libstdc++'s <chrono> brings the streams and locales, which are a tenth of the time to compile a
// small program. Header-only, programs written for release 0.1 may count on getting all of it.
#if defined(TESSERA_COMPILED) && defined(__GLIBCXX__) && __has_include(<bits/chrono.h>)
#include <bits/chrono.h>
#else
#include <chrono>
#endif
