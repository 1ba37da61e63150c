// What tells types apart between binaries. `tests/plugin` has the same with a real plug-in.
#include "support/refusal.hpp"

#include <tessera/runtime.hpp>
#include <tessera/scene.hpp>
#include <tessera/schedule.hpp>

#include <catch2/catch_test_macros.hpp>

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace type_identity_tests {

namespace ts = tessera;
using ts::detail::component_type;
using ts::detail::type_of;

struct mesh;
struct door {};
namespace other {
struct door {};
} // namespace other
template <int Rows, class Cell, int Columns = 2>
struct grid {};
template <auto Value>
struct constant {};
struct word {
    char letters[3];
};
typedef struct { // NOLINT(modernize-use-using)
    int value;
} from_c;
template <int& Counter>
struct bound {};
int counter = 0;
struct chosen {};
struct copycat {};
template <int Number>
struct hooked {};

std::vector<int> hook_calls;

} // namespace type_identity_tests

template <>
struct tessera::component_traits<type_identity_tests::chosen> {
    static constexpr std::string_view name = "game.chosen";
};
template <>
struct tessera::component_traits<type_identity_tests::copycat> {
    static constexpr const char* name = "game.chosen";
};
template <int Number>
struct tessera::component_traits<type_identity_tests::hooked<Number>> {
    static void on_remove(world& /*owner*/, std::span<const entity> /*entities*/) {
        type_identity_tests::hook_calls.push_back(Number);
    }
};

namespace type_identity_tests {

template <class T, class... Others>
constexpr bool hash_apart() {
    constexpr bool first =
        ((ts::detail::digest_of<T>.hash != ts::detail::digest_of<Others>.hash) && ...);
    if constexpr (sizeof...(Others) > 1) { return first && hash_apart<Others...>(); }
    return first;
}

static_assert(hash_apart<int, unsigned, long, unsigned long, long long, char, signed char, double,
                         long double, int*, const int*, int[2], int[3], door, other::door>());
static_assert(hash_apart<std::array<int, 2>, std::array<int, 3>, std::array<long, 2>,
                         std::vector<int>, std::map<int, long>, std::map<long, int>,
                         std::function<int(long)>, std::function<long(int&)>, mesh*>());
static_assert(hash_apart<constant<1>, constant<1U>, constant<2>, constant<'>'>, constant<'<'>,
                         constant<word{"ab"}>, constant<word{"ba"}>>());

/// The type as another binary without RTTI would describe it.
template <class T>
component_type from_elsewhere(std::string_view spelling = type_of<T>.name) {
    static const char binary = 0;
    component_type type = type_of<T>;
    type.module = &binary;
    type.identity.info = nullptr;
    type.name = spelling;
    return type;
}

TEST_CASE("a type is found whether or not its default arguments were spelled out") {
    const component_type verbose =
        from_elsewhere<std::vector<int>>("std::vector<int, std::allocator<int> >");
    ts::world world;
    const ts::component_id id = world.id_of<std::vector<int>>();

    CHECK(ts::detail::id_of(ts::detail::state_of(world), verbose) == id);
}

TEST_CASE("where only spellings can be compared, a doubtful pair is refused") {
    using square = grid<2, int, 3>;
    const component_type same = from_elsewhere<square>();
    const component_type wider = from_elsewhere<grid<2, int, 4>>();
    const component_type brief = from_elsewhere<grid<2, int>>("type_identity_tests::grid<2, int>");
    ts::world world;
    const ts::component_id id = world.id_of<square>();
    auto& state = ts::detail::state_of(world);

    CHECK(ts::detail::id_of(state, same) == id);
    CHECK(ts::detail::id_of(state, wider) != id);
    CHECK_REFUSED(ts::detail::id_of(state, brief), "may or may not be",
                  "component_traits<T>::name");
}

TEST_CASE("a function's own types are private without RTTI too") {
    struct plain {
        int lives;
    };
    struct owning {
        std::string text;
    };
    enum class mood : std::uint8_t { calm };

    CHECK(type_of<plain>.identity.is_private);
    CHECK(type_of<owning>.identity.is_private);
    CHECK(type_of<mood>.identity.is_private);
    CHECK(type_of<std::vector<plain*>>.identity.is_private);
    CHECK(type_of<ts::link<plain>>.identity.is_private);
    CHECK_FALSE(type_of<from_c>.identity.is_private);
    CHECK_FALSE(type_of<bound<counter>>.identity.is_private);
    CHECK_FALSE(type_of<word>.identity.is_private);
    CHECK_FALSE(type_of<std::function<void(word)>>.identity.is_private);
}

TEST_CASE("types that differ only in their scope are two, to a system's access too") {
    ts::world world;
    const ts::entity both = world.create(door{}, other::door{});
    world.remove<door>(both);
    bool found = false;
    ts::schedule frame{world};
    frame.add("look", [&](ts::world_view<const door, const other::door> view) {
        found = view.try_get<const other::door>(both) != nullptr && !view.has<door>(both);
    });

    frame.run();

    CHECK(found);
}

TEST_CASE("a type goes by its name trait, which no other may have") {
    ts::world world;
    const ts::component_id id = world.id_of<chosen>();

    CHECK(ts::find_component(world, "game.chosen") == id);
    CHECK(ts::detail::is_same_type(type_of<chosen>, from_elsewhere<copycat>()));
    CHECK(ts::detail::is_same_type(type_of<ts::link<chosen>>, from_elsewhere<ts::link<copycat>>()));
    CHECK_REFUSED(world.id_of<copycat>(), "two types have the name \"game.chosen\"");
}

TEST_CASE("every compiler's spelling of a type has one stem") {
    for (const std::string_view spelling :
         {"state", "{anonymous}::state", "game::(anonymous namespace)::state",
          "`anonymous namespace'::state", "game::boss<int>::think(a::b) const::state",
          "main()::<lambda()>::state", "state<(anonymous namespace)::mode>"}) {
        CHECK(ts::detail::portable_stem(spelling) == "state");
    }
}

TEST_CASE("trait hooks run in one order on every compiler, whichever was met first") {
    ts::world rising;
    ts::world falling;
    hook_calls.clear();

    rising.destroy(rising.create(hooked<1>{}, hooked<2>{}, hooked<3>{}));
    falling.destroy(falling.create(hooked<3>{}, hooked<2>{}, hooked<1>{}));

    CHECK(hook_calls == std::vector{1, 2, 3, 1, 2, 3});
}

} // namespace type_identity_tests
