// What each of two translation units, one with NDEBUG and one without, can do to the other's
// objects.
#pragma once

#include <cstddef>
#include <vector>

namespace units {

struct game;

struct calls {
    bool has_ndebug;
    std::vector<std::size_t> sizes; ///< of the library's types
    game* (*create)();
    void (*populate)(game&, const char* system);
    /// Runs a frame, and returns the sum of the counters.
    int (*play)(game&);
    void (*destroy)(game*);
};

calls checked();
calls unchecked();

} // namespace units
