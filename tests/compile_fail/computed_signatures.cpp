#include <tessera/computed.hpp>

namespace ts = tessera;

struct health {
    int points;
};

void use(ts::world& world) {
#if CASE == 0
    const ts::computed count{world, [](ts::query<const health>& all) { return all.count(); }};
    const auto nested = [](const health& each) { return std::tuple{std::pair{each.points, 1}, 2}; };
    const ts::value_index index{world, nested};
    const ts::sorted_group order{world, nested};
#elif CASE == 1 // expect 1: tessera: the function of a computed or group only reads
    const ts::computed count{world, [](ts::query<health>& all) { return all.count(); }};
#elif CASE == 2 // expect 2: tessera: the function of a group reads one entity
    const ts::entity_group low{world, [](health& each) { return each.points < 0; }};
#elif CASE == 3 // expect 3: tessera: after the function, pass each computed
    const ts::computed twice{world, [](const ts::computed<int>& one) { return one.value(); }};
#elif CASE == 4 // expect 4: tessera: the keys of a sorted group cannot be compared
    const ts::sorted_group order{world, [](const health& each) { return each; }};
#elif CASE == 5 // expect 5: tessera: the key of an index needs an operator== and a std::hash
    const ts::value_index index{world, [](const health& each) { return each; }};
#elif CASE == 6 // expect 6: tessera: a key is copied and assigned
    const ts::sorted_group order{world, [](const health& each) { return std::tie(each.points); }};
#elif CASE == 7 // expect 7: tessera: this key has a view whose contents cannot be copied
    const ts::sorted_group order{world,
                                 [](const health&) { return std::span<const std::string_view>{}; },
                                 [](auto a, auto b) { return a.size() < b.size(); }};
#elif CASE == 8 // expect 8: tessera: the keys of a sorted group cannot be compared
    const ts::sorted_group order{world, [](const health& each) { return std::pair{1, each}; }};
#elif CASE == 9 // expect 9: tessera: the key of an index needs an operator== and a std::hash
    const ts::value_index index{world, [](const health& each) { return std::tuple{1, each}; }};
#endif
}
