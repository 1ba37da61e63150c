#include <tessera/query/query.hpp>

namespace ts = tessera;

struct position {
    int x;
};
struct velocity {
    int x;
};

void use(ts::world& world, ts::entity e) {
    const ts::query<position, const velocity> moving{world};
    moving.get<position>(e).x = moving.get<const velocity>(e).x;
#if CASE == 1 // expect 1: tessera: each calls its callable with
    moving.each([](position&, velocity&) {});
#elif CASE == 2  // expect 2: tessera: each calls its callable with
    moving.each([](const velocity&, position&) {});
#elif CASE == 3  // expect 3: tessera: each_batch calls its callable with
    moving.each_batch([](std::span<position>, std::span<velocity>) {});
#elif CASE == 4  // expect 4: read-only|const-qualified
    for (auto [each, p, v] : moving) { v.x = p.x; }
#elif CASE == 5  // expect 5: tessera: this query's term is const
    moving.get<velocity>(e).x = 1;
#elif CASE == 6  // expect 6: tessera: this query does not hand out that component
    moving.get<int>(e) = 1;
#elif CASE == 7  // expect 7: tessera: a query hands out one component twice
    ts::query<position, ts::maybe<const position>>{world}.count();
#elif CASE == 8  // expect 8: tessera: a term is a type without &
    ts::query<position&>{world}.count();
#elif CASE == 9  // expect 9: tessera: entity is not a term
    ts::query<ts::entity, position>{world}.count();
#elif CASE == 10 // expect 10: tessera: any_of needs at least one component
    ts::query<ts::any_of<>>{world}.count();
#elif CASE == 11 // expect 11: read-only|const-qualified|returns a const value
    world.get<ts::mut<position>>(e)->x = 1;
#elif CASE == 12 // expect 12: tessera: a batch has spans of plain components
    ts::query<ts::mut<position>>{world}.each_batch([](std::span<position>) {});
#elif CASE == 13 // expect 13: tessera: a mut is a way to reach a component
    world.add(e, world.get<ts::mut<position>>(e));
#elif CASE == 14 // expect 14: tessera: this query's term is const
    moving.get<ts::mut<velocity>>(e).write();
#elif CASE == 15 // expect 15: tessera: par_each calls its callable on several threads
    moving.par_each([count = 0](position&, const velocity&) mutable { ++count; });
#endif
}
