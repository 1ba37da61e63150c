#include <tessera/query/temp_query.hpp>
#include <tessera/schedule/commands_parameter.hpp>
#include <tessera/schedule/schedule.hpp>

namespace ts = tessera;

struct position {
    int x;
};

struct generic_hook {
    void start(auto& /*view*/) {}
    void operator()() const {}
};

void use(ts::schedule& frame) {
#if CASE == 0
    frame.add("a", [](position&, ts::commands&) {}).run_if([] { return true; });
#elif CASE == 1 // expect 1: tessera: a system is a function or has one operator\(\)
    frame.add("a", [](auto&) {});
#elif CASE == 2 // expect 2: tessera: take one entity's components or spans of them
    frame.add("a", [](ts::entity, std::span<position>) {});
#elif CASE == 3 // expect 3: tessera: take this parameter by reference
    frame.add("a", [](ts::query<position>) {});
#elif CASE == 4 // expect 4: tessera: this type is not a system parameter
    frame.add("a", [] {}).run_if([](const position&) { return true; });
#elif CASE == 5 // expect 5: tessera: a run condition returns bool
    frame.add("a", [] {}).run_if([] {});
#elif CASE == 6 // expect 6: tessera: pass one argument, after the system, for each parameter
    frame.add("a", [](position&) {}, 1);
#elif CASE == 7 // expect 7: tessera: a start, stop, before or after hook is one member function
    frame.add("a", generic_hook{});
#elif CASE == 8 // expect 8: tessera: this query is not a system parameter; take a world_view
    frame.add("a", [](const ts::temp_query&) {});
#elif CASE == 9 // expect 9: tessera: maybe<T> is a query's term; as a parameter, take T\*
    frame.add("a", [](ts::entity, ts::maybe<const position>) {});
#endif
}
