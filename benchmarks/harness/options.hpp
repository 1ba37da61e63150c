// The command line.
#pragma once

#include "harness/runner.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace bench {

enum class action { run, growth, compare, redraw, list, help };

struct options {
    bench::action action = action::run;
    bench::effort effort = effort::full;
    std::string filter{};
    std::size_t scale = 1;
    std::string out{};
    std::string before{};
    std::string after{};
    /// Set when the suite runs a companion executable, which only writes its rows to `out`.
    bool companion = false;

    [[nodiscard]] bool selects(std::string_view row_name) const;
};

/// Throws `std::runtime_error` with the cause and the remedy.
[[nodiscard]] options parse_options(std::span<const char* const> arguments);

extern const std::string_view usage;

} // namespace bench
