// Parses the command line.
#include "harness/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <vector>

namespace bench {

const std::string_view usage = R"(Usage: tessera_bench [OPTIONS]

Runs each workload for Tessera and its baseline, and prints the ratios of their costs.

  --filter WORDS     only rows whose name contains one of the comma-separated words;
                     a word that starts with - leaves rows out: create,get,-debug
  --list             name the rows and run nothing
  --quick            a fifth of the time and more noise, for tuning
  --check            run each workload once for its result check, and judge no timing
  --scale N          run each workload at N times its size, up to its largest
  --growth           run at both sizes (N is 10 unless given) and compare how the cost
                     per entity grows with how the baseline's does
  --out FILE.json    where the results go; FILE.md and FILE.svg go beside it
  --compare A B      compare two results files and run nothing
  --redraw FILE.json write FILE.md and FILE.svg anew from a results file and run nothing
  --help             show this

Exits with 1 if a result check fails and 2 on any other error. A missed target is no error.
)";

namespace {

[[noreturn]] void refuse(std::string_view cause) {
    throw std::runtime_error{fmt::format("{} See --help.", cause)};
}

std::size_t parse_scale(std::string_view text) {
    constexpr std::size_t largest = 1000;
    std::size_t scale = 0;
    const char* const first = text.data();
    const char* const end = first + text.size();
    if (std::from_chars(first, end, scale).ptr != end || scale < 1 || scale > largest) {
        refuse(
            fmt::format("--scale takes a whole number from 1 to {}, not \"{}\".", largest, text));
    }
    return scale;
}

/// Splits "--flag=value", so that it reads like "--flag value".
std::vector<std::string_view> split_words(std::span<const char* const> arguments) {
    std::vector<std::string_view> words;
    for (const std::string_view argument : arguments) {
        const std::size_t equals = argument.starts_with("--") ? argument.find('=') : argument.npos;
        words.push_back(argument.substr(0, equals));
        if (equals != argument.npos) { words.push_back(argument.substr(equals + 1)); }
    }
    return words;
}

void settle(options& chosen) {
    if (!chosen.out.empty() && !chosen.out.ends_with(".json")) {
        refuse(fmt::format("--out takes a file name that ends in .json, not \"{}\".", chosen.out));
    }
    if (chosen.effort == effort::check && !chosen.companion &&
        (chosen.action == action::growth || !chosen.out.empty())) {
        refuse("--check measures nothing, so it takes neither --growth nor --out.");
    }
    if (chosen.action == action::growth && chosen.scale == 1) { chosen.scale = 10; }
}

} // namespace

bool options::selects(std::string_view row_name) const {
    bool any_wanted = false;
    bool matched = false;
    for (std::string_view rest = filter; !rest.empty();) {
        const std::string_view word = rest.substr(0, rest.find_first_of(",|"));
        rest.remove_prefix(std::min(rest.size(), word.size() + 1));
        if (word.starts_with('-')) {
            if (row_name.find(word.substr(1)) != row_name.npos) { return false; }
        } else if (!word.empty()) {
            any_wanted = true;
            matched = matched || row_name.find(word) != row_name.npos;
        }
    }
    return matched || !any_wanted;
}

options parse_options(std::span<const char* const> arguments) {
    const std::vector<std::string_view> words = split_words(arguments);
    options chosen;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string_view flag = words[at];
        const auto value = [&](std::string_view wanted) {
            ++at;
            if (at == words.size() || words[at].starts_with("--")) {
                refuse(fmt::format("{} needs {}.", flag, wanted));
            }
            return std::string{words[at]};
        };
        const auto choose = [&]<class T>(T& setting, T unset, T wanted) {
            if (setting != unset && setting != wanted) {
                refuse(fmt::format("{} contradicts an earlier option.", flag));
            }
            setting = wanted;
        };
        if (flag == "--help" || flag == "-h") { return {.action = action::help}; }
        if (flag == "--filter") {
            if (!chosen.filter.empty()) { chosen.filter += ','; }
            chosen.filter += value("part of a row's name");
        } else if (flag == "--scale") {
            chosen.scale = parse_scale(value("a number"));
        } else if (flag == "--out") {
            chosen.out = value("a file name");
        } else if (flag == "--quick" || flag == "--check") {
            choose(chosen.effort, effort::full, flag == "--quick" ? effort::quick : effort::check);
        } else if (flag == "--list" || flag == "--growth") {
            choose(chosen.action, action::run, flag == "--list" ? action::list : action::growth);
        } else if (flag == "--compare") {
            choose(chosen.action, action::run, action::compare);
            chosen.before = value("two results files");
            chosen.after = value("two results files");
        } else if (flag == "--redraw") {
            choose(chosen.action, action::run, action::redraw);
            chosen.out = value("a results file");
        } else if (flag == "--companion") {
            chosen.companion = true;
        } else if (flag.starts_with('-')) {
            refuse(fmt::format("there is no option {}.", flag));
        } else {
            refuse(
                fmt::format("\"{0}\" is not an option. To choose rows, write --filter {0}.", flag));
        }
    }
    settle(chosen);
    return chosen;
}

} // namespace bench
