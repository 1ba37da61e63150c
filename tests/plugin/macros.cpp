// The headers compile and work after those of systems, frameworks and engines, with their macros
// in force.
#include <catch2/catch_test_macros.hpp>

#if defined(_WIN32)
#include <windows.h>
#elif __has_include(<X11/Xutil.h>)
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#endif
#if defined(__linux__)
#include <csignal>
#include <netinet/in.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <syslog.h>
#include <termios.h>
#include <unistd.h>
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
#if defined(EVERY_LAYER)
#include <nlohmann/json.hpp>
#include <tessera/explorer/detail/httplib.hpp>
#endif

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

// Each of these is an error wherever it expands, even where the real one would go unnoticed.
#define CLASH @
// Qt and Boost
#define signals CLASH
#define slots CLASH
#define emit CLASH
#define foreach CLASH
#define forever CLASH
// Unreal
#define check(...) CLASH
#define checkf(...) CLASH
#define checkSlow(...) CLASH
#define verify(...) CLASH
#define verifyf(...) CLASH
#define ensure(...) CLASH
#define ensureMsgf(...) CLASH
#define unimplemented(...) CLASH
#define PI CLASH
// Apple
#define require(...) CLASH
#define require_action(...) CLASH
#define require_string(...) CLASH
#define nil CLASH
#define Nil CLASH
#define YES CLASH
#define NO CLASH
// Godot and gettext
#define likely(...) CLASH
#define unlikely(...) CLASH
#define memnew(...) CLASH
#define memdelete(...) CLASH
#define _(...) CLASH
// C's <complex.h>, and the GNU dialects
#define I CLASH
#define complex CLASH
#undef unix
#define unix CLASH
#undef linux
#define linux CLASH

#include <tessera/adapters/opengl.hpp>
#include <tessera/inspect.hpp>
#include <tessera/tessera.hpp>
#if defined(EVERY_LAYER)
#include <tessera/explorer.hpp>
#include <tessera/fields.hpp>
#include <tessera/replicate.hpp>
#include <tessera/text.hpp>
#endif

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
