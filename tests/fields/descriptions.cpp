// What is found out about a type's fields, and reading and writing values through that.
#include <catch2/catch_test_macros.hpp>
#include <tessera/fields.hpp>

#include <cstddef>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace ts = tessera;

namespace descriptions_test {
namespace {

enum class mood : std::int8_t { grim = -3, calm = 0, wild = 100 };
enum plain_flag { flag_one = 1, flag_four = 4 };
enum class rights : std::uint64_t { none, top = 1ULL << 63U, odd = 123456789012 };

struct nothing {};
struct point {
    float x = 1;
    float y = 2;
};
struct everything {
    bool flag;
    std::uint16_t small;
    mood temper;
    ts::entity friend_;
    std::string title;
    point at;
    int grid[2][3];
    std::array<point, 2> ends;
    std::vector<bool> bits;
    std::optional<point> goal;
    std::unordered_map<std::string, std::deque<int>> lists;
    std::map<mood, std::pair<ts::name, double>> sayings;
    nothing empty;
};
struct tree {
    std::vector<tree> branches;
};
struct huge {
    char before;
    std::uint32_t cells[1 << 22];
    std::optional<int> after;
};
struct wide {
    int a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9;
    int c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9;
    int e0, e1, e2, e3, e4, e5, e6, e7, e8, e9, f0, f1, f2, f3, f4, f5, f6, f7, f8, f9;
    int g0, g1, g2, g3, g4, g5, g6, g7, g8, g9;
};

/// Shaped as the vectors of maths libraries are.
template <class T>
struct foreign_vector {
    foreign_vector() : x{}, y{} {}
    union {
        T x, red;
    };
    union {
        T y, green;
    };
};

class turret : public point {
    friend struct ts::reflect<turret>;
    foreign_vector<float> aim_;
    int range_ = 7;
};

} // namespace
} // namespace descriptions_test

template <class T>
struct ts::reflect<descriptions_test::foreign_vector<T>> {
    using self = descriptions_test::foreign_vector<T>;
    static constexpr auto fields = ts::fields(ts::field("x", &self::x), ts::field("y", &self::y));
};
template <>
struct ts::reflect<descriptions_test::turret> {
    using self = descriptions_test::turret;
    static constexpr auto fields =
        ts::fields(ts::field("range", &self::range_).was("reach").was("radius"),
                   ts::field("aim", &self::aim_), ts::field("y", &self::y));
};
template <>
struct ts::reflect<descriptions_test::rights> {
    static constexpr auto fields =
        ts::fields(ts::field("odd", descriptions_test::rights::odd).was("strange"));
};

namespace descriptions_test {
namespace {

template <class Named>
std::string names_in(std::span<const Named> all) {
    std::string text;
    for (const Named& each : all) { text.append(text.empty() ? "" : " ").append(each.name); }
    return text;
}

template <class T>
std::string field_names() {
    return names_in(ts::field_type_of<T>().fields());
}

template <class T>
std::optional<T> converted(const ts::field_value& from) {
    T value{};
    return ts::field_type_of<T>().set(&value, from) ? std::optional{value} : std::nullopt;
}

TEST_CASE("an aggregate's fields are found with their names, kinds and offsets") {
    CHECK(field_names<everything>() ==
          "flag small temper friend_ title at grid ends bits goal lists sayings empty");
    using enum ts::field_kind;
    std::vector<ts::field_kind> kinds;
    for (const ts::field_info& each : ts::field_type_of<everything>().fields()) {
        kinds.push_back(each.type->kind);
    }
    CHECK(kinds == std::vector{boolean, unsigned_integer, enumeration, entity, string, structure,
                               array, array, vector, optional, map, map, structure});

    everything value{};
    CHECK(ts::field_type_of<everything>().find_field("goal")->in(&value) == &value.goal);
    CHECK(ts::field_type_of<everything>().find_field("gaol") == nullptr);
}

TEST_CASE("empty, local, wide, huge and recursive structs have fields") {
    struct local {
        double only[3];
    };
    CHECK(field_names<nothing>().empty());
    CHECK(field_names<local>() == "only");
    CHECK(ts::field_type_of<wide>().fields().size() == 70);
    CHECK(ts::field_type_of<wide>().find_field("g9")->offset == offsetof(wide, g9));
    CHECK(field_names<huge>() == "before cells after");
    CHECK(ts::field_type_of<huge>().fields()[1].type->count(nullptr) == 1 << 22);
    CHECK(ts::field_type_of<tree>().fields()[0].type->element() == &ts::field_type_of<tree>());
}

TEST_CASE("reflect describes private, inherited, renamed and third-party fields") {
    const ts::field_type& type = ts::field_type_of<turret>();
    const turret value;
    CHECK(field_names<turret>() == "range aim y");
    CHECK(type.find_field("radius") == type.find_field("range"));
    CHECK(type.find_field("reach")->type->get(type.fields()[0].in(&value)) ==
          ts::field_value{std::int64_t{7}});
    CHECK(type.find_field("y")->in(&value) == &value.y);
    CHECK(type.find_field("aim")->type->find_field("y")->offset == sizeof(float));
}

TEST_CASE("enumerators have names, with gaps, below zero and with huge values") {
    CHECK(names_in(ts::field_type_of<mood>().enumerators()) == "grim calm wild");
    CHECK(names_in(ts::field_type_of<plain_flag>().enumerators()) == "flag_one flag_four");
    CHECK(names_in(ts::field_type_of<rights>().enumerators()) == "odd none top");
    CHECK(converted<mood>("grim") == mood::grim);
    CHECK(converted<rights>("strange") == rights::odd);
    CHECK(!converted<mood>("glum"));

    const mood named = mood::grim;
    const mood nameless{-4};
    CHECK(ts::field_type_of<mood>().get(&named) == ts::field_value{"grim"});
    CHECK(ts::field_type_of<mood>().get(&nameless) == ts::field_value{std::int64_t{-4}});
}

TEST_CASE("a number is written only where it fits") {
    CHECK(converted<std::int8_t>(-128) == -128);
    CHECK(!converted<std::int8_t>(-129));
    CHECK(!converted<std::int8_t>(128));
    CHECK(converted<std::uint16_t>(4.0) == 4);
    CHECK(!converted<std::uint16_t>(4.5));
    CHECK(!converted<std::uint16_t>(-1));
    CHECK(!converted<std::uint16_t>(true));
    CHECK(converted<std::uint64_t>(~std::uint64_t{0}) == ~std::uint64_t{0});
    CHECK(!converted<std::uint64_t>(0x1p64));
    CHECK(!converted<std::uint64_t>(std::numeric_limits<double>::quiet_NaN()));
    CHECK(converted<float>(0.1) == 0.1F);
    CHECK(!converted<float>(1e39));
    CHECK(!converted<ts::name>("a/b"));
}

TEST_CASE("a value is copied through its description alone") {
    everything from{};
    from.title = "a title that is too long to lie inside the string";
    from.grid[1][2] = 5;
    from.bits = {true, false, true};
    from.goal = point{3, 4};
    from.lists = {{"b", {1, 2}}, {"a", {}}};
    from.sayings[mood::wild] = {ts::name{"roar"}, 0.5};
    everything to{};
    to.bits.resize(9);

    ts::detail::assign_fields(ts::field_type_of<everything>(), &to, &from);

    CHECK(to.title == from.title);
    CHECK(to.grid[1][2] == 5);
    CHECK(to.bits == from.bits);
    CHECK(to.goal.value_or(point{}).y == 4);
    CHECK(to.lists == from.lists);
    CHECK(to.sayings == from.sayings);
}

} // namespace
} // namespace descriptions_test
