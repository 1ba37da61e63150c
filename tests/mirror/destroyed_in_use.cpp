// A destructor cannot throw, so this refusal ends the program.
#if !defined(_WIN32)

#include "support/components.hpp"
#include "support/last_words.hpp"

#include <tessera/mirror.hpp>

#include <catch2/matchers/catch_matchers_string.hpp>

#include <memory>

namespace mirror_destroyed_in_use {

namespace ts = tessera;
using test::health;

TEST_CASE("a mirror cannot be destroyed by its own projection") {
    const auto misuse = [] {
        ts::world world;
        world.create(health{1}, ts::render_id{});
        ts::host_device device;
        auto shown = std::make_unique<ts::mirror<ts::host_device, const health>>(world, device);
        shown->bind<health>({"life", sizeof(int), ts::update_mode::reactive},
                            [&](const health& own) {
                                shown.reset();
                                return own.value;
                            });
        shown->sync();
    };
    CHECK_THAT(test::last_words_of(misuse),
               Catch::Matchers::ContainsSubstring("in the middle of its sync"));
}

} // namespace mirror_destroyed_in_use

#endif
