// The program that the pretty-printers are tried on. See commands.gdb and front_end.txt.
#include <tessera/core.hpp>
#include <tessera/runtime.hpp>

#include <vector>

namespace ts = tessera;

struct position {
    int x, y;
};
struct frozen {};
struct burning {
    int heat;
};
struct target {
    ts::entity who;
};
namespace game {
template <class T>
struct setting {
    T value;
};
} // namespace game
namespace {
struct secret {
    int code;
};
} // namespace

template <>
struct ts::component_traits<burning> {
    static constexpr auto storage = ts::storage::sparse;
};

int main() {
    ts::world world;
    world.set_resource(game::setting<int>{9});
    const ts::entity dead = world.create();
    world.destroy(dead);
    const ts::entity hero = world.create(position{1, 2}, frozen{}, burning{70});
    const ts::entity rock = world.create(position{3, 4}, frozen{});
    const ts::entity gap = world.create();
    const ts::entity spy = world.create(target{hero}, secret{7});
    world.destroy(gap);
    world.enable<position>(rock, false);
    world.enable(spy, false);

    ts::commands later{world};
    [[maybe_unused]] const ts::entity pending = later.create();
    [[maybe_unused]] const ts::entity nobody;

    ts::world moved_from;
    std::vector<ts::entity> many(10'000);
    moved_from.create_with(many, [](std::size_t i) { return position{static_cast<int>(i), 0}; });
    const ts::world crowd = std::move(moved_from);
    [[maybe_unused]] const ts::world& borrowed = crowd;
    [[maybe_unused]] const ts::entity last = many.back();
    const ts::world empty;

    ts::world odd;
    odd.set_resource(game::setting<int>{1});
    odd.set_resource(game::setting<long>{2});
    odd.set_resource(game::setting<short>{3});
    int zero = 0;
    const ts::component_value scripted[] = {
        {ts::define_component(odd, {.name = "\xC3\xA9 caf\xFF\n", .size = 4, .alignment = 4}),
         &zero}};
    odd.create_by_id(scripted);
    [[maybe_unused]] const std::size_t garbage[] = {8, 8, 8, 8}; // a world before its constructor

    return 0; // stop here
}
