// It includes the library as an awkward neighbour would.
#if defined(NDEBUG)
#undef NDEBUG
#else
#define NDEBUG
#endif

#include "storage/other_unit.hpp"
#include "support/components.hpp"

// The platform's headers come after the standard library's, which guard themselves against them.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory_resource>
#include <mutex>
#include <numeric>
#include <ranges>
#include <span>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

#if defined(_WIN32)
#undef NOMINMAX
#include <windows.h>
#else
// NOLINTBEGIN(bugprone-macro-parentheses)
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define pascal
#define IN
#define OUT
#define OPTIONAL
#define small char
#define hyper long long
#define interface struct
#define ERROR 0
#define DELETE 0x10000L
// NOLINTEND(bugprone-macro-parentheses)
#endif
// From X11.
#define None 0L
#define Bool int
#define Status int
#define Success 0
#define Always 2
#define True 1
#define False 0

#include <tessera/tessera.hpp>

namespace {
struct secret {
    int value;
};
} // namespace

void other_unit::give_secret(tessera::world& world, tessera::entity e, int value) {
    tessera::commands later{world};
    later.add(e, secret{value});
    later.apply();
}

int other_unit::heal_by_secrets(tessera::world& world) {
    int count = 0;
    for (auto [e, health, known] : tessera::query<test::health, const secret>{world}) {
        health.value += known.value;
        ++count;
    }
    return count;
}
