#include "model/model.hpp"

#include <catch2/catch_test_macros.hpp>

#include <cstdlib>

namespace model::runs {

TEST_CASE("random operations leave a world equal to a naive map of maps") {
    std::uint32_t first = 1;
    std::uint32_t count = 40;
    if (const char* const asked = std::getenv("TESSERA_MODEL_SEEDS")) {
        REQUIRE(std::sscanf(asked, "%u:%u", &first, &count) == 2);
    }
    const auto fails = [](const trace& steps) { return !failure_of(steps).empty(); };
    for (std::uint32_t seed = first; seed < first + count; ++seed) {
        const trace steps = random_trace(seed, 150);
        const bool passes = !fails(steps);
        INFO("seed " << seed << '\n' << (passes ? "" : failure_of(shrink(steps, fails))));
        REQUIRE(passes);
    }
}

TEST_CASE("the model notices a world that differs from it") {
    std::vector<std::string> log;
    session run{step{}, log};
    const ts::entity e = run.world.create(test::health{1});
    run.created(e);
    run.added(e, {kind_of<test::health>}, 1);
    CHECK_NOTHROW(session::compare(run.world, run.entities));

    SECTION("in a value") { run.world.get<test::health>(e).value = 2; }
    SECTION("in a component") { run.world.add(e, test::selected{}); }
    SECTION("in a switch") { run.world.enable<test::health>(e, false); }
    SECTION("in an entity") { run.world.create(); }
    SECTION("in its records") { ++ts::detail::state_of(run.world).entities.free_count; }
    CHECK_THROWS(session::compare(run.world, run.entities));
}

TEST_CASE("a failing trace shrinks to the steps and choices that matter") {
    trace steps = random_trace(1, 100);
    const auto has = [](const trace& in, std::size_t at, std::uint8_t byte) {
        return std::any_of(in.begin() + 1, in.end(), [&](const step& s) { return s[at] == byte; });
    };
    const std::uint8_t a = steps[20][0];
    const std::uint8_t b = steps[70][1];
    steps = shrink(steps, [&](const trace& each) { return has(each, 0, a) && has(each, 1, b); });
    std::ranges::sort(steps);

    CHECK(steps == trace{step{}, step{0, b}, step{a}});
}

} // namespace model::runs
