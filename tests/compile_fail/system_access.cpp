// A system cannot go round what it has declared.
#include <tessera/schedule/schedule.hpp>

namespace ts = tessera;

struct position {
    int x;
};
struct velocity {
    int x;
};
struct rules {
    int x;
};

using declared = ts::access_set<position, const velocity>;

void use(ts::schedule& frame, ts::entity e) {
#if CASE == 0
    frame.add("a", declared{}, [e](auto& view) {
        view.template get<position>(e).x = view.template get<const velocity>(e).x;
    });
#elif CASE == 1 // expect 1: tessera: the system has not declared this type
    frame.add("a", declared{}, [e](auto& view) { view.template try_get<const rules>(e); });
#elif CASE == 2 // expect 2: tessera: the system declared this type const
    frame.add("a", declared{}, [e](auto& view) { view.template get<velocity>(e).x = 1; });
#elif CASE == 3 // expect 3: tessera: the system declared this type const
    frame.add("a", declared{}, [](auto& view) { view.template query<velocity>().count(); });
#elif CASE == 4 // expect 4: tessera: the system has not declared this type
    frame.add("a", declared{}, [](auto& view) { view.template resource<position>().x = 1; });
#elif CASE == 5 // expect 5: tessera: a parameter reaches more than the system's declared
    frame.add("a", declared{}, [](velocity&) {});
#elif CASE == 6 // expect 6: tessera: a parameter reaches more than the system's declared
    struct greedy {
        using access = declared;
        void operator()(ts::world&) const {}
    };
    frame.add("a", greedy{});
#elif CASE == 7 // expect 7: read-only|const-qualified
    frame.add("a", [](ts::resource<const rules> set) { set->x = 1; });
#elif CASE == 8 // expect 8: tessera: two parameters of one system reach the same data
    // expect 8: data_named<8>.*"position"
    frame.add("a", [](ts::query<rules, position>&, ts::query<const position>&) {});
#elif CASE == 9 // expect 9: tessera: a parameter reaches a component that this system also takes
    // expect 9: data_named<8>.*"position"
    frame.add("a", [](velocity&, position&, ts::query<const position>&) {});
#endif
}
