// The whole program, given how it was built.
#pragma once

#include <span>

namespace bench {

struct build_description {
    const char* compiler;
    const char* flags;
    /// Empty without EnTT.
    const char* entt_version;
    /// Where results go without `--out`.
    const char* default_out;
    /// Executables whose rows need other compiler flags. The linker keeps one copy of an inline
    /// function, so code from two optimisation levels cannot be measured in one process.
    std::span<const char* const> companions;
};

/// Returns the exit status.
[[nodiscard]] int run_suite(std::span<const char* const> arguments, const build_description& build);

} // namespace bench
