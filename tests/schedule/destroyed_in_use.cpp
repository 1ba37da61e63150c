// A destructor cannot throw, so these refusals end the program.
#if !defined(_WIN32)

#include "support/last_words.hpp"

#include <tessera/schedule.hpp>

#include <catch2/matchers/catch_matchers_string.hpp>

#include <memory>

namespace schedule_destroyed_in_use {

namespace ts = tessera;
using Catch::Matchers::ContainsSubstring;
using test::last_words_of;

TEST_CASE("a schedule cannot be assigned to by its own system") {
    const auto misuse = [] {
        ts::world world;
        ts::schedule frame{world};
        frame.add("next level", [&](ts::world& whole) { frame = ts::schedule{whole}; });
        frame.run();
    };
    CHECK_THAT(last_words_of(misuse), ContainsSubstring("destroyed a schedule while"));
}

TEST_CASE("a schedule cannot be destroyed with a system that is being removed") {
    const auto misuse = [] {
        ts::world world;
        auto frame = std::make_shared<ts::schedule>(world);
        ts::schedule& borrowed = *frame;
        borrowed.add("owner", [kept = std::move(frame)] {});
        borrowed.remove("owner");
    };
    CHECK_THAT(last_words_of(misuse), ContainsSubstring("being added or removed"));
}

TEST_CASE("a pool cannot be destroyed by a frame or a task that runs on it") {
    const auto by_system = [] {
        ts::world world;
        ts::schedule frame{world};
        auto pool = std::make_unique<ts::thread_pool>(1);
        frame.add("resize", [&] { pool.reset(); });
        frame.run(*pool);
    };
    CHECK_THAT(last_words_of(by_system), ContainsSubstring("a thread_pool was destroyed while"));

    const auto by_task = [] {
        auto* const pool = new ts::thread_pool{1};
        pool->submit({[](void* own) noexcept { delete static_cast<ts::thread_pool*>(own); }, pool});
        pool->flush();
    };
    CHECK_THAT(last_words_of(by_task), ContainsSubstring("a thread_pool was destroyed while"));
}

} // namespace schedule_destroyed_in_use

#endif
