// Overlapping the cache misses of work on things that lie anywhere in memory.
#pragma once

#include <tessera/base/detail/slice.hpp>
#include <tessera/base/detail/utility.hpp>

namespace tessera::detail {

/// Takes the items through each stage in turn, a few at a time. A stage prefetches what the
/// next one reads, so the processor waits for many lines at once, and the last stage does the work.
template <class T, class... Stages>
void in_stages(slice<T> items, Stages... stages) {
    constexpr std::size_t at_once = 16;
    while (!items.empty()) {
        const slice<T> some = items.first(smaller(at_once, items.size()));
        const auto run = [&](auto& stage) {
            for (T& each : some) { stage(each); }
        };
        (run(stages), ...);
        items = items.subspan(some.size());
    }
}

} // namespace tessera::detail
