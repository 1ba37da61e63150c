#include "support/components.hpp"

#include <tessera/base/detail/type_name.hpp>

#include <catch2/catch_test_macros.hpp>

namespace type_name_tests {

using tessera::detail::is_private_name;
using tessera::detail::type_name;

namespace {
struct hidden {};
} // namespace

TEST_CASE("a type's name is its qualified spelling") {
    CHECK(type_name<int>() == "int");
    CHECK(type_name<test::position>() == "test::position");
    CHECK(type_name<test::numbered<3>>() == "test::numbered<3>");
}

TEST_CASE("the names of unnamed types, and of those in unnamed namespaces, are private") {
    const auto lambda = [] {};

    CHECK(is_private_name(type_name<hidden>()));
    CHECK(is_private_name(type_name<std::unique_ptr<hidden>>()));
    CHECK(is_private_name(type_name<decltype(lambda)>()));
    CHECK_FALSE(is_private_name(type_name<test::position>()));
}

TEST_CASE("a private name is known in each compiler's spelling, and no other is taken for one") {
    CHECK(is_private_name("boss::think() const::state"));
    CHECK(is_private_name("box<`anonymous namespace'::state>"));
    CHECK(is_private_name("box<<lambda()> >"));
    CHECK_FALSE(is_private_name("box<lambda_term>"));
    CHECK_FALSE(is_private_name("box<unnamed_tag, void (game::boss::*)() const>"));
}

TEST_CASE("MSVC's keyword is no part of a name") {
    CHECK(tessera::detail::without_keyword("struct game::position") == "game::position");
    CHECK(tessera::detail::without_keyword("structure") == "structure");
}

} // namespace type_name_tests
