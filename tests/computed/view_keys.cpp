// Keys and values that point into the rows which they came from.
#include "support/world_fixture.hpp"

#include <tessera/computed.hpp>
#include <tessera/scene/name.hpp>

#include <catch2/catch_template_test_macros.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <variant>

namespace view_keys_tests {

namespace ts = tessera;
using text = std::string_view;

struct label {
    std::array<char, 8> letters{};
    explicit label(text given) { given.copy(letters.data(), letters.size() - 1); }
};

struct ranked {
    unsigned rank : 3;
    text name;
    bool operator==(const ranked& other) const { return name == other.name; }
    bool operator<(const ranked& other) const { return name < other.name; }
};

} // namespace view_keys_tests

template <>
struct std::hash<view_keys_tests::ranked> {
    std::size_t operator()(const view_keys_tests::ranked& key) const {
        return std::hash<std::string_view>{}(key.name);
    }
};

namespace view_keys_tests {

template <class Key>
Key key_of(const char* name) {
    if constexpr (std::is_constructible_v<Key, const char*> && !std::is_aggregate_v<Key>) {
        return Key(name);
    } else {
        return Key{1, name};
    }
}

TEMPLATE_TEST_CASE("a key that is a view outlives its row", "", text, const char*, ranked,
                   std::optional<text>, (std::variant<int, text>), (std::pair<int, text>),
                   (std::tuple<int, const char*>)) {
    ts::world world;
    const auto key = [](const label& each) { return key_of<TestType>(each.letters.data()); };
    const ts::entity cy = world.create(label{"cy"});
    const ts::entity first_bo = world.create(label{"bo"});
    const ts::entity bo = world.create(label{"bo"});
    const ts::value_index index{world, key};
    const ts::sorted_group sorted{world, key};
    REQUIRE(index.key_count() == 2);
    REQUIRE(sorted.entities()[2] == cy);

    world.destroy(first_bo);
    world.get<label>(cy) = label{"al"};
    world.create_many(500, label{"zed"});

    CHECK(index.key_count() == 3);
    CHECK(index.find(key_of<TestType>("cy")).empty());
    CHECK(std::ranges::equal(index.find(key_of<TestType>("bo")), std::array{bo}));
    CHECK(std::ranges::equal(sorted.top(2), std::array{cy, bo}));
}

TEST_CASE("a span is a sort key, and a null C string is not an empty one") {
    ts::world world;
    const ts::entity moved = world.create(label{"b"});
    const ts::entity blank = world.create(label{""});
    const ts::sorted_group sorted{
        world, [](const label& each) { return std::span<const char>{each.letters}; },
        [](auto a, auto b) { return std::ranges::lexicographical_compare(b, a); }};
    const ts::value_index index{world, [](const label& each) {
                                    return each.letters[0] != 0 ? each.letters.data() : nullptr;
                                }};
    REQUIRE(sorted.entities()[0] == moved);
    CHECK(index.find(nullptr)[0] == blank);
    CHECK(index.find("").empty());

    world.get<label>(blank) = label{"c"};

    CHECK(sorted.entities()[0] == blank);
}

TEST_CASE("a computed view sees a change to its text, and survives its row's move") {
    ts::world world;
    const ts::entity hero = world.create(label{"ann"});
    ts::computed first{world, [=](ts::query<const label>& all) {
                           return text{all.get<const label>(hero).letters.data()};
                       }};
    REQUIRE(first.value() == "ann");
    int changes = 0;
    const ts::subscription heard = first.on_changed([&] { ++changes; });

    world.get<label>(hero) = label{"bea"};
    CHECK(first.value() == "bea");
    world.get<label>(hero) = label{"bea"};
    CHECK(first.value() == "bea");
    CHECK(changes == 1);

    world.reserve<label>(1000);
    CHECK(first.value() == "bea");
    CHECK(first.value().data() != world.get<const label>(hero).letters.data());
}

TEST_CASE("a computed view of lasting text still points at it") {
    static constexpr text empty = "empty";
    ts::world world;
    const ts::computed state{world, [](ts::query<const label>& /*all*/) { return empty; }};

    CHECK(state.value().data() == empty.data());
}

TEST_CASE("views that are refreshed in place, or folded, survive the growth of their chunk") {
    ts::world world;
    world.create(label{"al"});
    world.create_many(100, label{"mo"});
    const auto least = ts::aggregate(
        world, [](const label& each) { return text{each.letters.data()}; }, ts::folds::minimum);
    const ts::computed listed{
        world, [](std::vector<text>& out, ts::query<const label>& all) {
            out.clear();
            all.each([&](const label& each) { out.emplace_back(each.letters.data()); });
        }};
    REQUIRE(least.value() == "al");
    REQUIRE(listed.value().size() == 101);

    world.reserve<label>(3000);
    CHECK(listed.value()[0] == "al");
    world.create(label{"zed"});

    CHECK(least.value() == "al");
    CHECK(listed.value().back() == "zed");
}

struct cell {
    int number;
};

TEST_CASE_METHOD(test::world_fixture, "an index's memory does not grow as a crowd walks on") {
    world.create_many(2000, cell{0});
    const ts::value_index grid{world, [](const cell& each) { return each.number; }};
    std::size_t early = 0;
    for (int frame = 0; frame < 100; ++frame) {
        int row = 0; // a hundred stay behind, each in its own cell
        ts::query<cell>{world}.each([&](cell& each) {
            each.number = row < 100 ? row : frame;
            ++row;
        });
        REQUIRE(grid.find(frame).size() == 1901);
        if (frame == 5) { early = memory.bytes_in_use(); }
    }

    CHECK(memory.bytes_in_use() < early + 4096);
}

} // namespace view_keys_tests
