// Refusals that end the program, seen from a parent process.
#if !defined(_WIN32)

#include "support/last_words.hpp"

#include <tessera/query/query.hpp>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <optional>
#include <string>

namespace fatal_misuse_tests {

namespace ts = tessera;
using Catch::Matchers::StartsWith;
using test::last_words_of;

TEST_CASE("by default a refusal is printed, and the program aborts") {
    CHECK_THAT(last_words_of([] { ts::world{}.enable({}); }),
               StartsWith("tessera: enable was given the null entity, which is not alive.\n"));
}

TEST_CASE("the program aborts if the failure handler returns") {
    const auto misuse = [] {
        ts::set_failure_handler([](std::string_view) { std::fputs("handled", stderr); });
        ts::world{}.enable({});
    };
    CHECK_THAT(last_words_of(misuse), StartsWith("handled"));
}

TEST_CASE("a world cannot be destroyed during a pass") {
    const auto misuse = [] {
        std::optional<ts::world> world{std::in_place};
        world->create();
        ts::query<>{*world}.each([&] { world.reset(); });
    };
    CHECK_THAT(last_words_of(misuse), StartsWith("tessera: a world was destroyed while a query"));
}

} // namespace fatal_misuse_tests

#endif
