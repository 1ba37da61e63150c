#include "support/warnings.hpp"

#include <catch2/catch_test_macros.hpp>

namespace warning_tests {

namespace ts = tessera;

TEST_CASE("a warning is given once, whatever its numbers and entities") {
    const test::warnings heard;
    ts::detail::warning_log log{*std::pmr::get_default_resource()};
    log.warn({ts::entity{12, 3}, " has ", 7U, " lives"}, "Give it 6.");
    log.warn({ts::entity{4, 1}, " has ", 9U, " lives"}, "Give it 6.");
    log.warn({"the cat is out"}, "Let it in.");

    CHECK(heard.all == std::vector<std::string>{
                           "tessera: warning: entity 12v3 has 7 lives.\n         Give it 6.",
                           "tessera: warning: the cat is out.\n         Let it in."});
    std::vector<std::string> listed;
    log.for_each([&](std::string_view each) { listed.emplace_back(each); });
    CHECK(listed == heard.all);
}

} // namespace warning_tests
