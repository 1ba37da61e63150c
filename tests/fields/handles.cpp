// Handles in fields follow their entities, with no trait and without <tessera/fields.hpp>.
#include <catch2/catch_test_macros.hpp>
#include <tessera/tessera.hpp>

#include <array>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

namespace ts = tessera;

namespace handles_test {

struct stop {
    float wait;
    ts::entity place;
};
struct patrol {
    unsigned laps : 3;
    ts::entity leader;
    ts::entity flanks[2];
    std::vector<stop> route;
    std::optional<ts::entity> quarry;
    std::map<ts::entity, std::pair<int, ts::entity>> grudges;
    std::unordered_map<ts::entity, int> debts;
};
class leash {
public:
    explicit leash(ts::entity holder) : holder_{holder} {}
    [[nodiscard]] ts::entity holder() const { return holder_; }

private:
    friend struct ts::reflect<leash>;
    ts::entity holder_;
};
struct half_shown {
    ts::entity shown;
    ts::entity hidden;
};

// No structured binding takes these, and they must remain components all the same.
struct derived : stop {
    ts::entity own;
};
struct with_union {
    ts::entity own;
    union {
        int whole;
        float real;
    };
};
struct with_constant {
    const ts::entity own;
};

} // namespace handles_test

template <>
struct ts::reflect<handles_test::leash> {
    static constexpr auto fields = ts::fields(ts::field("holder", &handles_test::leash::holder_));
};
template <>
struct ts::component_traits<handles_test::half_shown> {
    static void references(handles_test::half_shown& value, ts::reference_visitor visit) {
        visit(value.shown);
    }
};

namespace handles_test {

inline patrol patrol_of(ts::entity e) {
    return {5, e, {e, e}, {{1, e}, {2, e}}, e, {{e, {7, e}}}, {{e, 9}}};
}

inline void check_names_only(const patrol& value, ts::entity e) {
    CHECK(std::array{value.leader, value.flanks[1], value.route.at(1).place, *value.quarry} ==
          std::array{e, e, e, e});
    CHECK(value.grudges == patrol_of(e).grudges);
    CHECK(value.debts == patrol_of(e).debts);
    CHECK(value.laps == 5);
}

TEST_CASE("handles in fields are remapped by commands, instances and transfers") {
    ts::world world;
    ts::commands later{world};
    const ts::entity pending = later.create(ts::prefab{});
    later.add(pending, patrol_of(pending), leash{pending});
    later.apply();
    const ts::entity pattern = later.resolve(pending);
    check_names_only(world.get<patrol>(pattern), pattern);
    CHECK(world.get<leash>(pattern).holder() == pattern);

    const ts::entity instance = ts::instantiate(world, pattern);
    check_names_only(world.get<patrol>(instance), instance);
    check_names_only(world.get<patrol>(pattern), pattern);

    ts::world other;
    other.create_many(5, stop{});
    const ts::entity moved = ts::transfer(world, other)[instance];
    check_names_only(other.get<patrol>(moved), moved);
    CHECK(other.get<leash>(moved).holder() == moved);
}

TEST_CASE("a trait overrules the fields, and a type whose members cannot be reached is left") {
    ts::world world;
    const ts::entity original = world.create();
    world.add(original, half_shown{original, original}, derived{{}, original},
              with_union{original, {}}, with_constant{original});

    const ts::entity copy = ts::clone(world, original);

    CHECK(world.get<half_shown>(copy).shown == copy);
    CHECK(world.get<half_shown>(copy).hidden == original);
    CHECK(world.get<derived>(copy).own == original);
    CHECK(world.get<with_union>(copy).own == original);
    CHECK(world.get<with_constant>(copy).own == original);
}

} // namespace handles_test
