// Compiled twice: UNIT_CHECKS decides NDEBUG, whatever the build type.
#undef NDEBUG
#if !UNIT_CHECKS
#define NDEBUG
#endif

#include "unit.hpp"

#include <tessera/schedule/detail/system.hpp>
#include <tessera/tessera.hpp>

#include <string>

namespace units {

namespace ts = tessera;

struct counter {
    int value = 0;
};

struct game {
    ts::world world;
    ts::query<const counter, const std::string> counters{world};
    ts::commands later{world};
    ts::schedule frame{world};
};

namespace {

void populate(game& shared, const char* system) {
    shared.world.create(counter{10}, std::string(40, 'x'));
    shared.later.create(counter{100}, std::string(40, 'y'));
    shared.frame.add(system, [](counter& each) { ++each.value; });
}

int play(game& shared) {
    shared.later.apply();
    shared.frame.run();
    int total = 0;
    for (const auto [entity, each, text] : shared.counters) { total += each.value; }
    return total;
}

template <class... Ts>
std::vector<std::size_t> sizes_of() {
    return {sizeof(Ts)...};
}

} // namespace

#if defined(NDEBUG)
calls unchecked() {
    const bool has_ndebug = true;
#else
calls checked() {
    const bool has_ndebug = false;
#endif
    return {.has_ndebug = has_ndebug,
            .sizes =
                sizes_of<game, ts::detail::world_state, ts::detail::chunk, ts::detail::archetype,
                         ts::detail::component_record, ts::detail::system_record, ts::temp_query,
                         ts::runtime_query, ts::runtime_view, ts::thread_pool>(),
            .create = [] { return new game; },
            .populate = populate,
            .play = play,
            .destroy = [](game* doomed) { delete doomed; }};
}

} // namespace units
