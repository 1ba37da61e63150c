// Refusals that end the program, seen from a parent process.
#if !defined(_WIN32)

#include <tessera/query/query.hpp>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <csignal>
#include <optional>
#include <string>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fatal_misuse_tests {

namespace ts = tessera;
using Catch::Matchers::StartsWith;

/// What a child that runs `action` prints to stderr, if it aborts.
std::string last_words_of(void (*action)()) {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        const rlimit no_core_file{0, 0};
        setrlimit(RLIMIT_CORE, &no_core_file);
        std::signal(SIGABRT, SIG_DFL);
        dup2(ends[1], STDERR_FILENO);
        action();
        _exit(0);
    }
    close(ends[1]);
    std::string words;
    for (char letter = 0; read(ends[0], &letter, 1) == 1;) { words += letter; }
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT ? words : "it did not abort";
}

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
