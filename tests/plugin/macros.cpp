// The headers compile and work after <windows.h> and X11's, with their macros in force.
#include <catch2/catch_test_macros.hpp>

#if defined(_WIN32)
#include <windows.h>
#elif __has_include(<X11/Xutil.h>)
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#endif

// The standard library copes with the real headers, but need not with their imitation below.
#include <algorithm>
#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <functional>
#include <limits>
#include <list>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <numeric>
#include <optional>
#include <ranges>
#include <thread>
#include <unordered_map>
#include <vector>

// What the platform lacks is defined here, so that each platform checks the macros of both. MinGW's
// <windows.h> leaves out min and max.
#undef min
#undef max
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#undef small
#define small char
#if !defined(_WIN32)
#define near
#define far
#define pascal
#define interface struct
#define hyper long long
#endif
#if !defined(None)
#define None 0L
#define Always 2
#define Success 0
#define Bool int
#define Status int
#define True 1
#define False 0
#define Above 0
#define Below 1
#define Complex 0
#endif

#include <tessera/inspect.hpp>
#include <tessera/tessera.hpp>

namespace {

namespace ts = tessera;

struct heat {
    int degrees = 0;
};

TEST_CASE("the library works among the platform's macros") {
    ts::world world;
    const ts::entity stove = world.create(heat{1});
    ts::schedule frame{world};
    frame.add("warm", [](heat& each) { each.degrees = max(each.degrees, 20); });
    frame.run();

    CHECK(world.get<const heat>(stove).degrees == 20);
    CHECK(ts::temp_query{world, {.all = ts::type_pack<heat>{}}}.count() == 1);
}

} // namespace
