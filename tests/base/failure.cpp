#include "support/refusal.hpp"

#include <catch2/matchers/catch_matchers_string.hpp>

namespace failure_tests {

namespace ts = tessera;
using ts::detail::fail;

TEST_CASE("a refusal gives its cause, then its remedy") {
    const std::string message = test::refusal_of(
        [] { fail({"could not give ", ts::entity{12, 3}, " its ", 7U, " lives"}, "Ask for 6."); });

    CHECK(message == "tessera: could not give entity 12v3 its 7 lives.\n         Ask for 6.");
}

TEST_CASE("a refusal describes handles that name no entity") {
    const ts::entity pending{ts::detail::first_pending_index, 1};

    CHECK_REFUSED(fail({ts::entity{}}, "Stop."), "the null entity");
    CHECK_REFUSED(fail({pending, std::string_view{}}, "Stop."), "a pending entity.");
}

TEST_CASE("a cause that is too long is cut, and the remedy is kept") {
    const std::string name(10'000, 'x');
    const std::string message = test::refusal_of([&] { fail({{name}, {name}, 1U}, "Rename it."); });

    CHECK(message.size() < name.size());
    CHECK_THAT(message, Catch::Matchers::EndsWith("x.\n         Rename it."));
}

TEST_CASE("setting a failure handler returns the one before it") {
    const ts::failure_handler mine = [](std::string_view) {};

    CHECK(ts::set_failure_handler(mine) == nullptr);
    CHECK(ts::set_failure_handler(nullptr) == mine);
}

} // namespace failure_tests
