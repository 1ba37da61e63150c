// Refusals that end the program, seen from a parent process.
#if !defined(_WIN32)

#include "support/last_words.hpp"

#include <tessera/core.hpp>
#include <tessera/runtime.hpp>
#include <tessera/scene.hpp>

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

struct spot {
    int x = 0;
};

/// Runs `use(object, drop)`, where `drop` destroys the object.
template <class Object, class Use>
void destroy_during(Use use, auto... arguments) {
    ts::world world;
    world.create(spot{});
    std::optional<Object> object{std::in_place, world, arguments...};
    use(*object, [&](auto&&...) { object.reset(); });
}

TEST_CASE("what is in use cannot be destroyed or moved") {
    using spots = ts::query<spot>;
    const auto refused = [](const char* what) {
        return StartsWith("tessera: " + std::string{what} + " while it was in use");
    };
    CHECK_THAT(
        last_words_of([] { destroy_during<spots>([](auto& all, auto drop) { all.each(drop); }); }),
        refused("a query was destroyed"));
    CHECK_THAT(last_words_of([] {
                   destroy_during<spots>([](auto& all, auto drop) {
                       for (const auto row : all) { drop(row); }
                   });
               }),
               refused("a query was destroyed"));
    CHECK_THAT(last_words_of([] {
                   destroy_during<spots>([](auto& all, auto) {
                       all.each([&](spot&) { const spots taken = std::move(all); });
                   });
               }),
               refused("a query was moved"));
    CHECK_THAT(last_words_of([] {
                   destroy_during<ts::runtime_query>(
                       [](auto& all, auto drop) {
                           for (const auto e : all.entities()) { drop(e); }
                       },
                       ts::query_description{});
               }),
               refused("a query was destroyed"));
    CHECK_THAT(last_words_of([] {
                   destroy_during<ts::tree_query<spot>>(
                       [](auto& all, auto drop) { all.each(drop); });
               }),
               refused("a tree_query was destroyed"));
    CHECK_THAT(last_words_of([] {
                   destroy_during<ts::commands>([](auto& later, auto drop) {
                       later.call(drop);
                       later.apply();
                   });
               }),
               refused("a tessera::commands was destroyed"));
    const auto by_callback = [] {
        std::optional<ts::signal<>> bell{std::in_place};
        const ts::subscription heard = bell->subscribe([&] { bell.reset(); });
        bell->publish();
    };
    CHECK_THAT(last_words_of(by_callback), refused("a signal was destroyed"));
}

} // namespace fatal_misuse_tests

#endif
