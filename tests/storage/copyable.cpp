#include <tessera/scene/prefab.hpp>
#include <tessera/schedule/detail/padding.hpp>
#include <tessera/world/world.hpp>

#include <catch2/catch_test_macros.hpp>

#include <any>
#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

namespace copyable_tests {

namespace ts = tessera;
using ts::detail::is_copyable;

/// Claims to be copyable, and is not.
using owned = std::vector<std::unique_ptr<int>>;
using shared = std::vector<std::shared_ptr<int>>;

struct required {
    explicit required(int /*value*/) {}
};
struct explicit_default {
    explicit explicit_default() = default;
};
/// Their constructors accept anything, and compile only for numbers.
struct fixed_point {
    fixed_point() = default;
    template <class Number>
    constexpr fixed_point(Number value) : raw{static_cast<int>(value * 256)} {}
    int raw = 0;
};
struct forwarding {
    forwarding() = default;
    template <class Number>
        requires(!std::is_same_v<std::remove_cvref_t<Number>, forwarding>)
    constexpr forwarding(Number&& value) : raw{value.raw} {}
    int raw = 0;
};
struct nothing {};

template <class First, class Second>
struct two {
    First first;
    Second second;
};

/// Whether `Shape` is copyable just when what it holds is.
template <template <class> class Shape>
constexpr bool follows = is_copyable<Shape<shared>>() && !is_copyable<Shape<owned>>();

template <class Neighbour>
struct beside {
    template <class Held>
    using before = two<Held, Neighbour>;
    template <class Held>
    using after = two<Neighbour, Held>;
};
template <class... Neighbours>
constexpr bool follows_beside = ((follows<beside<Neighbours>::template before> &&
                                  follows<beside<Neighbours>::template after>) &&
                                 ...);

static_assert(follows_beside<int, const int, int&, const std::string&, nothing, int*>);
static_assert(follows_beside<char[1], char[4'000'000], float[4][4], short[64][64][64]>);
static_assert(follows_beside<std::string[100'000], std::array<std::string, 100'000>>);
static_assert(follows_beside<std::any, std::optional<int>, std::variant<int, std::string>>);
static_assert(follows_beside<std::function<void()>, std::shared_ptr<int>, ts::entity>);
static_assert(follows_beside<required, required[3], required[20], explicit_default>);
static_assert(follows_beside<fixed_point, fixed_point[2], forwarding>);

template <class... Members>
constexpr bool prevent_copy = (!is_copyable<two<int, Members>>() && ...);
template <class... Members>
constexpr bool allow_copy = (is_copyable<two<int, Members>>() && ...);

struct either : std::variant<int, owned> {
    using variant::variant;
};

static_assert(prevent_copy<owned[1], owned[5000], owned[3][4], std::array<owned, 5000>>);
static_assert(prevent_copy<std::optional<owned>, std::variant<int, owned>, either, const owned>);
static_assert(prevent_copy<std::pair<int, owned>, std::tuple<int, owned>, std::deque<owned>>);
static_assert(prevent_copy<std::map<int, std::unique_ptr<int>>, std::unordered_map<int, owned>>);
static_assert(prevent_copy<std::vector<std::optional<std::variant<int, two<char[99], owned>>>>>);
static_assert(allow_copy<owned&, const owned&, owned*, std::shared_ptr<owned>, std::tuple<owned&>>);
static_assert(allow_copy<std::function<owned(owned)>, std::optional<std::shared_ptr<owned>>>);

template <class Held>
struct derived : nothing, two<int, Held> {
    int more;
};
template <class Held>
struct derived_from_container : std::vector<int> {
    Held held;
};
template <class Held>
struct with_union {
    std::string key;
    union {
        int whole;
        float real;
    };
    unsigned flag : 1;
    Held held;
};
template <class Held>
struct arrays_before_required {
    char name[4096];
    std::shared_ptr<int> mesh;
    float matrix[16][16];
    required id;
    char notes[4096];
    Held held;
};
template <class Held>
struct with_initialised_array {
    required ids[2] = {required{1}, required{2}};
    Held held;
};
template <class Held>
struct many_members {
    int a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9;
    std::string c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9;
    int e0[3], e1[3], e2[3], e3[3], e4[3], e5[3], e6[3], e7[3], e8[3], e9[3], f0[3], f1[3], f2[3];
    Held held;
};
template <class Held>
struct tree {
    std::vector<tree> children;
    std::map<int, std::vector<tree>> by_key;
    Held held;
};
template <class Held>
using nested = two<int, two<int, two<int, two<int, two<int, two<int, two<int, two<int, Held>>>>>>>>;

static_assert(follows<derived> && follows<derived_from_container> && follows<with_union>);
static_assert(follows<arrays_before_required> && follows<with_initialised_array>);
static_assert(follows<many_members> && follows<tree> && follows<nested>);

// The same search finds the addresses that a save file must not hold.
template <class T>
constexpr bool has_address = ts::detail::has_inside<ts::detail::is_address, T>();

static_assert(has_address<two<char[100'000], int*>> && has_address<two<int, int* [2][2]>>);
static_assert(has_address<two<int, std::optional<int*>>> && has_address<std::array<int*, 500>>);
static_assert(!has_address<two<char[100'000], std::optional<int>>>);
static_assert(!has_address<two<fixed_point, forwarding>>);

TEST_CASE("a move-only member after a large array is stored and moved") {
    using bag = two<char[500], owned>;
    ts::world world;
    const ts::entity chest = world.create(bag{});
    world.get<bag>(chest).second.push_back(std::make_unique<int>(7));

    world.add(chest, nothing{});

    CHECK(*world.get<const bag>(chest).second.at(0) == 7);
}

TEST_CASE("a struct with an anonymous union is cloned") {
    ts::world world;
    const ts::entity copy = ts::clone(world, world.create(with_union<int>{"volume", {7}, 1, 3}));

    CHECK(world.get<const with_union<int>>(copy).key == "volume");
    CHECK(world.get<const with_union<int>>(copy).whole == 7);
}

} // namespace copyable_tests
