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

} // namespace type_name_tests
