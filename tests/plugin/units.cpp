// Translation units that differ in NDEBUG work on the same objects.
#include "unit.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

TEST_CASE("no layout depends on NDEBUG") {
    REQUIRE(units::checked().has_ndebug != units::unchecked().has_ndebug);
    CHECK(units::checked().sizes == units::unchecked().sizes);
}

TEST_CASE("one unit uses and destroys what the other made") {
    const bool checked_makes = GENERATE(true, false);
    const units::calls maker = checked_makes ? units::checked() : units::unchecked();
    const units::calls other = checked_makes ? units::unchecked() : units::checked();

    units::game* const shared = maker.create();
    maker.populate(*shared, "first");
    CHECK(other.play(*shared) == 11 + 101);
    other.populate(*shared, "second");
    CHECK(maker.play(*shared) == 13 + 103 + 12 + 102);
    other.destroy(shared);
}
